#pragma once

#include <clef/detail/process/queues.hpp>
#include <clef/detail/process/split_events.hpp>

namespace clef::detail {

CLEF_INLINE bool is_profiled(cl_event event) noexcept {
    Attempt attempt;
    cl_command_queue queue = ask<EventInfo::command_queue>(attempt, event);
    return has(ask<CommandQueueInfo::properties>(attempt, queue), CommandQueueProperties::profiling_enable);
}

/// Whether a Queue still holds the event's queue. Otherwise some drivers have freed it.
CLEF_COLD bool has_live_queue(cl_event event) noexcept {
    Attempt attempt;
    cl_command_queue queue = ask<EventInfo::command_queue>(attempt, event);
    return queue != nullptr && QueueTable::find(queue) != nullptr;
}

CLEF_INLINE bool are_made_up(cl_event event, cl_ulong start, cl_ulong end) noexcept {
    return start == 2 && end == 3 && has_quirk(Quirk::makes_up_times, event);
}

/// Fails the attempt if the times that a driver gives for an event mean nothing.
CLEF_COLD void refuse_false_times(Attempt& attempt, cl_event event) noexcept {
    Attempt own;
    const bool is_unprofiled = has_live_queue(event) && !is_profiled(event);
    const bool lacks_clock =
        !is_unprofiled && has_quirk(Quirk::makes_up_times, event) &&
        are_made_up(event, ask<ProfilingInfo::start>(own, event), ask<ProfilingInfo::end>(own, event));
    if (is_unprofiled || lacks_clock) {
        attempt.record(c::GetEventProfilingInfo::name, to_c(ErrorCode::profiling_info_not_available));
    }
    if (lacks_clock) {
        ignore_exceptions([&] {
            attempt.explain(driver_name(event), " measures no times, and would give 1 ns for every command; time it "
                                                "on the host, or on another driver");
        });
    }
}

CLEF_INLINE cl_event timed_event(Attempt& attempt, cl_event event, ProfilingInfo time) noexcept {
    // Every driver that makes times up has this quirk too.
    if (event && has_quirk(Quirk::times_without_profiling, event)) {
        refuse_false_times(attempt, event);
    }
    const bool is_early =
        time == ProfilingInfo::queued || time == ProfilingInfo::submit || time == ProfilingInfo::start;
    return is_early ? first_part_of(event) : event;
}

} // namespace clef::detail
