#pragma once

#include <cstdio>

namespace clef::detail {

CLEF_COLD void TextPart::append_to(std::string& text) const {
    char digits[24] = {};
    switch (kind_) {
    case Kind::c_string:
        text.append(text_ ? text_ : "");
        return;
    case Kind::view:
        text.append(text_, static_cast<std::size_t>(number_));
        return;
    case Kind::letter:
        text.push_back(static_cast<char>(number_));
        return;
    case Kind::signed_number:
        std::snprintf(digits, sizeof digits, "%lld", static_cast<long long>(number_));
        break;
    case Kind::unsigned_number:
        std::snprintf(digits, sizeof digits, "%llu", number_);
        break;
    case Kind::hexadecimal:
        std::snprintf(digits, sizeof digits, "0x%llX", number_);
        break;
    }
    text.append(digits);
}

CLEF_COLD std::string concat_parts(TextParts parts) {
    std::string text;
    for (const TextPart& part : parts) {
        part.append_to(text);
    }
    return text;
}

} // namespace clef::detail
