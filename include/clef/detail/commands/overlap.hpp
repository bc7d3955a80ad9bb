// Refuses a copy whose source and target share memory. Several drivers overlook that, and copy wrong elements.
#pragma once

#include <clef/detail/memory/regions.hpp>
#include <clef/detail/types/placement.hpp>

namespace clef::detail {

/// A box in a buffer that is no sub-buffer.
struct PlacedBox {
    cl_mem buffer;
    Placement at;
};

// Each of these throws if the two overlap. The size of the copy is that of `from`, or `region`.

void refuse_overlap(const BufferBytes& from, const BufferBytes& to);
void refuse_overlap(const PlacedBox& from, const PlacedBox& to, const std::size_t (&region)[3]);
void refuse_overlap(const ImageBox& from, const ImageBox& to);
void refuse_overlap(const void* from, const void* to, std::size_t size);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/overlap.hpp>
#endif
