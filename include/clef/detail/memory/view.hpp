// Sub-buffers and images that share the memory of a buffer.
#pragma once

#include <clef/detail/handles/handle.hpp>
#include <clef/detail/memory/regions.hpp>
#include <clef/detail/query/ask.hpp>

#include <optional>

namespace clef::detail {

/// Creates a sub-buffer, or gives no_elements(). `buffer` may be a sub-buffer itself. Throws if that fails.
cl_mem create_sub_buffer(cl_mem buffer, MemFlags flags, BufferRegion region);

/// Keeps `base` alive as long as `view`, as the driver would if the view had been made on it. A BufferPool lends a
/// sub-buffer's memory again once that is deleted.
void keep_base(Attempt& attempt, cl_mem view, cl_mem base) noexcept;

/// The same bytes in the parent of a sub-buffer, or else `part` itself. Throws if the driver doesn't tell.
BufferBytes in_parent(const BufferBytes& part);

/// The bytes of a box in the buffer that a one-dimensional buffer image lies on. Any other image has none.
std::optional<BufferBytes> in_buffer(const ImageBox& box);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/memory/view.hpp>
#endif
