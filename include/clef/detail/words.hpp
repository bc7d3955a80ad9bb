#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace clef::detail {

/// Takes the first word from a list separated by white space. It is empty once none is left.
template <class = void>
std::string_view take_word(std::string_view& list) noexcept {
    const char* start = list.data();
    const char* const limit = start + list.size();
    while (start != limit && static_cast<unsigned char>(*start) <= ' ') {
        ++start;
    }
    const char* end = start;
    while (end != limit && static_cast<unsigned char>(*end) > ' ') {
        ++end;
    }
    list = {end, static_cast<std::size_t>(limit - end)};
    return {start, static_cast<std::size_t>(end - start)};
}

template <class View = std::string_view>
bool has_word(std::string_view list, std::string_view word) noexcept {
    for (View next = take_word(list); !next.empty(); next = take_word(list)) {
        if (next == word) {
            return true;
        }
    }
    return false;
}

template <class Word>
std::vector<Word> split_words(std::string_view list) {
    std::vector<Word> words;
    for (std::string_view next = take_word(list); !next.empty(); next = take_word(list)) {
        words.emplace_back(next);
    }
    return words;
}

} // namespace clef::detail
