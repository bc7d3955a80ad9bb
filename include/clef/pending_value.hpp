#pragma once

#include <clef/transfer.hpp>

#include <memory>
#include <utility>

namespace clef {

/// A value that a device is still working out, as an algorithm gives it through async(). Its destructor waits.
template <class T>
class [[nodiscard]] PendingValue {
public:
    PendingValue(detail::Adopt /*tag*/, std::unique_ptr<T> value, Transfer transfer) noexcept
        : value_(std::move(value)), transfer_(std::move(transfer)) {}
    PendingValue(PendingValue&&) noexcept = default;

    PendingValue& operator=(PendingValue&& other) noexcept {
        // The old transfer ends before its memory goes.
        transfer_ = std::move(other.transfer_);
        value_ = std::move(other.value_);
        return *this;
    }

    ~PendingValue() = default;

    /// Blocks until the value is there, and returns it. Throws Error if a command failed.
    [[nodiscard]] T get() const {
        transfer_.wait();
        return *value_;
    }

    /// The event that ends when the value is there, and all else that the algorithm writes.
    [[nodiscard]] const Event& event() const noexcept { return transfer_.event(); }

private:
    std::unique_ptr<T> value_;
    Transfer transfer_;
};

} // namespace clef
