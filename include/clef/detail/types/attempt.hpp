// How Clef notes a failure, and turns it into an Error.
#pragma once

#include <clef/detail/types/name_table.hpp>
#include <clef/result.hpp>

#include <cstdarg>
#include <type_traits>

namespace clef::detail {

/// An enum or a set of flags as a C function takes it.
template <class Enum>
CLEF_INLINE constexpr auto to_c(Enum value) noexcept {
    return static_cast<std::underlying_type_t<Enum>>(value);
}

/// An error that reads "clFinish failed with CL_OUT_OF_RESOURCES (-5)", followed by the cause if there is one.
CLEF_COLD inline Error make_error(const char* action, ErrorCode code, const char* cause = "") {
    Scratch scratch;
    const char* name = find_name(scratch, value_names<ErrorCode>, to_c(code));
    if (!name) {
        name = to_c(code) == -9999 ? "NVIDIA's code for a kernel that has touched memory outside its buffers"
                                   : "a code that the registry doesn't have";
    }
    return {code,
            scratch.format("%s failed with %s (%d)%s%s", action, name, to_c(code), *cause != '\0' ? ": " : "", cause)};
}

/// Throws such an error, with a cause that is formatted as printf does.
[[noreturn]] CLEF_COLD CLEF_PRINTF(3) inline void fail(const char* action, ErrorCode code, const char* pattern, ...) {
    Scratch scratch;
    std::va_list arguments;
    va_start(arguments, pattern);
    const char* const cause = scratch.format_list(pattern, arguments);
    va_end(arguments);
    CLEF_THROW(make_error(action, code, cause));
}

/// A series of calls and queries, and the first failure among them.
///
/// After a failure, every later call is skipped and every answer is empty, so a series needs one check at its end. That
/// check may throw, return a Result or, in a destructor, do nothing. Text and arrays in answers live as long as this.
class Attempt : public Scratch {
public:
    [[nodiscard]] CLEF_INLINE bool failed() const noexcept { return status_ != 0; }
    [[nodiscard]] CLEF_INLINE ErrorCode code() const noexcept { return static_cast<ErrorCode>(status_); }
    /// The C function that failed, or what Clef was doing when it refused.
    [[nodiscard]] CLEF_INLINE const char* action() const noexcept { return action_; }
    /// Whether the failure has a cause beside its code.
    [[nodiscard]] CLEF_INLINE bool is_explained() const noexcept { return status_ != 0 && cause_ != nullptr; }

    /// Notes the status of a call, unless an earlier one has failed.
    void record(const char* action, cl_int status) noexcept {
        if (status != 0) [[unlikely]] {
            record_failure(action, status);
        }
    }

    /// Notes a failure that Clef found itself, unless there is an earlier one.
    CLEF_COLD CLEF_PRINTF(4) void refuse(const char* action, ErrorCode code, const char* pattern, ...) noexcept {
        if (status_ == 0) {
            action_ = action;
            status_ = to_c(code);
            std::va_list arguments;
            va_start(arguments, pattern);
            cause_ = format_list(pattern, arguments);
            va_end(arguments);
        }
    }

    /// Gives the failure a cause, if there is a failure and it has none yet.
    CLEF_COLD CLEF_PRINTF(2) void explain(const char* pattern, ...) noexcept {
        if (status_ != 0 && !cause_) {
            std::va_list arguments;
            va_start(arguments, pattern);
            cause_ = format_list(pattern, arguments);
            va_end(arguments);
        }
    }

    /// Takes over the failure of another attempt, unless there is an earlier one.
    CLEF_COLD void inherit(const Attempt& other) noexcept {
        if (other.status_ != 0) {
            refuse(format("%s", other.action_), other.code(), "%s", other.cause_ ? other.cause_ : "");
        }
    }

    /// Adds a detail to the name of what failed, as in "clGetDeviceInfo(CL_DEVICE_NAME)".
    CLEF_COLD void qualify_action(const char* detail) noexcept { action_ = format("%s(%s)", action_, detail); }

    /// Lets the series go on after a failure that was expected.
    CLEF_INLINE void forget_failure() noexcept { status_ = 0; }

    /// The failure as an Error.
    [[nodiscard]] CLEF_COLD Error error() const { return make_error(action_, code(), cause_ ? cause_ : ""); }

    /// Throws the failure, which there must be.
    [[noreturn]] CLEF_COLD void raise() const { CLEF_THROW(error()); }

    void throw_if_failed() const {
        if (failed()) [[unlikely]] {
            raise();
        }
    }

    /// Gives the value, or throws the failure.
    template <class T>
    CLEF_INLINE T value(T value) const { // NOLINT(performance-unnecessary-value-param): it is moved out.
        throw_if_failed();
        return value;
    }

    /// Gives the value, or else the failure, as a Result.
    template <class T>
    Result<T> result(T value) const { // NOLINT(performance-unnecessary-value-param): it is moved out.
        if (failed()) [[unlikely]] {
            return error();
        }
        return value;
    }

    Result<void> result() const { return failed() ? Result<void>{error()} : Result<void>{}; }

private:
    CLEF_NOINLINE void record_failure(const char* action, cl_int status) noexcept {
        if (!failed()) {
            status_ = status;
            action_ = action;
            cause_ = nullptr;
        }
    }

    cl_int status_ = 0;
    const char* action_ = nullptr;
    const char* cause_ = nullptr;
};

} // namespace clef::detail
