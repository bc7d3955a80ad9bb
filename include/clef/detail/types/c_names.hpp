// The names that values have in C, for messages.
#pragma once

#include <clef/detail/types/name_table.hpp>

#include <string>

namespace clef::detail {

/// The value's name in the table, or null if it has none.
const char* find_name(List<ValueName> table, long long value) noexcept;

/// The value's name, or else its number: in decimal if it is negative, as error codes are, and else in hexadecimal.
std::string name_of_value(List<ValueName> table, long long value);

/// The names of a set of flags, joined by " | ". Bits that have no name come last, in hexadecimal.
std::string names_of_bits(List<ValueName> table, long long value);

template <class Enum>
std::string c_name(Enum value) {
    return name_of_value(value_names(value), static_cast<long long>(value));
}

template <class Flags>
std::string c_names_of_bits(Flags flags) {
    return names_of_bits(value_names(flags), static_cast<long long>(flags));
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/types/c_names.hpp>
#endif
