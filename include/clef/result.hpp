#pragma once

#include <clef/error.hpp>

#include <new>
#include <utility>

namespace clef {
namespace detail {

/// Owns an error, or nothing. It is one pointer, so that success costs no more than a test.
template <class E>
class Outcome {
public:
    /// Success, or the error.
    Outcome() noexcept = default;
    Outcome(const E& error) noexcept : error_(clone(error)) {}
    // There is no move: the error's presence is what says that a Result has no value to destroy.
    Outcome(const Outcome& other) noexcept : error_(other.error_ ? clone(*other.error_) : nullptr) {}
    Outcome& operator=(Outcome other) noexcept {
        E* const old = error_;
        error_ = other.error_;
        other.error_ = old;
        return *this;
    }
    ~Outcome() { delete error_; }

    /// Whether the call succeeded.
    [[nodiscard]] bool has_value() const noexcept { return error_ == nullptr; }
    explicit operator bool() const noexcept { return error_ == nullptr; }

    /// The error. Throws Error if the call succeeded.
    [[nodiscard]] const E& error() const {
        if (!error_) {
            CLEF_THROW(Error(ErrorCode{}, "clef::Result::error() was called on a result that holds no error"));
        }
        return *error_;
    }

protected:
    void throw_if_failed() const {
        if (error_) [[unlikely]] {
            CLEF_THROW(*error_);
        }
    }

private:
    // Inline, so that GCC sees that it is never null. Else it warns that a failed Result's value may be read unset.
    static E* clone(const E& error) { return new E(error); }

    E* error_ = nullptr;
};

} // namespace detail

/// A value, or the error that prevented it.
template <class T, class E = Error>
class [[nodiscard]] Result : public detail::Outcome<E> {
    using Outcome = detail::Outcome<E>;

public:
    /// A result that holds a value or an error.
    // NOLINTNEXTLINE(performance-unnecessary-value-param): said of a T that can only be copied.
    Result(T value) noexcept : stored(std::move(value)) {}
    Result(const E& error) noexcept : Outcome(error) {}

    Result(const Result& other)
        requires requires(const T& value) { T(value); }
        : Outcome(other) {
        if (this->has_value()) {
            ::new (static_cast<void*>(&stored)) T(other.stored);
        }
    }
    Result(Result&& other) noexcept : Outcome(other) {
        if (this->has_value()) {
            ::new (static_cast<void*>(&stored)) T(std::move(other.stored));
        }
    }
    Result& operator=(Result other) noexcept {
        this->~Result();
        ::new (static_cast<void*>(this)) Result(std::move(other));
        return *this;
    }
    ~Result() {
        if (this->has_value()) {
            stored.~T();
        }
    }

    /// The value. Throws the error if there is none.
    T& value() & {
        this->throw_if_failed();
        return stored;
    }
    const T& value() const& {
        this->throw_if_failed();
        return stored;
    }
    T value() && { return std::move(value()); }
    /// The same as value().
    T& operator*() & { return value(); }
    const T& operator*() const& { return value(); }
    T operator*() && { return std::move(value()); }
    T* operator->() { return &value(); }
    const T* operator->() const { return &value(); }

    /// The value, or `fallback` if there is none.
    [[nodiscard]] T value_or(T fallback) const& {
        if (this->has_value()) {
            return stored;
        }
        return fallback;
    }
    [[nodiscard]] T value_or(T fallback) && { return std::move(this->has_value() ? stored : fallback); }

private:
    union {
        T stored;
    };
};

/// Success, or an error.
template <class E>
class [[nodiscard]] Result<void, E> : public detail::Outcome<E> {
public:
    using detail::Outcome<E>::Outcome;

    /// Throws the error, if there is one.
    void value() const { this->throw_if_failed(); }
};

} // namespace clef
