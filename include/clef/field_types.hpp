// Members of the generated structs that must keep a C layout.
#pragma once

#include <clef/detail/config.hpp>

#include <string_view>
#include <type_traits>

namespace clef {
namespace detail {

template <class T, class Wanted>
concept Is = std::is_same_v<T, Wanted>;

/// It deduces nothing, so it takes whatever converts.
template <class T>
using Operand = const std::type_identity_t<T>&;

} // namespace detail

/// A cl_bool inside a struct: four bytes wide, and used as a `bool`.
class Boolean {
public:
    constexpr Boolean(bool value = false) noexcept : value_(value ? 1 : 0) {}
    constexpr operator bool() const noexcept { return value_ != 0; }

private:
    cl_uint value_;
};

/// A character array inside a struct, used as a string. It need not hold a terminator.
template <std::size_t Capacity>
struct FixedString {
    char characters[Capacity]{};

    [[nodiscard]] constexpr std::string_view view() const noexcept {
        std::size_t length = 0;
        while (length < Capacity && characters[length] != '\0') {
            ++length;
        }
        return {characters, length};
    }
    constexpr operator std::string_view() const noexcept { return view(); }

    friend constexpr bool operator==(const FixedString& left, const FixedString& right) noexcept {
        return left.view() == right.view();
    }
    friend constexpr bool operator==(const FixedString& left, std::string_view right) noexcept {
        return left.view() == right;
    }
};

} // namespace clef
