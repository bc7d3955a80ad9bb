#pragma once

#include <clef/detail/config.hpp>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace clef {

enum class ErrorCode : cl_int;

/// A failed call. what() names the call, the code, and whatever else Clef knows of the cause.
class CLEF_SHARED Error : public std::runtime_error {
public:
    CLEF_INLINE Error(ErrorCode code, const char* message) : std::runtime_error(message), code_(code) {}

    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_;
};

} // namespace clef

// A macro, so that the error is built where it is thrown from, and never copied.
#if CLEF_EXCEPTIONS
#define CLEF_THROW(error) throw(error)
#else
#define CLEF_THROW(error) (std::fprintf(stderr, "%s\n", (error).what()), std::abort())
#endif
