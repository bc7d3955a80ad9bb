#pragma once

#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <limits>

namespace clef::detail {

/// The fewest digits that read back as `exact`. std::to_chars would do, but macOS lacks it before 13.3.
template <class Real>
std::string shortest_digits(Real exact) {
    using Limits = std::numeric_limits<Real>;
    char digits[32];
    for (int precision = Limits::digits10; precision <= Limits::max_digits10; ++precision) {
        std::snprintf(digits, sizeof digits, "%.*g", precision, static_cast<double>(exact));
        if (static_cast<Real>(std::strtod(digits, nullptr)) == exact) {
            break;
        }
    }
    std::string text = digits;
    // The locale's decimal point, which may take several bytes, becomes a full stop.
    const std::size_t point = text.find_first_not_of("+-0123456789e");
    const std::size_t fraction = text.find_first_of("0123456789", point);
    return fraction == std::string::npos ? text : text.replace(point, fraction - point, ".");
}

CLEF_COLD reflect::Value Values::real(float exact) {
    Value value{Kind::real, shortest_digits(exact)};
    value.real_ = static_cast<double>(exact);
    return value;
}

CLEF_COLD reflect::Value Values::real(double exact) {
    Value value{Kind::real, shortest_digits(exact)};
    value.real_ = exact;
    return value;
}

CLEF_COLD reflect::Value Values::address(std::uintptr_t bits) {
    char digits[3 + 2 * sizeof bits];
    std::snprintf(digits, sizeof digits, "0x%llx", static_cast<unsigned long long>(bits));
    return number(Kind::string, digits, bits);
}

CLEF_INLINE reflect::Value Values::bytes(const void* data, std::size_t size) {
    Value value{Kind::string};
    for (const unsigned char byte : List{static_cast<const unsigned char*>(data), size}) {
        value.text_ += "0123456789abcdef"[byte / 16];
        value.text_ += "0123456789abcdef"[byte % 16];
    }
    return value;
}

CLEF_COLD void Values::add(Value& whole, Value item, std::string_view name) {
    item.name_ = name;
    whole.items_.push_back(std::move(item));
}

} // namespace clef::detail
