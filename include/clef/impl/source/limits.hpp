// The limits that bound the time and the memory of joining a source. docs/kernels.md states them.
#pragma once

#include <clef/detail/types/attempt.hpp>
#include <clef/enums.hpp>

namespace clef::detail::source {

/// These two hold for all the files that are read, and again for the joined text.
inline constexpr std::size_t most_bytes = std::size_t{64} << 20;
inline constexpr std::size_t most_directives = 1'000'000;

inline constexpr std::size_t most_includes = 100'000;
inline constexpr std::size_t most_depth = 200;
/// About how many copies are made of a file that includes itself, where nothing shows when it stops.
inline constexpr std::size_t most_recursive_copies = 256;

[[noreturn]] CLEF_COLD void refuse(const std::string& cause) {
    fail("joining the source", ErrorCode::invalid_value, cause);
}

CLEF_INLINE void check_directive_count(std::size_t count, const std::string& file) {
    if (count > most_directives) {
        refuse(concat('"', file, "\" brings the text to more than ", most_directives, " directives"));
    }
}

} // namespace clef::detail::source
