#pragma once

#include <clef/event.hpp>

namespace clef {

/// An event that the host ends. Commands that wait for it can't start before then, so end it exactly once.
class UserEvent : public Event {
public:
    template <class = void>
    explicit UserEvent(const Context& context)
        : Event(detail::Adopt{}, detail::create_if_offered<detail::c::CreateUserEvent>(context.raw())) {}

    template <class = void>
    void complete() const {
        detail::run<detail::c::SetUserEventStatus>(raw(), detail::to_c(CommandExecutionStatus::complete));
    }

    /// The commands that wait for it fail too.
    template <class = void>
    void fail(ErrorCode code = ErrorCode::invalid_operation) const {
        if (detail::to_c(code) >= 0) {
            detail::fail("clef::UserEvent::fail", ErrorCode::invalid_value, "%d is not an error", detail::to_c(code));
        }
        detail::run<detail::c::SetUserEventStatus>(raw(), detail::to_c(code));
    }
};

} // namespace clef
