// Makes errors. All of it is out of line, so that a call that succeeds pays only for one branch.
#pragma once

#include <clef/detail/name_table.hpp>
#include <clef/result.hpp>

#include <cstdarg>

namespace clef::detail {

/// Stands in for the status of a function that isn't there. Users see it as invalid_operation.
inline constexpr cl_int missing_entry_point = -0x436C6566;

CLEF_INLINE ErrorCode code_of(cl_int status) noexcept { return static_cast<ErrorCode>(status); }

/// "clFinish failed with CL_OUT_OF_RESOURCES (-5)", and the cause if there is one.
CLEF_COLD inline Error make_error(const char* call, ErrorCode code, const char* cause = "") {
    if (code == code_of(missing_entry_point)) {
        code = ErrorCode::invalid_operation;
        cause = "the OpenCL library or driver has no such entry point";
    }
    Scratch scratch;
    const auto number = static_cast<int>(code);
    const char* const name = name_of_value(scratch, value_names<ErrorCode>, number);
    return {code, scratch.format("%s failed with %s (%d)%s%s", call, name, number, *cause != '\0' ? ": " : "", cause)};
}

[[noreturn]] CLEF_COLD CLEF_PRINTF(3) inline void fail(const char* call, ErrorCode code, const char* pattern, ...) {
    Scratch scratch;
    std::va_list arguments;
    va_start(arguments, pattern);
    const char* const cause = scratch.format_list(pattern, arguments);
    va_end(arguments);
    CLEF_THROW(make_error(call, code, cause));
}

[[noreturn]] CLEF_COLD inline void fail(const char* call, cl_int status) { fail(call, code_of(status), "%s", ""); }

/// Throws unless a driver's call succeeded.
CLEF_INLINE void check(const char* call, cl_int status) {
    if (status != 0) [[unlikely]] {
        fail(call, status);
    }
}

/// The same, as a Result.
template <class T, class... Value>
inline Result<T> checked(const char* call, cl_int status, Value... value) noexcept {
    if (status != 0) [[unlikely]] {
        return make_error(call, code_of(status));
    }
    return Result<T>(value...);
}

} // namespace clef::detail
