#pragma once

#include <clef/detail/config.hpp>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace clef {

enum class ErrorCode : cl_int;

namespace detail {

class Failure;

template <class Exception>
[[noreturn]] void throw_or_abort(const Exception& error) {
#if CLEF_EXCEPTIONS
    throw error;
#else
    std::fprintf(stderr, "%s\n", error.what());
    std::abort();
#endif
}

} // namespace detail

/// A failed call. what() names the call, the code, and whatever else Clef knows of the cause.
class CLEF_SHARED Error : public std::runtime_error {
public:
    Error(ErrorCode code, const char* message) : std::runtime_error(message), code_(code) {}

    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

private:
    friend detail::Failure;

    // These let a Result keep, copy and throw an error without losing its derived type.
    [[nodiscard]] virtual Error* clone() const { return new Error(*this); }
    [[noreturn]] virtual void raise() const { detail::throw_or_abort(*this); }

    ErrorCode code_;
};

} // namespace clef
