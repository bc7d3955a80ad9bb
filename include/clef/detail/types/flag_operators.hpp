// Bit operators for the generated flag types. Both operands must be of one set.
#pragma once

#include <clef/detail/base/config.hpp>

namespace clef {
namespace detail {

template <class T>
inline constexpr bool is_flags = false;

/// A set of flags, such as MemFlags.
template <class T>
concept FlagSet = is_flags<T>;

} // namespace detail

/// The bits of either.
template <detail::FlagSet Flags>
[[nodiscard]] constexpr Flags operator|(Flags left, Flags right) noexcept {
    return static_cast<Flags>(static_cast<cl_ulong>(left) | static_cast<cl_ulong>(right));
}

/// The bits of both.
template <detail::FlagSet Flags>
[[nodiscard]] constexpr Flags operator&(Flags left, Flags right) noexcept {
    return static_cast<Flags>(static_cast<cl_ulong>(left) & static_cast<cl_ulong>(right));
}

/// The bits of just one.
template <detail::FlagSet Flags>
[[nodiscard]] constexpr Flags operator^(Flags left, Flags right) noexcept {
    return static_cast<Flags>(static_cast<cl_ulong>(left) ^ static_cast<cl_ulong>(right));
}

/// Every other bit.
template <detail::FlagSet Flags>
[[nodiscard]] constexpr Flags operator~(Flags flags) noexcept {
    return static_cast<Flags>(~static_cast<cl_ulong>(flags));
}

/// Sets the bits of `right`.
template <detail::FlagSet Flags>
constexpr Flags& operator|=(Flags& left, Flags right) noexcept {
    return left = left | right;
}

/// Keeps only the bits of `right`.
template <detail::FlagSet Flags>
constexpr Flags& operator&=(Flags& left, Flags right) noexcept {
    return left = left & right;
}

/// Flips the bits of `right`.
template <detail::FlagSet Flags>
constexpr Flags& operator^=(Flags& left, Flags right) noexcept {
    return left = left ^ right;
}

/// Whether every one of `bits` is set.
template <detail::FlagSet Flags>
[[nodiscard]] constexpr bool has(Flags flags, Flags bits) noexcept {
    return (flags & bits) == bits;
}

/// Whether at least one of `bits` is set.
template <detail::FlagSet Flags>
[[nodiscard]] constexpr bool has_any(Flags flags, Flags bits) noexcept {
    return (flags & bits) != Flags{};
}

/// Whether no bit is set: `if (!(flags & bits))`. An `enum class` can't be a condition itself.
template <detail::FlagSet Flags>
[[nodiscard]] constexpr bool operator!(Flags flags) noexcept {
    return flags == Flags{};
}

} // namespace clef
