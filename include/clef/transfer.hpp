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
        if (raw()) {
            detail::outlast_transfer(raw());
        }
    }

    Event event_;
};

} // namespace clef
