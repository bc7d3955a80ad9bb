#pragma once

#include <clef/error.hpp>

#include <new>
#include <type_traits>
#include <utility>

namespace clef {
namespace detail {

/// Owns an error, or nothing. It is one pointer, so that success costs no more than a test.
class Failure {
public:
    Failure() noexcept = default;
    explicit Failure(Error* error) noexcept : error_(error) {}
    explicit Failure(const Error& error) noexcept : error_(error.clone()) {}
    Failure(const Failure& other) noexcept : error_(other.error_ ? other.error_->clone() : nullptr) {}
    Failure(Failure&& other) noexcept : error_(other.error_) { other.error_ = nullptr; }
    Failure& operator=(Failure other) noexcept {
        Error* const old = error_;
        error_ = other.error_;
        other.error_ = old;
        return *this;
    }
    ~Failure() { delete error_; }

    explicit operator bool() const noexcept { return error_ != nullptr; }

    [[nodiscard]] const Error& error() const {
        if (!error_) {
            throw_or_abort(Error{ErrorCode{}, "clef::Result::error() was called on a result that holds no error"});
        }
        return *error_;
    }

    void raise_if_set() const {
        if (error_) [[unlikely]] {
            raise(*error_);
        }
    }

    /// Hands the error over first, which leaves the caller nothing to clean up on the way out.
    void raise_if_set_and_release() {
        if (Error* const error = error_) [[unlikely]] {
            error_ = nullptr;
            raise_and_delete(error);
        }
    }

private:
    [[noreturn]] CLEF_COLD static void raise(const Error& error) {
        error.raise();
        std::abort(); // GCC doesn't trust [[noreturn]] on a virtual function.
    }

    [[noreturn]] CLEF_COLD static void raise_and_delete(Error* error) {
        const Failure owner{error};
        raise(*error);
    }

    Error* error_ = nullptr;
};

} // namespace detail

/// A value, or the error that prevented it.
template <class T, class E = Error>
class [[nodiscard]] Result {
public:
    Result(T value) noexcept : stored(std::move(value)) {}
    Result(detail::Failure failure) noexcept : failure_(std::move(failure)) {}

    Result(const Result& other)
        requires std::is_copy_constructible_v<T>
        : failure_(other.failure_) {
        if (has_value()) {
            ::new (static_cast<void*>(&stored)) T(other.stored);
        }
    }
    // The error is copied, as its presence is what says that there is no value to destroy.
    Result(Result&& other) noexcept : failure_(other.failure_) { // NOLINT(performance-move-constructor-init)
        if (has_value()) {
            ::new (static_cast<void*>(&stored)) T(std::move(other.stored));
        }
    }
    Result& operator=(Result other) noexcept {
        this->~Result();
        ::new (static_cast<void*>(this)) Result(std::move(other));
        return *this;
    }
    ~Result() {
        if (has_value()) {
            stored.~T();
        }
    }

    [[nodiscard]] bool has_value() const noexcept { return !failure_; }
    explicit operator bool() const noexcept { return has_value(); }

    /// Throws the error if there is no value, as do * and ->.
    T& value() & {
        failure_.raise_if_set();
        return stored;
    }
    const T& value() const& {
        failure_.raise_if_set();
        return stored;
    }
    T value() && {
        failure_.raise_if_set();
        return std::move(stored);
    }
    T& operator*() & { return value(); }
    const T& operator*() const& { return value(); }
    T operator*() && { return std::move(value()); }
    T* operator->() { return &value(); }
    const T* operator->() const { return &value(); }

    [[nodiscard]] T value_or(T fallback) const& { return has_value() ? stored : fallback; }
    [[nodiscard]] T value_or(T fallback) && { return std::move(has_value() ? stored : fallback); }

    [[nodiscard]] const E& error() const { return static_cast<const E&>(failure_.error()); }

private:
    detail::Failure failure_;
    union {
        T stored;
    };
};

/// Success, or an error.
template <class E>
class [[nodiscard]] Result<void, E> {
public:
    Result() noexcept = default;
    Result(detail::Failure failure) noexcept : failure_(std::move(failure)) {}

    [[nodiscard]] bool has_value() const noexcept { return !failure_; }
    explicit operator bool() const noexcept { return has_value(); }

    /// Throws the error, if there is one.
    void value() const& { failure_.raise_if_set(); }
    void value() && { failure_.raise_if_set_and_release(); }

    [[nodiscard]] const E& error() const { return static_cast<const E&>(failure_.error()); }

private:
    detail::Failure failure_;
};

} // namespace clef
