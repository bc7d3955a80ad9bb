#pragma once

#include <clef/detail/commands/queue_handle.hpp>

namespace clef {

CLEF_INLINE UserEvent::UserEvent(const Context& context)
    : Event(detail::Adopt{}, detail::call_or_throw<detail::c::CreateUserEvent>(context.raw())) {}

CLEF_INLINE void UserEvent::complete() const {
    detail::call_or_throw<detail::c::SetUserEventStatus>(raw(), detail::to_c(CommandExecutionStatus::complete));
    detail::resume_gated_queues();
}

CLEF_COLD void UserEvent::fail(ErrorCode code) const {
    if (detail::to_c(code) >= 0) {
        detail::fail("clef::UserEvent::fail", ErrorCode::invalid_value, detail::to_c(code), " is not an error");
    }
    detail::prepare_to_fail(raw());
    detail::call_or_throw<detail::c::SetUserEventStatus>(raw(), detail::to_c(code));
    detail::note_failed_event(raw());
    detail::resume_gated_queues();
}

} // namespace clef
