#pragma once

#include <clef/event.hpp>

#include <utility>

namespace clef {

/// A transfer that may still be using host memory. Its destructor waits, so declare it after that memory.
class [[nodiscard]] Transfer {
public:
    using Raw = cl_event;
    static constexpr bool is_bare_handle = true;

    explicit Transfer(Event event) noexcept : event_(std::move(event)) {}
    Transfer(Transfer&&) noexcept = default;
    Transfer& operator=(Transfer&& other) noexcept {
        Event taken = std::move(other.event_);
        outlast(raw());
        event_ = std::move(taken);
        return *this;
    }
    ~Transfer() { outlast(raw()); }

    /// Blocks until the transfer has ended, and throws if it failed, which the destructor can't.
    void wait() const { event_.wait(); }

    [[nodiscard]] const Event& event() const noexcept { return event_; }
    [[nodiscard]] cl_event raw() const noexcept { return event_.raw(); }

private:
    CLEF_COLD static void outlast(cl_event event) noexcept {
        const auto wait_for = detail::find_entry<detail::c::WaitForEvents>();
        if (!event || (wait_for && wait_for(1, &event) == 0)) {
            return;
        }
        // If it was the wait that failed, and not the command, the memory is still in use.
        detail::Inquiry inquiry;
        cl_command_queue queue = inquiry.get(detail::about<EventInfo::command_queue>, event);
        const auto status = static_cast<cl_int>(inquiry.get(detail::about<EventInfo::command_execution_status>, event));
        const bool has_ended = status <= detail::to_c(CommandExecutionStatus::complete);
        if (const auto finish = detail::find_entry<detail::c::Finish>();
            finish && queue && (inquiry.failed() || !has_ended)) {
            finish(queue);
        }
    }

    Event event_;
};

} // namespace clef
