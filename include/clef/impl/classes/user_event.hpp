#pragma once

#include <clef/detail/commands/progress.hpp>
#include <clef/detail/commands/queue_handle.hpp>

namespace clef {
namespace detail {

CLEF_INLINE void end_user_event(cl_event event, cl_int status) {
    Attempt attempt;
    if (event && has_quirk(Quirk::ends_user_event_twice, event) &&
        ask<EventInfo::command_execution_status>(attempt, event) <= CommandExecutionStatus::complete) {
        attempt.record(c::SetUserEventStatus::name, to_c(ErrorCode::invalid_operation));
    }
    call<c::SetUserEventStatus>(attempt, event, status);
    // Drivers disagree on the code for an event that has ended.
    if (Attempt own; attempt.failed()) {
        if (const cl_int ending = to_c(ask<EventInfo::command_execution_status>(own, event));
            ending <= 0 && !own.failed()) {
            fail(c::SetUserEventStatus::name, ErrorCode::invalid_operation, "the user event has already ",
                 ending < 0 ? "failed" : "completed", "; it ends only once");
        }
    }
    attempt.throw_if_failed();
}

} // namespace detail

CLEF_INLINE UserEvent::UserEvent(const Context& context)
    : Event(detail::Adopt{}, detail::call_or_throw<detail::c::CreateUserEvent>(context.raw())) {}

CLEF_INLINE void UserEvent::complete() const {
    detail::end_user_event(raw(), detail::to_c(CommandExecutionStatus::complete));
    detail::resume_gated_queues();
}

CLEF_COLD void UserEvent::fail(ErrorCode code) const {
    if (detail::to_c(code) >= 0) {
        detail::fail("clef::UserEvent::fail", ErrorCode::invalid_value, detail::to_c(code), " is not an error");
    }
    if (raw() && detail::has_quirk(detail::Quirk::mishandles_failure, raw()) && !detail::allow_failure(raw())) {
        detail::fail("clef::UserEvent::fail", ErrorCode::invalid_operation, detail::driver_name(raw()),
                     " would crash, hang or run some of the commands behind this event; complete() it, or keep those "
                     "in in-order queues, waiting for no other event that may fail");
    }
    detail::prepare_to_fail(raw());
    detail::end_user_event(raw(), detail::to_c(code));
    detail::note_failed_event(raw());
    detail::resume_gated_queues();
}

} // namespace clef
