#pragma once

#include <clef/detail/commands/blocking.hpp>
#include <clef/event.hpp>

#include <utility>

namespace clef {

/// A transfer that may still be using host memory. Its destructor waits, so declare it after that memory.
class [[nodiscard]] Transfer {
public:
    /// The type of its event's C handle. A wait list takes a Transfer as it does an Event.
    using Raw = cl_event;
    static constexpr bool is_bare_handle = true;

    /// Guards the host memory that the event's command uses.
    explicit Transfer(Event event) noexcept : event_(std::move(event)) {}

    Transfer(detail::Adopt tag, cl_event raw) noexcept : event_(tag, raw) {}
    Transfer(Transfer&&) noexcept = default;

    Transfer& operator=(Transfer&& other) noexcept {
        Event taken = std::move(other.event_);
        outlast();
        event_ = std::move(taken);
        return *this;
    }

    ~Transfer() { outlast(); }

    /// Blocks until the transfer has ended. Throws Error if it failed, which the destructor can't.
    void wait() const { event_.wait(); }

    /// The transfer's event, and that event's C handle.
    [[nodiscard]] const Event& event() const noexcept { return event_; }
    [[nodiscard]] cl_event raw() const noexcept { return event_.raw(); }

private:
    /// Returns once the transfer no longer uses the host's memory.
    void outlast() const noexcept {
        if (!raw()) {
            return;
        }
        detail::let_callback_return();
        detail::Attempt attempt;
        detail::call<detail::c::WaitForEvents>(attempt, 1U, detail::handles(this));
        if (attempt.failed()) [[unlikely]] {
            finish_if_running(raw());
        }
    }

    /// Finishes the event's queue if it was the wait that failed, and not the command: the memory is then still in use.
    CLEF_OLD_COLD static void finish_if_running(cl_event event) noexcept {
        detail::Attempt attempt;
        cl_command_queue queue = detail::ask_lent<EventInfo::command_queue>(attempt, event);
        const CommandExecutionStatus status = detail::ask_lent<EventInfo::command_execution_status>(attempt, event);
        if (attempt.failed() || status > CommandExecutionStatus::complete) {
            attempt.forget_failure();
            detail::finish_queue(attempt, queue);
        }
    }

    Event event_;
};

} // namespace clef
