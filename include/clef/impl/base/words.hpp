#pragma once

namespace clef::detail {

CLEF_COLD std::string_view take_word(std::string_view& list) noexcept {
    const char* const spaces = " \t\n\v\f\r";
    const std::size_t start = list.find_first_not_of(spaces);
    list.remove_prefix(start == std::string_view::npos ? list.size() : start);
    const std::string_view word = list.substr(0, list.find_first_of(spaces));
    list.remove_prefix(word.size());
    return word;
}

CLEF_COLD bool has_word(std::string_view list, std::string_view word) noexcept {
    for (std::string_view listed = take_word(list); !listed.empty(); listed = take_word(list)) {
        if (listed == word) {
            return true;
        }
    }
    return false;
}

} // namespace clef::detail
