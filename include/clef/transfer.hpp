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
        Transfer taken{std::move(other)};
        std::swap(event_, taken.event_);
        return *this;
    }
    ~Transfer() {
        if (raw() && !api::wait_for_events(event_)) [[unlikely]] {
            outlast(raw());
        }
    }

    /// Blocks until the transfer has ended, and throws if it failed, which the destructor can't.
    void wait() const { event_.wait(); }

    [[nodiscard]] const Event& event() const noexcept { return event_; }
    [[nodiscard]] cl_event raw() const noexcept { return event_.raw(); }

private:
    /// If it was the wait that failed, and not the command, the memory is still in use.
    CLEF_COLD static void outlast(cl_event event) noexcept {
        const auto status = detail::peek<EventInfo::command_execution_status>(event);
        if (status.value_or(CommandExecutionStatus::queued) > CommandExecutionStatus::complete) {
            if (cl_command_queue queue = detail::peek<EventInfo::command_queue>(event).value_or(nullptr)) {
                (void)api::finish(queue);
            }
        }
    }

    Event event_;
};

} // namespace clef
