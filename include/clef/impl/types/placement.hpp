#pragma once

namespace clef::detail {

CLEF_INLINE Placement place_box(const char* action, const Layout& layout, const Extent& box, std::size_t element_size,
                                std::size_t size, std::size_t offset) {
    if (box.empty()) {
        return {};
    }
    const std::size_t row = layout.row_pitch == 0 ? box.width : std::size_t{layout.row_pitch};
    const std::size_t tight_slice = multiply_add(row, box.height);
    const std::size_t slice = layout.slice_pitch == 0 ? tight_slice : std::size_t{layout.slice_pitch};
    if (row < box.width || slice < tight_slice) {
        fail(action, ErrorCode::invalid_value, "pitches of ", row, " and ", slice, " are too small for rows of ",
             box.width, ", ", box.height, " to a slice");
    }
    Origin at = layout.origin;
    std::size_t start = multiply_add(at.z, slice, multiply_add(at.y, row, at.x));
    check_within(action, start, multiply_add(box.depth - 1, slice, multiply_add(box.height - 1, row, box.width)), size);
    if (multiply_add(slice, element_size) == SIZE_MAX) {
        fail(action, ErrorCode::invalid_value, "the size of a slice of ", slice, " elements overflows");
    }
    if (offset > 0) {
        start += offset;
        at = {start % slice % row, start % slice / row, start / slice};
    }
    return {{at.x * element_size, at.y, at.z}, row * element_size, slice * element_size, start * element_size};
}

/// Whether `length` columns from `first` on cross the end of a row of `pitch`; or likewise rows, the end of a slice.
/// While the later coordinates are 0, a `first` that can't be meant as a column is a plain offset, as it may be in C.
constexpr bool sticks_out(std::size_t first, std::size_t length, std::size_t pitch, bool has_later) noexcept {
    return first > pitch - length && (has_later || (first < pitch && length < pitch));
}

/// Throws if a box crosses the end of its rows or slices, as it does when a pitch was forgotten.
CLEF_INLINE void check_rows(const char* action, const Origin& at, const Extent& box, std::size_t row,
                            std::size_t slice) {
    if (sticks_out(at.x, box.width, row, at.y > 0 || at.z > 0)) {
        fail(action, ErrorCode::invalid_value, "columns ", at.x, " to ", at.x + box.width - 1, " don't lie in rows of ",
             row, "; the layout's row_pitch must be the length of a whole row");
    }
    if (sticks_out(at.y, box.height, slice / row, at.z > 0)) {
        fail(action, ErrorCode::invalid_value, "rows ", at.y, " to ", at.y + box.height - 1, " don't lie in slices of ",
             slice / row, " rows; the layout's slice_pitch must be the size of a whole slice");
    }
}

CLEF_INLINE Placement place_rect(const char* action, const Layout& layout, const Extent& box, std::size_t element_size,
                                 std::size_t size, std::size_t offset) {
    Placement placed = place_box(action, layout, box, element_size, size, offset);
    if (box.empty()) {
        return placed;
    }
    const std::size_t row = placed.row_pitch;
    check_rows(action, layout.origin, box, row / element_size, placed.slice_pitch / element_size);
    if (box.depth == 1 && placed.slice_pitch % row != 0) [[unlikely]] {
        placed = {{placed.start % row, placed.start / row, 0}, row, 0, placed.start};
    }
    return placed;
}

} // namespace clef::detail
