// Members of the generated structs that must keep a C layout.
#pragma once

#include <clef/detail/base/config.hpp>

#include <string_view>

namespace clef {

/// A cl_bool inside a struct: four bytes wide, and used as a `bool`.
class Boolean {
public:
    /// It converts from and to `bool`.
    constexpr Boolean(bool value = false) noexcept : value_(value ? 1 : 0) {}
    constexpr operator bool() const noexcept { return value_ != 0; }

private:
    cl_uint value_;
};

/// A character array inside a struct, used as a string. It need not hold a terminator.
template <std::size_t Capacity>
struct FixedString {
    /// The array as C has it.
    char characters[Capacity]{};

    /// The text, up to any terminator.
    [[nodiscard]] constexpr std::string_view view() const noexcept {
        std::size_t length = 0;
        while (length < Capacity && characters[length] != '\0') {
            ++length;
        }
        return {characters, length};
    }
    /// It converts to that text.
    constexpr operator std::string_view() const noexcept { return view(); }

    /// It compares by its text.
    friend constexpr bool operator==(const FixedString& left, const FixedString& right) noexcept {
        return left.view() == right.view();
    }
    friend constexpr bool operator==(const FixedString& left, std::string_view right) noexcept {
        return left.view() == right;
    }
};

} // namespace clef
