// Host memory as the source or target of a transfer.
#pragma once

#include <clef/detail/base/config.hpp>

#include <string_view> // std::data, std::size and std::ranges::enable_borrowed_range, without <ranges>
#include <type_traits>

namespace clef::detail {

/// A contiguous range on the host, such as a std::vector, a std::span or an array.
template <class Range>
concept HostRange = requires(Range& range) {
    *std::data(range);
    std::size(range);
};

/// The range's element type. It is const if the range can only be read.
template <class Range>
using HostElement = std::remove_reference_t<decltype(*std::data(std::declval<Range&>()))>;

/// Whether the elements are still there after the call. A temporary std::span's are, and a temporary vector's aren't.
/// `Range` is deduced from a forwarding reference.
template <class Range>
inline constexpr bool outlives_call =
    std::is_lvalue_reference_v<Range> || std::ranges::enable_borrowed_range<std::remove_cvref_t<Range>>;

template <class T, class Range>
consteval void check_source() noexcept {
    static_assert(std::is_same_v<std::remove_const_t<HostElement<Range>>, T>,
                  "the range's elements must be of the buffer's element type");
}

template <class T, class Range>
consteval void check_target() noexcept {
    check_source<T, Range>();
    static_assert(!std::is_const_v<HostElement<Range>>, "the range to read into must not be const");
    static_assert(outlives_call<Range>, "a temporary range would be gone before its contents could be used");
}

template <class Range>
consteval void check_wrapped() noexcept {
    static_assert(!std::is_const_v<HostElement<Range>>,
                  "a device may write to wrapped memory, so it must not be const");
    static_assert(outlives_call<Range>,
                  "a temporary range would be gone while the device uses it; keep it in a variable");
}

template <class Range, bool Blocking>
consteval void check_lifetime() noexcept {
    static_assert(Blocking || outlives_call<Range>,
                  "a temporary range would be gone before the transfer ends; keep it in a variable");
}

template <class T>
consteval void check_element() noexcept {
    static_assert(std::is_trivially_copyable_v<T> && std::is_same_v<T, std::remove_cv_t<T>>,
                  "device memory holds trivially copyable elements, without const or volatile");
    static_assert(!std::is_same_v<T, bool>, "bool has no fixed size on a device; use cl_uchar or cl_int");
}

} // namespace clef::detail
