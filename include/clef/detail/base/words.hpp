// Lists of words that white space separates, such as a device's extensions.
#pragma once

#include <clef/detail/base/config.hpp>

#include <cstring>
#include <vector>

namespace clef::detail {

/// Moves `list` to its next word and gives that word's length, which is 0 once none is left.
CLEF_COLD inline std::size_t next_word(const char*& list) noexcept {
    const char* const spaces = " \t\n\v\f\r";
    list += std::strspn(list, spaces);
    return std::strcspn(list, spaces);
}

/// Whether the list holds the whole word.
CLEF_COLD inline bool has_word(const char* list, const char* word) noexcept {
    for (std::size_t length = 0; (length = next_word(list)) > 0; list += length) {
        if (std::strncmp(list, word, length) == 0 && word[length] == '\0') {
            return true;
        }
    }
    return false;
}

/// The words as std::string or std::string_view.
template <class Word>
std::vector<Word> split_words(const char* list) {
    std::size_t count = 0;
    const char* rest = list;
    for (std::size_t length = 0; (length = next_word(rest)) > 0; rest += length) {
        ++count;
    }
    std::vector<Word> words(count);
    for (Word& word : words) {
        const std::size_t length = next_word(list);
        word = Word(list, length);
        list += length;
    }
    return words;
}

} // namespace clef::detail
