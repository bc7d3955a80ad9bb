#pragma once

#include <clef/detail/types/throw.hpp>

#include <stdexcept>

namespace clef {

enum class ErrorCode : cl_int;

/// A failed call. what() names the call, the code, and whatever else Clef knows of the cause.
class CLEF_SHARED Error : public std::runtime_error {
public:
    /// An error with this code, and this text for what().
    Error(ErrorCode code, const char* message) : std::runtime_error(message), code_(code) {}

    /// The driver's error code, or for a mistake that Clef found itself, the nearest that OpenCL has.
    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_;
};

namespace detail {

/// Throws the error, or without exceptions prints it and aborts.
[[noreturn]] inline void throw_error(const Error& error) { CLEF_THROW(error); }

} // namespace detail
} // namespace clef
