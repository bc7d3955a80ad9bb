// Builds and searches text. printf-style formatting compiles far faster than streams or <format>.
#pragma once

#include <clef/detail/config.hpp>

#include <cstdarg>
#include <cstdio>
#include <string>
#include <string_view>

namespace clef::detail {

inline void append_formatted(std::string& text, const char* pattern, std::va_list arguments) {
    std::va_list again;
    va_copy(again, arguments);
    const int length = std::vsnprintf(nullptr, 0, pattern, again);
    va_end(again);
    if (length > 0) {
        const std::size_t start = text.size();
        text.resize(start + static_cast<std::size_t>(length));
        std::vsnprintf(&text[start], static_cast<std::size_t>(length) + 1, pattern, arguments);
    }
}

CLEF_PRINTF(2) inline void append(std::string& text, const char* pattern, ...) {
    std::va_list arguments;
    va_start(arguments, pattern);
    append_formatted(text, pattern, arguments);
    va_end(arguments);
}

CLEF_PRINTF(1) inline std::string format(const char* pattern, ...) {
    std::string text;
    std::va_list arguments;
    va_start(arguments, pattern);
    append_formatted(text, pattern, arguments);
    va_end(arguments);
    return text;
}

/// Whether a list separated by white space holds the whole word.
inline bool has_word(std::string_view list, std::string_view word) noexcept {
    std::size_t start = 0;
    for (std::size_t end = 0; end <= list.size(); ++end) {
        if (end == list.size() || static_cast<unsigned char>(list[end]) <= ' ') {
            if (end > start && std::string_view{list.data() + start, end - start} == word) {
                return true;
            }
            start = end + 1;
        }
    }
    return false;
}

/// Removes the number at the front of the text and returns it: 0 if there is none, and never more than 999.
inline cl_uint take_number(std::string_view& text) noexcept {
    cl_uint number = 0;
    for (; !text.empty() && text.front() >= '0' && text.front() <= '9'; text.remove_prefix(1)) {
        number = number > 99 ? 999 : number * 10 + static_cast<cl_uint>(text.front() - '0');
    }
    return number;
}

} // namespace clef::detail
