#pragma once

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

CLEF_INLINE cl_mem create_sub_buffer(cl_mem buffer, MemFlags flags, BufferRegion region) {
    if (region.size == 0) {
        return no_elements();
    }
    Attempt attempt;
    require<c::CreateSubBuffer>(attempt, buffer);
    // OpenCL has no sub-buffer of a sub-buffer, so that one is taken from the parent.
    cl_mem parent = ask<MemInfo::associated_memobject>(attempt, buffer);
    if (parent) {
        region.origin += ask<MemInfo::offset>(attempt, buffer);
        const MemFlags from_parent = MemFlags::use_host_ptr | MemFlags::alloc_host_ptr | MemFlags::copy_host_ptr;
        flags = flags == MemFlags{} ? ask<MemInfo::flags>(attempt, buffer) & ~from_parent : flags;
    }
    Handle<cl_mem> created{Adopt{}, call<c::CreateSubBuffer>(attempt, parent ? parent : buffer, to_c(flags),
                                                             to_c(BufferCreateType::region), &region)};
    if (parent) {
        keep_base(attempt, created.raw(), buffer);
    }
    if (attempt.code() == ErrorCode::misaligned_sub_buffer_offset) {
        Attempt diagnosis;
        cl_device_id device = first_device(diagnosis, ask<MemInfo::context>(diagnosis, buffer));
        attempt.explain("its offset of ", region.origin, " bytes must be a multiple of ",
                        ask<DeviceInfo::mem_base_addr_align>(diagnosis, device) / 8);
    }
    attempt.throw_if_failed();
    return Access::disown(created);
}

CLEF_INLINE cl_mem base_for_image(cl_mem memory) noexcept {
    if (!memory) {
        return nullptr;
    }
    Attempt attempt;
    const bool is_affected = has_quirk(Quirk::no_image_on_sub_buffer, memory) &&
                             ask<MemInfo::type>(attempt, memory) == MemObjectType::buffer;
    cl_mem parent = is_affected ? ask<MemInfo::associated_memobject>(attempt, memory) : nullptr;
    const bool serves = parent != nullptr && ask<MemInfo::offset>(attempt, memory) == 0 &&
                        ask<MemInfo::flags>(attempt, memory) == ask<MemInfo::flags>(attempt, parent);
    return serves && !attempt.failed() ? parent : memory;
}

} // namespace clef::detail
