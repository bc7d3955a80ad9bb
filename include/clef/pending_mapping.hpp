// What async() gives in place of a value that a command has yet to make ready.
#pragma once

#include <clef/mapping.hpp>
#include <clef/transfer.hpp>

#include <utility>
#include <vector>

namespace clef {
namespace detail {

/// A value that can't be touched until a transfer has ended. Its destructor waits for that.
template <class Value>
class Pending {
public:
    /// Takes over the value, and the transfer that makes it ready.
    Pending(Value value, Transfer transfer) noexcept : value_(std::move(value)), transfer_(std::move(transfer)) {}
    Pending(Pending&&) noexcept = default;
    Pending& operator=(Pending&& other) noexcept {
        if (this != &other) {
            transfer_ = std::move(other.transfer_);
            value_ = std::move(other.value_);
            is_taken_ = other.is_taken_;
        }
        return *this;
    }
    ~Pending() = default;

    /// The event that completes when the result is ready.
    [[nodiscard]] const Event& event() const noexcept { return transfer_.event(); }

    /// Waits until the result is ready, and hands it over. Throws Error if the command failed, or on a second call.
    Value get() {
        if (is_taken_) {
            fail("getting a pending result", ErrorCode::invalid_operation,
                 "an earlier get() has already handed it over; keep what that returned");
        }
        transfer_.wait();
        is_taken_ = true;
        return std::move(value_);
    }

private:
    // The transfer comes after the value so that it is destroyed first: its wait must precede the value's end.
    Value value_;
    Transfer transfer_;
    bool is_taken_ = false;
};

} // namespace detail

/// A Mapping or ImageMapping that async() has asked for, and that can't be touched before it is ready.
template <class Map>
class [[nodiscard]] PendingMapping : public detail::Pending<Map> {
public:
    using detail::Pending<Map>::Pending;
};

/// A std::vector that async() is reading into. It owns that memory, and its destructor waits for the read.
template <class T>
class [[nodiscard]] PendingRead : public detail::Pending<std::vector<T>> {
public:
    using detail::Pending<std::vector<T>>::Pending;
};

} // namespace clef
