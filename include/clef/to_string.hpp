#pragma once

#include <clef/detail/base/concat.hpp>
#include <clef/detail/types/c_names.hpp>
#include <clef/version.hpp>

#include <iosfwd>
#include <string>
#include <type_traits>

namespace clef {
namespace detail {

/// A generated enum or set of flags.
template <class T>
concept Named = std::is_enum_v<T> && requires(T value) { detail::value_names(value); };

/// An enum, a set of flags or a Version.
template <class T>
concept HasString = Named<T> || std::is_same_v<T, Version>;

} // namespace detail

/// The C name, flags joined by " | ", and a value that has no name in hexadecimal.
template <detail::Named Enum>
[[nodiscard]] std::string to_string(Enum value) {
    return detail::is_flags<Enum> ? detail::c_names_of_bits(value) : detail::c_name(value);
}

/// All three numbers, as in "3.0.0".
[[nodiscard]] inline std::string to_string(Version version) {
    return detail::concat(version.major_version(), '.', version.minor_version(), '.', version.patch_version());
}

/// Prints an enum, a set of flags or a Version as to_string() does. <clef/format.hpp> prints every other type.
template <class Traits, detail::HasString T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, const T& value) {
    return stream << to_string(value);
}

} // namespace clef
