#pragma once

#include <clef/detail/types/attempt.hpp>

#include <type_traits>

namespace clef::detail {

/// Whether std::size_t can hold the number.
template <class Number>
constexpr bool fits_size(Number number) noexcept {
    const auto size = static_cast<std::size_t>(number);
    return static_cast<Number>(size) == number && (size == 0 || number > 0);
}

[[noreturn]] void refuse_count(long long count);
[[noreturn]] void refuse_overrun(const char* action, std::size_t offset, std::size_t count, std::size_t size);

/// A size or an offset of any integer type. Unlike std::size_t, it takes an `int` inside braces, and refuses -1.
class Count {
public:
    constexpr Count(std::size_t count) noexcept : value_(count) {}

    template <class Number>
        requires std::is_integral_v<Number>
    constexpr Count(Number count) : value_(static_cast<std::size_t>(count)) {
        static_assert(!std::is_same_v<Number, bool>, "a bool is not a size");
        if (!fits_size(count)) [[unlikely]] {
            refuse_count(static_cast<long long>(count));
        }
    }

    template <class Number>
        requires std::is_floating_point_v<Number>
    Count(Number count) = delete;

    constexpr operator std::size_t() const noexcept { return value_; }

private:
    std::size_t value_;
};

/// A Count for the try_ forms, which must not throw. A negative number becomes SIZE_MAX, which no allocation can have.
class AnyCount {
public:
    constexpr AnyCount(Count count) noexcept : value_(count) {}

    template <class Number>
        requires(std::is_integral_v<Number> && !std::is_same_v<Number, bool>)
    constexpr AnyCount(Number count) noexcept : value_(fits_size(count) ? static_cast<std::size_t>(count) : SIZE_MAX) {}

    template <class Enum>
        requires(std::is_enum_v<Enum> && std::is_convertible_v<Enum, std::size_t>)
    constexpr AnyCount(Enum count) noexcept : AnyCount(+count) {}

    constexpr operator std::size_t() const noexcept { return value_; }

private:
    std::size_t value_;
};

/// a * b + c, or SIZE_MAX if that overflows, which then fails every bounds check.
constexpr std::size_t multiply_add(std::size_t a, std::size_t b, std::size_t c = 0) noexcept {
    const std::size_t product = a * b;
    return (b != 0 && product / b != a) || product + c < c ? SIZE_MAX : product + c;
}

/// Throws unless `count` elements at `offset` lie within `size`.
inline void check_within(const char* action, std::size_t offset, std::size_t count, std::size_t size) {
    if (offset > size || count > size - offset) [[unlikely]] {
        refuse_overrun(action, offset, count, size);
    }
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/types/count.hpp>
#endif
