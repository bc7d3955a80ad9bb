#pragma once

#include <clef/detail/failure.hpp>

#include <type_traits>

namespace clef::detail {

/// A size or an offset of any integer type. Unlike std::size_t, it takes an `int` inside braces, and refuses -1.
class Count {
public:
    CLEF_INLINE constexpr Count(std::size_t count) noexcept : value_(count) {}

    template <class Number>
        requires std::is_integral_v<Number>
    constexpr Count(Number count) : value_(static_cast<std::size_t>(count)) {
        static_assert(!std::is_same_v<Number, bool>, "a bool is not a size");
        bool fits = static_cast<Number>(value_) == count;
        if constexpr (std::is_signed_v<Number>) {
            fits = fits && count >= 0;
        }
        if (!fits) [[unlikely]] {
            fail("converting a size", ErrorCode::invalid_value, "%lld is negative, or too large",
                 static_cast<long long>(count));
        }
    }

    template <class Number>
        requires std::is_floating_point_v<Number>
    Count(Number count) = delete;

    CLEF_INLINE constexpr operator std::size_t() const noexcept { return value_; }

private:
    std::size_t value_;
};

/// Throws unless `count` elements at `offset` lie within `size`.
CLEF_INLINE void check_within(const char* call, std::size_t offset, std::size_t count, std::size_t size) {
    if (offset > size || count > size - offset) [[unlikely]] {
        fail(call, ErrorCode::invalid_value, "%zu elements at offset %zu run past the end of %zu elements", count,
             offset, size);
    }
}

} // namespace clef::detail
