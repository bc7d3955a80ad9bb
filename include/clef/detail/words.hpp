#pragma once

#include <cstddef>
#include <string_view>

namespace clef::detail {

/// Whether a list separated by white space holds the whole word.
template <class = void>
bool has_word(std::string_view list, std::string_view word) noexcept {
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

} // namespace clef::detail
