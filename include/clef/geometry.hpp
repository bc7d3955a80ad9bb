// Positions and sizes in up to three dimensions, counted in elements or pixels.
#pragma once

#include <clef/detail/count.hpp>

namespace clef {

struct Origin {
    constexpr Origin() noexcept = default;
    constexpr Origin(detail::Count left, detail::Count top = 0, detail::Count front = 0) noexcept
        : x(left), y(top), z(front) {}

    friend bool operator==(const Origin&, const Origin&) = default;

    std::size_t x = 0;
    std::size_t y = 0;
    std::size_t z = 0;
};

struct Extent {
    constexpr Extent(detail::Count columns, detail::Count rows = 1, detail::Count slices = 1) noexcept
        : width(columns), height(rows), depth(slices) {}

    [[nodiscard]] constexpr bool empty() const noexcept { return width == 0 || height == 0 || depth == 0; }

    friend bool operator==(const Extent&, const Extent&) = default;

    std::size_t width;
    std::size_t height;
    std::size_t depth;
};

/// Where a box lies in flat memory. A pitch is the distance between rows or slices; 0 means that there are no gaps.
struct Layout {
    Origin origin{};
    detail::Count row_pitch = 0;
    detail::Count slice_pitch = 0;
};

namespace detail {

/// a * b + c, or SIZE_MAX if that overflows, which then fails every bounds check.
constexpr std::size_t multiply_add(std::size_t a, std::size_t b, std::size_t c = 0) noexcept {
    return b != 0 && a > (SIZE_MAX - c) / b ? SIZE_MAX : a * b + c;
}

/// A Layout in bytes, with its pitches worked out.
struct ByteLayout {
    std::size_t origin[3];
    std::size_t row_pitch;
    std::size_t slice_pitch;
    /// Of the box's first byte, and one past its last.
    std::size_t start;
    std::size_t end;
};

/// Throws unless the box lies within `size` elements.
template <class = void>
CLEF_COLD ByteLayout place_box(const char* call, const Layout& layout, const Extent& box, std::size_t element_size,
                               std::size_t size) {
    if (box.empty()) {
        return {};
    }
    std::size_t row = layout.row_pitch;
    std::size_t slice = layout.slice_pitch;
    row = row == 0 ? box.width : row;
    slice = slice == 0 ? multiply_add(row, box.height) : slice;
    if (row < box.width || slice < multiply_add(row, box.height)) {
        fail(call, ErrorCode::invalid_value, "pitches of %zu and %zu are too small for rows of %zu, %zu to a slice",
             row, slice, box.width, box.height);
    }
    const Origin& at = layout.origin;
    const std::size_t start = multiply_add(at.z, slice, multiply_add(at.y, row, at.x));
    const std::size_t span = multiply_add(box.depth - 1, slice, multiply_add(box.height - 1, row, box.width));
    check_within(call, start, span, size);
    const std::size_t row_bytes = multiply_add(row, element_size);
    const std::size_t slice_bytes = multiply_add(slice, element_size);
    if (slice_bytes == SIZE_MAX) {
        fail(call, ErrorCode::invalid_value, "the size of a slice of %zu elements overflows", slice);
    }
    return {
        {at.x * element_size, at.y, at.z}, row_bytes, slice_bytes, start * element_size, (start + span) * element_size};
}

} // namespace detail
} // namespace clef
