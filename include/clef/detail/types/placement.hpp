// Works out where a box of elements lies in flat memory.
#pragma once

#include <clef/geometry.hpp>

namespace clef::detail {

/// A Layout in bytes, with its pitches worked out, as the C functions take it.
struct Placement {
    std::size_t origin[3];
    std::size_t row_pitch;
    std::size_t slice_pitch;
    /// The offset of the box's first byte.
    std::size_t start;
};

/// Places a box among `size` elements, which start `offset` elements into their memory. Throws unless it lies within.
inline Placement place_box(const char* action, const Layout& layout, const Extent& box, std::size_t element_size,
                           std::size_t size, std::size_t offset = 0) {
    if (box.empty()) {
        return {};
    }
    const std::size_t row = layout.row_pitch == 0 ? box.width : std::size_t{layout.row_pitch};
    const std::size_t tight_slice = multiply_add(row, box.height);
    const std::size_t slice = layout.slice_pitch == 0 ? tight_slice : std::size_t{layout.slice_pitch};
    if (row < box.width || slice < tight_slice) {
        fail(action, ErrorCode::invalid_value, "pitches of %zu and %zu are too small for rows of %zu, %zu to a slice",
             row, slice, box.width, box.height);
    }
    Origin at = layout.origin;
    std::size_t start = multiply_add(at.z, slice, multiply_add(at.y, row, at.x));
    check_within(action, start, multiply_add(box.depth - 1, slice, multiply_add(box.height - 1, row, box.width)), size);
    if (multiply_add(slice, element_size) == SIZE_MAX) {
        fail(action, ErrorCode::invalid_value, "the size of a slice of %zu elements overflows", slice);
    }
    if (offset > 0) {
        start += offset;
        at = {start % slice % row, start % slice / row, start / slice};
    }
    return {{at.x * element_size, at.y, at.z}, row * element_size, slice * element_size, start * element_size};
}

} // namespace clef::detail
