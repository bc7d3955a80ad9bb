// Looks values up in the generated tables of C names.
#pragma once

#include <clef/detail/base/scratch.hpp>

#include <cstdlib>

namespace clef::detail {

/// A "value name" line for each enumerator. One string compiles faster than an array, and needs no relocations.
template <class Enum>
inline constexpr const char* value_names = nullptr;

/// The value's C name, or null if it has none.
CLEF_COLD inline const char* find_name(Scratch& scratch, const char* table, long long value) noexcept {
    while (*table != '\0') {
        char* name = nullptr;
        const bool found = std::strtoull(table, &name, 0) == static_cast<unsigned long long>(value);
        const std::size_t length = std::strcspn(++name, "\n");
        if (found) {
            return scratch.format("%.*s", static_cast<int>(length), name);
        }
        table = name + length + 1;
    }
    return nullptr;
}

/// The value's C name, or else its number: in decimal if it is negative, as error codes are, and else in hexadecimal.
CLEF_COLD inline const char* name_of_value(Scratch& scratch, const char* table, long long value) noexcept {
    if (const char* const name = find_name(scratch, table, value)) {
        return name;
    }
    return value < 0 ? scratch.format("%lld", value) : scratch.format("0x%llX", static_cast<unsigned long long>(value));
}

/// The C names of a set of flags, joined by " | ". Bits that have no name come last, in hexadecimal.
CLEF_COLD inline const char* names_of_bits(Scratch& scratch, const char* table, long long value) noexcept {
    if (const char* const name = find_name(scratch, table, value)) {
        return name;
    }
    const char* text = "";
    auto unnamed = static_cast<unsigned long long>(value);
    for (unsigned long long bit = 1; bit != 0; bit <<= 1) {
        if (const char* const name =
                (unnamed & bit) != 0 ? find_name(scratch, table, static_cast<long long>(bit)) : nullptr) {
            text = scratch.format("%s%s%s", text, *text != '\0' ? " | " : "", name);
            unnamed &= ~bit;
        }
    }
    if (unnamed == 0 && *text != '\0') {
        return text;
    }
    return scratch.format("%s%s0x%llX", text, *text != '\0' ? " | " : "", unnamed);
}

} // namespace clef::detail
