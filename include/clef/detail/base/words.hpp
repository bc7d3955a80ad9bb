// Lists of words that white space separates, such as a device's extensions.
#pragma once

#include <clef/detail/base/config.hpp>

#include <string_view>
#include <vector>

namespace clef::detail {

/// Takes the first word off `list`. It is empty once none is left.
std::string_view take_word(std::string_view& list) noexcept;

/// Whether the list holds the whole word.
bool has_word(std::string_view list, std::string_view word) noexcept;

/// The words as std::string or std::string_view.
template <class Word>
std::vector<Word> split_words(std::string_view list) {
    std::vector<Word> words;
    for (std::string_view word = take_word(list); !word.empty(); word = take_word(list)) {
        words.emplace_back(word);
    }
    return words;
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/base/words.hpp>
#endif
