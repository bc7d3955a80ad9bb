// A driver's strings are any bytes. These make them safe for JSON and for a terminal.
#pragma once

#include <algorithm>
#include <cstdio>
#include <string>
#include <string_view>

namespace clef_info {

struct Character {
    std::string_view bytes;
    bool is_valid;
};

/// Takes one UTF-8 character off the front, or else the longest start of one, as Unicode recommends.
inline Character take_character(std::string_view& text) {
    struct Form {
        unsigned char first_lead, last_lead, size, lowest_second, highest_second;
    };
    // The narrow second bytes rule out overlong forms, surrogates, and anything past U+10FFFF.
    static constexpr Form forms[] = {
        {0x00, 0x7F, 1, 0, 0},       {0xC2, 0xDF, 2, 0x80, 0xBF}, {0xE0, 0xE0, 3, 0xA0, 0xBF},
        {0xE1, 0xEC, 3, 0x80, 0xBF}, {0xED, 0xED, 3, 0x80, 0x9F}, {0xEE, 0xEF, 3, 0x80, 0xBF},
        {0xF0, 0xF0, 4, 0x90, 0xBF}, {0xF1, 0xF3, 4, 0x80, 0xBF}, {0xF4, 0xF4, 4, 0x80, 0x8F},
    };
    const auto within = [text](std::size_t at, unsigned char lowest, unsigned char highest) {
        const auto byte = static_cast<unsigned char>(text[at]);
        return lowest <= byte && byte <= highest;
    };
    std::size_t size = 1;
    bool is_valid = false;
    for (const Form& form : forms) {
        if (within(0, form.first_lead, form.last_lead)) {
            while (size < std::min<std::size_t>(form.size, text.size()) &&
                   (size == 1 ? within(1, form.lowest_second, form.highest_second) : within(size, 0x80, 0xBF))) {
                ++size;
            }
            is_valid = size == form.size;
        }
    }
    const Character character{text.substr(0, size), is_valid};
    text.remove_prefix(size);
    return character;
}

/// C0, DEL or C1. For each of them, the last byte is the code point.
inline bool is_control(std::string_view character) {
    return character < " " || character == "\x7F" || (character >= "\xC2\x80" && character <= "\xC2\x9F");
}

inline std::string in_hex(const char* prefix, char byte) {
    char digits[3];
    std::snprintf(digits, sizeof digits, "%02x", static_cast<unsigned char>(byte));
    return std::string{prefix} + digits;
}

/// With its quotes. Bytes that aren't UTF-8 become U+FFFD.
inline std::string json_string(std::string_view text) {
    std::string quoted = "\"";
    while (!text.empty()) {
        const auto [bytes, is_valid] = take_character(text);
        if (!is_valid) {
            quoted += "\\ufffd";
        } else if (is_control(bytes)) {
            quoted += in_hex("\\u00", bytes.back());
        } else {
            quoted += bytes == "\"" || bytes == "\\" ? "\\" : "";
            quoted += bytes;
        }
    }
    return quoted + '"';
}

/// On one line. Control characters and bytes that aren't UTF-8 become \xNN.
inline std::string terminal_string(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const auto [bytes, is_valid] = take_character(text);
        for (const char byte : bytes) {
            safe += is_valid && !is_control(bytes) ? std::string{byte} : in_hex("\\x", byte);
        }
    }
    return safe;
}

} // namespace clef_info
