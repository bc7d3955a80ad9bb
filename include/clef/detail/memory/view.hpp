// Sub-buffers and images that share the memory of a buffer.
#pragma once

#include <clef/detail/handles/handle.hpp>
#include <clef/detail/query/ask.hpp>

namespace clef::detail {

/// Creates a sub-buffer, or gives no_elements(). `buffer` may be a sub-buffer itself. Throws if that fails.
cl_mem create_sub_buffer(cl_mem buffer, MemFlags flags, BufferRegion region);

/// Keeps `base` alive as long as `view`, as the driver would if the view had been made on it. A BufferPool lends a
/// sub-buffer's memory again once that is deleted.
void keep_base(Attempt& attempt, cl_mem view, cl_mem base) noexcept;

/// The object to make an image on, in place of `memory`. With Quirk::no_image_on_sub_buffer, the parent serves as well
/// if the sub-buffer starts where it does, and has its flags.
cl_mem base_for_image(cl_mem memory) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/memory/view.hpp>
#endif
