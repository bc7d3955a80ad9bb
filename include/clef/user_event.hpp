#pragma once

#include <clef/event.hpp>

namespace clef {

/// An event that the host ends. Commands that wait for it can't start before then, so end it exactly once.
class UserEvent : public Event {
public:
    /// An empty event, to be assigned to later.
    UserEvent() noexcept = default;

    /// An event that has not yet ended. Throws Error before OpenCL 1.1.
    explicit UserEvent(const Context& context);

    /// Ends the event, and so lets the commands that wait for it start. Throws Error if it has already ended.
    void complete() const;

    /// Ends the event with an error, and so fails the commands that wait for it. Throws Error if it has already ended,
    /// or the driver would crash or run some of those commands; the event then stays open.
    void fail(ErrorCode code = ErrorCode::invalid_operation) const;
};

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/classes/user_event.hpp>
#endif
