#pragma once

#include <clef/detail/base/concat.hpp>

namespace clef::detail {

CLEF_COLD const char* find_name(List<ValueName> table, long long value) noexcept {
    for (const ValueName& row : table) {
        if (row.value == value) {
            return row.name;
        }
    }
    return nullptr;
}

CLEF_COLD std::string name_of_value(List<ValueName> table, long long value) {
    if (const char* const name = find_name(table, value)) {
        return name;
    }
    return value < 0 ? concat(value) : concat(Hex{static_cast<unsigned long long>(value)});
}

CLEF_COLD std::string names_of_bits(List<ValueName> table, long long value) {
    if (const char* const name = find_name(table, value)) {
        return name;
    }
    std::string text;
    auto unnamed = static_cast<unsigned long long>(value);
    for (unsigned long long bit = 1; bit != 0; bit <<= 1) {
        if (const char* const name = (unnamed & bit) != 0 ? find_name(table, static_cast<long long>(bit)) : nullptr) {
            text.append(text.empty() ? "" : " | ").append(name);
            unnamed &= ~bit;
        }
    }
    if (unnamed != 0 || text.empty()) {
        text.append(text.empty() ? "" : " | ").append(concat(Hex{unnamed}));
    }
    return text;
}

} // namespace clef::detail
