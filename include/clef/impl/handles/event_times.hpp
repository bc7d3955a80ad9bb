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

CLEF_INLINE cl_event timed_event(Attempt& attempt, cl_event event, ProfilingInfo time) noexcept {
    if (event && has_quirk(Quirk::times_without_profiling, event) && has_live_queue(event) && !is_profiled(event)) {
        attempt.record(c::GetEventProfilingInfo::name, to_c(ErrorCode::profiling_info_not_available));
    }
    const bool is_early =
        time == ProfilingInfo::queued || time == ProfilingInfo::submit || time == ProfilingInfo::start;
    return is_early ? first_part_of(event) : event;
}

} // namespace clef::detail
