#pragma once

#include <clef/detail/failure.hpp>

#include <type_traits>

namespace clef::detail {

[[noreturn]] CLEF_COLD inline void refuse_count(long long count) {
    raise(refusal("converting a size", ErrorCode::invalid_value, "%lld is negative, or too large", count));
}

/// A size or an offset of any integer type. Unlike std::size_t, it takes an `int` inside braces, and refuses -1.
class Count {
public:
    template <class Number>
        requires(std::is_integral_v<Number> && !std::is_same_v<Number, bool>)
    constexpr Count(Number count) : value_(static_cast<std::size_t>(count)) {
        bool fits = static_cast<Number>(value_) == count;
        if constexpr (std::is_signed_v<Number>) {
            fits = fits && count >= 0;
        }
        if (!fits) [[unlikely]] {
            refuse_count(static_cast<long long>(count));
        }
    }

    constexpr operator std::size_t() const noexcept { return value_; }

private:
    std::size_t value_;
};

/// The size of `count` elements in bytes, unless that overflows.
inline Result<std::size_t> bytes_of(const char* call, std::size_t count, std::size_t element_size) {
    if (count > SIZE_MAX / element_size) [[unlikely]] {
        return refusal(call, ErrorCode::invalid_buffer_size, "the size of %zu elements of %zu bytes overflows", count,
                       element_size);
    }
    return count * element_size;
}

/// Throws unless `count` elements at `offset` lie within `size`.
inline void check_within(const char* call, std::size_t offset, std::size_t count, std::size_t size) {
    if (offset > size || count > size - offset) [[unlikely]] {
        raise(refusal(call, ErrorCode::invalid_value, "%zu elements at offset %zu run past the end of %zu elements",
                      count, offset, size));
    }
}

} // namespace clef::detail
