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

    [[nodiscard]] std::size_t start_of_row(std::size_t y, std::size_t z) const noexcept {
        return start + y * row_pitch + z * slice_pitch;
    }
};

/// Places a box among `size` elements, which start `offset` elements into their memory. Throws unless it lies within.
Placement place_box(const char* action, const Layout& layout, const Extent& box, std::size_t element_size,
                    std::size_t size, std::size_t offset = 0);

/// Places a box for write_rect() and its kin. There it must also keep within its rows. A flat box loses a slice
/// pitch that is no whole number of rows, which some drivers refuse.
Placement place_rect(const char* action, const Layout& layout, const Extent& box, std::size_t element_size,
                     std::size_t size, std::size_t offset = 0);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/types/placement.hpp>
#endif
