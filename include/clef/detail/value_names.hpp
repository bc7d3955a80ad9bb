// What the generated to_string overloads share.
#pragma once

#include <clef/detail/text.hpp>

#include <string>

namespace clef::detail {

struct ValueName {
    cl_long value;
    const char* name;
};

inline const char* find_name(cl_long value, const ValueName* names, std::size_t count) noexcept {
    for (std::size_t i = 0; i < count; ++i) {
        if (names[i].value == value) {
            return names[i].name;
        }
    }
    return nullptr;
}

inline std::string name_of_value(cl_long value, const ValueName* names, std::size_t count) {
    if (const char* name = find_name(value, names, count)) {
        return name;
    }
    const auto bits = static_cast<unsigned long long>(value);
    return value < 0 ? format("-0x%llX", 0 - bits) : format("0x%llX", bits);
}

inline std::string names_of_bits(cl_long value, const ValueName* names, std::size_t count) {
    if (const char* name = find_name(value, names, count)) {
        return name;
    }
    std::string text;
    unsigned long long unnamed = 0;
    for (unsigned long long bit = 1; bit != 0; bit <<= 1) {
        if ((static_cast<unsigned long long>(value) & bit) == 0) {
            continue;
        }
        if (const char* name = find_name(static_cast<cl_long>(bit), names, count)) {
            append(text, "%s%s", text.empty() ? "" : " | ", name);
        } else {
            unnamed |= bit;
        }
    }
    if (unnamed != 0 || text.empty()) {
        append(text, "%s0x%llX", text.empty() ? "" : " | ", unnamed);
    }
    return text;
}

} // namespace clef::detail
