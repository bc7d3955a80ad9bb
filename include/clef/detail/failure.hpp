// Makes errors. All of it is out of line, so that a call that succeeds pays only for one branch.
#pragma once

#include <clef/detail/text.hpp>
#include <clef/result.hpp>
#include <clef/to_string.hpp>

#include <cstdarg>
#include <string>

namespace clef::detail {

/// The status that stands in for a function that isn't there. It lies far outside the registered codes.
inline constexpr cl_int missing_entry_point = -0x436C6566;

/// "clFinish failed with CL_OUT_OF_RESOURCES (-5)"
inline std::string headline(const char* call, ErrorCode code) {
    return format("%s failed with %s (%d)", call, to_string(code).c_str(), static_cast<int>(code));
}

CLEF_COLD inline Error* new_error(const char* call, cl_int status) noexcept {
    const bool missing = status == missing_entry_point;
    const ErrorCode code = missing ? ErrorCode::invalid_operation : static_cast<ErrorCode>(status);
    std::string message = headline(call, code);
    if (missing) {
        message += ": the OpenCL library or driver has no such entry point";
    }
    return new Error(code, message.c_str());
}

/// A driver's call failed.
inline Failure failure(const char* call, cl_int status) noexcept { return Failure{new_error(call, status)}; }

inline Failure with_cause(ErrorCode code, std::string message, const char* pattern, std::va_list arguments) {
    message += ": ";
    append_formatted(message, pattern, arguments);
    return Failure{new Error(code, message.c_str())};
}

/// Clef itself refuses a call, and says why.
CLEF_COLD CLEF_PRINTF(3) inline Failure refusal(const char* call, ErrorCode code, const char* pattern, ...) {
    std::va_list arguments;
    va_start(arguments, pattern);
    Failure result = with_cause(code, headline(call, code), pattern, arguments);
    va_end(arguments);
    return result;
}

/// The same error, with more said about it.
CLEF_COLD CLEF_PRINTF(2) inline Failure explained(const Error& error, const char* pattern, ...) {
    std::va_list arguments;
    va_start(arguments, pattern);
    Failure result = with_cause(error.code(), error.what(), pattern, arguments);
    va_end(arguments);
    return result;
}

[[noreturn]] CLEF_COLD inline void raise(const Failure& failure) {
    failure.raise_if_set();
    std::abort();
}

inline Result<void> checked(const char* call, cl_int status) noexcept {
    if (status != 0) [[unlikely]] {
        return failure(call, status);
    }
    return {};
}

template <class T>
inline Result<T> checked(const char* call, cl_int status, T created) noexcept {
    if (status != 0) [[unlikely]] {
        return failure(call, status);
    }
    return created;
}

} // namespace clef::detail
