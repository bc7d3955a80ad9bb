// Positions and sizes in up to three dimensions, counted in elements or pixels.
#pragma once

#include <clef/detail/types/count.hpp>

namespace clef {

/// The corner at which a box starts.
struct Origin {
    /// Coordinates that are left out are 0.
    constexpr Origin() noexcept = default;
    constexpr Origin(detail::Count left, detail::Count top = 0, detail::Count front = 0) noexcept
        : x(left), y(top), z(front) {}

    /// Compares all three numbers.
    friend bool operator==(const Origin&, const Origin&) = default;

    /// The column, the row and the slice.
    std::size_t x = 0;
    std::size_t y = 0;
    std::size_t z = 0;
};

/// The size of a box.
struct Extent {
    /// Sizes that are left out are 1.
    constexpr Extent(detail::Count columns, detail::Count rows = 1, detail::Count slices = 1) noexcept
        : width(columns), height(rows), depth(slices) {}

    /// Whether the box holds nothing.
    [[nodiscard]] constexpr bool empty() const noexcept { return width == 0 || height == 0 || depth == 0; }

    /// Compares all three numbers.
    friend bool operator==(const Extent&, const Extent&) = default;

    /// The numbers of columns, rows and slices.
    std::size_t width;
    std::size_t height;
    std::size_t depth;
};

/// Where a box lies in flat memory. The box must not cross the end of a row, or of a slice.
struct Layout {
    /// The box's first element.
    Origin origin{};
    /// The distances between rows and between slices, in elements. 0 means that there are no gaps.
    detail::Count row_pitch = 0;
    detail::Count slice_pitch = 0;
};

} // namespace clef
