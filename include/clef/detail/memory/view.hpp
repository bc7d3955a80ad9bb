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

/// The object whose destructor callback tells that the driver has done with `memory`: itself, or its buffer.
cl_mem reporter_of_end(cl_mem memory) noexcept;

/// Throws the failure to ask for a buffer's parent, unless its platform is older than OpenCL 1.1, which brought both
/// that query and sub-buffers.
void raise_if_sub_buffers_exist(const Attempt& attempt, cl_mem buffer);

/// The parent of a sub-buffer, or else the buffer itself. Throws if the driver doesn't tell.
CLEF_ALWAYS_INLINE cl_mem whole_buffer_of(cl_mem buffer) {
    Attempt attempt;
    cl_mem parent = ask_inline<MemInfo::associated_memobject>(attempt, buffer);
    if (attempt.failed()) [[unlikely]] {
        raise_if_sub_buffers_exist(attempt, buffer);
    }
    return parent ? parent : buffer;
}

/// Where `part` starts in `whole`, which is its buffer or the parent of that. Throws if the driver doesn't tell.
std::size_t offset_in(cl_mem whole, const BufferBytes& part);

/// The same bytes in the parent of a sub-buffer, or else `part` itself. Throws if the driver doesn't tell.
BufferBytes in_parent(const BufferBytes& part);

/// The bytes of a box in the buffer that a one-dimensional buffer image lies on. Any other image has none.
std::optional<BufferBytes> in_buffer(const ImageBox& box);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/memory/view.hpp>
#endif
