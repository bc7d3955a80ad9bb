#pragma once

#include <clef/detail/config.hpp>

#include <string_view>
#include <type_traits>

namespace clef::detail {

/// A std::string_view, except that it doesn't take two strings in braces for the two ends of one.
struct Text : std::string_view {
    constexpr Text() noexcept = default;
    constexpr Text(const char* text, std::size_t count) noexcept : std::string_view(text, count) {}
    Text(const char*, const char*) = delete; // Join the pieces into one string.

    template <class String>
        requires std::is_convertible_v<const String&, std::string_view>
    constexpr Text(const String& text) : std::string_view(text) {}
};

} // namespace clef::detail
