#pragma once

#include <clef/detail/base/config.hpp>

#include <string_view>
#include <type_traits>

namespace clef::detail {

/// A parameter that takes any string. Unlike std::string_view, it refuses `{"a", "b"}`, which would otherwise be read
/// as the two ends of one string.
struct Text : std::string_view {
    constexpr Text() noexcept = default;
    constexpr Text(const char* text, std::size_t count) noexcept : std::string_view(text, count) {}
    Text(const char*, const char*) = delete; // Join the pieces into one string.

    template <class String>
        requires std::is_convertible_v<const String&, std::string_view>
    constexpr Text(const String& text) : std::string_view(text) {}
};

} // namespace clef::detail
