#pragma once

#include <clef/detail/memory/flag_rules.hpp>
#include <clef/detail/process/hooks.hpp>

namespace clef::detail {

CLEF_INLINE void CL_CALLBACK release_base(cl_mem /*view*/, void* base) noexcept {
    drop_reference(static_cast<cl_mem>(base));
}

CLEF_INLINE void keep_base(Attempt& attempt, cl_mem view, cl_mem base) noexcept {
    if (cl_mem kept = add_reference(attempt, base)) {
        call<c::SetMemObjectDestructorCallback>(attempt, view, &release_base, kept);
        drop_reference(attempt.failed() ? kept : nullptr);
    }
}

CLEF_INLINE cl_mem reporter_of_end(cl_mem memory) noexcept {
    Attempt ignored;
    const bool is_silent = memory != nullptr && has_quirk(Quirk::no_callback_for_buffer_image, memory) &&
                           ask<MemInfo::type>(ignored, memory) == MemObjectType::image1d_buffer;
    return is_silent ? ask<ImageInfo::buffer>(ignored, memory) : memory;
}

/// Fails the attempt unless some device of the buffer's context takes a sub-buffer at this offset.
CLEF_INLINE void check_alignment(Attempt& attempt, cl_mem buffer, std::size_t offset) noexcept {
    cl_context context = ask<MemInfo::context>(attempt, buffer);
    const ContextDevices devices{attempt, context};
    std::size_t alignment = 0;
    for (cl_device_id device : devices.list()) {
        alignment = ask<DeviceInfo::mem_base_addr_align>(attempt, device) / 8;
        if (alignment == 0 || offset % alignment == 0) {
            return;
        }
    }
    attempt.refuse(c::CreateSubBuffer::name, ErrorCode::misaligned_sub_buffer_offset, "its offset of ", offset,
                   " bytes must be a multiple of ", alignment);
}

CLEF_INLINE cl_mem create_sub_buffer(cl_mem buffer, MemFlags flags, BufferRegion region) {
    if (region.size == 0) {
        return no_elements();
    }
    Attempt attempt;
    require<c::CreateSubBuffer>(attempt, buffer);
    check_view_flags(attempt, c::CreateSubBuffer::name, flags, buffer);
    // OpenCL has no sub-buffer of a sub-buffer, so that one is taken from the parent.
    cl_mem parent = ask<MemInfo::associated_memobject>(attempt, buffer);
    if (parent) {
        region.origin += ask<MemInfo::offset>(attempt, buffer);
        flags = with_inherited_flags(flags, ask<MemInfo::flags>(attempt, buffer));
    }
    if (region.origin != 0) {
        check_alignment(attempt, buffer, region.origin);
        if (has_quirk(Quirk::kernel_ignores_sub_buffer_offset, buffer)) {
            start_checking_buffer_arguments();
        }
    }
    ++buffer_generation; // It may be read_only, by its own flags or its parent's.
    Handle<cl_mem> created{Adopt{}, call<c::CreateSubBuffer>(attempt, parent ? parent : buffer, to_c(flags),
                                                             to_c(BufferCreateType::region), &region)};
    if (parent || (!attempt.failed() && has_quirk(Quirk::refuses_released_parent, buffer))) {
        keep_base(attempt, created.raw(), buffer);
    }
    attempt.throw_if_failed();
    return Access::disown(created);
}

CLEF_COLD bool offers_sub_buffers(cl_mem buffer) noexcept {
    Attempt attempt;
    return offers<c::CreateSubBuffer>(attempt, buffer) || attempt.failed();
}

CLEF_COLD void raise_if_sub_buffers_exist(const Attempt& attempt, cl_mem buffer) {
    if (offers_sub_buffers(buffer)) {
        attempt.raise();
    }
}

CLEF_INLINE std::size_t offset_in(cl_mem whole, const BufferBytes& part) {
    if (part.buffer == whole) {
        return part.offset;
    }
    Attempt attempt;
    return attempt.value(ask<MemInfo::offset>(attempt, part.buffer)) + part.offset;
}

CLEF_INLINE BufferBytes in_parent(const BufferBytes& part) {
    cl_mem whole = whole_buffer_of(part.buffer);
    return {whole, offset_in(whole, part), part.size};
}

CLEF_INLINE std::optional<BufferBytes> in_buffer(const ImageBox& box) {
    if (box.type != MemObjectType::image1d_buffer) {
        return std::nullopt;
    }
    Attempt attempt;
    // An image that an extension has made, as from a texture, may have no buffer.
    cl_mem buffer = attempt.value(ask<MemInfo::associated_memobject>(attempt, box.image));
    if (!buffer ||
        (has_quirk(Quirk::refuses_released_parent, box.image) && ask<MemInfo::size_bytes>(attempt, buffer) == 0)) {
        return std::nullopt;
    }
    return BufferBytes{buffer, box.origin[0] * box.pixel_size, box.size_bytes()};
}

} // namespace clef::detail
