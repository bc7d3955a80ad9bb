// How Clef records a failure, and turns it into an Error.
#pragma once

#include <clef/detail/base/concat.hpp>
#include <clef/detail/process/sanitizer_hooks.hpp>
#include <clef/detail/types/c_names.hpp>
#include <clef/result.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace clef::detail {

/// An enum or a set of flags as a C function takes it.
template <class Enum>
constexpr auto to_c(Enum value) noexcept {
    return static_cast<std::underlying_type_t<Enum>>(value);
}

/// An error that reads "clFinish failed with CL_OUT_OF_RESOURCES (-5)", followed by the cause if there is one.
Error make_error(std::string_view action, ErrorCode code, std::string_view cause = {});

[[noreturn]] void fail_with(std::string_view action, ErrorCode code, TextParts cause);

/// Throws such an error. The cause is given in parts, as for concat().
template <class... Parts>
[[noreturn]] void fail(const char* action, ErrorCode code, const Parts&... cause) {
    fail_with(action, code, {TextPart(cause)...});
}

/// A series of calls and queries, and the first failure among them.
///
/// After a failure, every later call is skipped and every answer is empty, so a series needs one check at its end. That
/// check may throw, return a Result or, in a destructor, do nothing. An `action` must outlive the attempt.
class Attempt {
public:
    Attempt() noexcept = default;
    Attempt(const Attempt&) = delete;
    Attempt& operator=(const Attempt&) = delete;

    CLEF_ALWAYS_INLINE ~Attempt() {
        if (details_) [[unlikely]] {
            delete_details();
        }
    }

    [[nodiscard]] bool failed() const noexcept { return status_ != 0; }
    [[nodiscard]] ErrorCode code() const noexcept { return static_cast<ErrorCode>(status_); }
    /// The C function that failed, or what Clef was doing when it refused.
    [[nodiscard]] const char* action() const noexcept { return action_; }
    /// Whether the failure has a cause beside its code.
    [[nodiscard]] bool is_explained() const noexcept;

    /// Records the status of a call, unless an earlier one has failed. It never allocates.
    void record(const char* action, cl_int status) noexcept {
        if (status != 0 && status_ == 0) [[unlikely]] {
            status_ = status;
            action_ = action;
        }
    }

    /// Records a failure that Clef found itself, unless there is an earlier one. The cause is given as for concat().
    template <class... Parts>
    void refuse(const char* action, ErrorCode code, const Parts&... cause) noexcept {
        refuse_with(action, code, {TextPart(cause)...});
    }

    /// Gives the failure a cause, if there is a failure and it has none yet. Without memory it stays unexplained, so
    /// that std::bad_alloc doesn't take its place.
    template <class... Parts>
    void explain(const Parts&... cause) noexcept {
        explain_with({TextPart(cause)...});
    }

    /// Takes over the failure of another attempt, unless there is an earlier one.
    void inherit(const Attempt& other) noexcept;

    /// Adds a detail to the name of what failed, as in "clGetDeviceInfo(CL_DEVICE_NAME)".
    void qualify_action(std::string_view qualifier) noexcept;

    /// Lets the series go on after a failure that was expected.
    void forget_failure() noexcept {
        status_ = 0;
        if (details_) {
            delete_details();
        }
    }

    /// The failure as an Error.
    [[nodiscard]] Error error() const;

    /// Throws the failure, which there must be.
    [[noreturn]] void raise() const;

    void throw_if_failed() const {
        if (failed()) [[unlikely]] {
            raise();
        }
    }

    /// Gives the value, or throws the failure.
    template <class T>
    T value(T value) const { // NOLINT(performance-unnecessary-value-param): it is moved out.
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
    /// What a failure says beyond its action and its code.
    struct Details;

    void refuse_with(const char* action, ErrorCode code, TextParts cause) noexcept;
    void explain_with(TextParts cause) noexcept;
    Details& details();
    void delete_details() noexcept;

    cl_int status_ = 0;
    const char* action_ = nullptr;
    /// It is owned, and null until there is something to say. A std::unique_ptr would bring <memory> to every file.
    Details* details_ = nullptr;
};

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/types/attempt.hpp>
#endif
