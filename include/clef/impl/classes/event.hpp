#pragma once

#include <clef/detail/handles/event_times.hpp>

namespace clef {
namespace detail {

/// Gives a failed wait its cause. The wait only says that some command failed; the events say which, and how.
CLEF_COLD void explain_wait(Attempt& attempt, List<cl_event> events) {
    for (cl_event event : events) {
        Attempt diagnosis;
        if (ask<EventInfo::context>(diagnosis, event) != ask<EventInfo::context>(diagnosis, events[0]) &&
            !diagnosis.failed()) {
            attempt.explain("the events belong to different contexts; wait for each on its own");
        }
        const CommandType type = ask<EventInfo::command_type>(diagnosis, event);
        if (const cl_int ending = to_c(ask<EventInfo::command_execution_status>(diagnosis, event)); ending < 0) {
            attempt.explain(c_name(type), " ended with ", c_name(static_cast<ErrorCode>(ending)), " (", ending, ")");
        }
    }
}

/// Fails a wait that has succeeded, if one of its events is a user event that has failed.
CLEF_INLINE void check_user_events(Attempt& attempt, List<cl_event> events) noexcept {
    for (cl_event event : events) {
        if (ask<EventInfo::command_execution_status>(attempt, event) < CommandExecutionStatus::complete) {
            attempt.record(c::WaitForEvents::name, to_c(ErrorCode::exec_status_error_for_events_in_wait_list));
        }
    }
}

} // namespace detail

CLEF_INLINE void Event::wait_all(List<cl_event> events) {
    if (events.empty()) {
        return;
    }
    if (detail::is_in_callback()) [[unlikely]] {
        detail::check_wait_in_callback(events);
    }
    detail::Attempt attempt;
    detail::refuse_empty(attempt, detail::c::WaitForEvents::name, events);
    detail::call<detail::c::WaitForEvents>(attempt, events.count(), events.data());
    if (!attempt.failed() && detail::has_quirk(detail::Quirk::wait_overlooks_failed_user_event, events[0])) {
        detail::check_user_events(attempt, events);
    }
    if (attempt.failed()) [[unlikely]] {
        detail::explain_wait(attempt, events);
        detail::note_failed_event(events[0]);
        attempt.throw_if_failed();
    }
}

CLEF_INLINE cl_ulong Event::duration_ns() const {
    detail::Attempt attempt;
    // It asks before it waits, because an event's own callback may ask and must not wait. Before the end, a
    // driver answers 0, or fails, which leaves 0 here too.
    cl_ulong end = detail::ask<ProfilingInfo::end>(attempt, detail::timed_event(attempt, raw(), ProfilingInfo::end));
    if (end == 0 && !attempt.is_explained() && detail::is_profiled(raw())) [[unlikely]] {
        wait();
        attempt.forget_failure();
        end = detail::ask<ProfilingInfo::end>(attempt, raw());
    }
    const cl_ulong start = detail::ask<ProfilingInfo::start>(attempt, detail::first_part_of(raw()));
    detail::explain_profiling(attempt);
    if (!attempt.failed()) {
        detail::tell_sanitizer(&detail::SanitizerHooks::add_seen_end, raw());
    }
    return attempt.value(end - start);
}

} // namespace clef
