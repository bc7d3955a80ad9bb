// Sub-buffers and images that are asked for on a sub-buffer, and have to be made on its parent.
#pragma once

#include <clef/detail/driver/references.hpp>
#include <clef/detail/query/ask.hpp>

namespace clef::detail {

inline void CL_CALLBACK release_base(cl_mem /*view*/, void* base) noexcept {
    drop_reference(static_cast<cl_mem>(base));
}

/// Keeps `base` alive as long as `view`, as the driver would if the view had been made on it. A BufferPool lends a
/// sub-buffer's memory again once that is deleted.
inline void keep_base(Attempt& attempt, cl_mem view, cl_mem base) noexcept {
    if (cl_mem kept = add_reference(attempt, base)) {
        call<c::SetMemObjectDestructorCallback>(attempt, view, &release_base, kept);
        drop_reference(attempt.failed() ? kept : nullptr);
    }
}

/// The object to make an image on, in place of `memory`. PoCL refuses an image on a sub-buffer, and rusticl gives it
/// other pixels. The parent serves as well if the sub-buffer starts where it does, and has its flags.
inline cl_mem base_for_image(cl_mem memory) noexcept {
    if (!memory) {
        return nullptr;
    }
    Attempt attempt;
    const KnownDriver driver = driver_of(memory);
    const bool is_affected = (driver == KnownDriver::pocl || driver == KnownDriver::rusticl) &&
                             ask_lent<MemInfo::type>(attempt, memory) == MemObjectType::buffer;
    cl_mem parent = is_affected ? ask_lent<MemInfo::associated_memobject>(attempt, memory) : nullptr;
    const bool serves = parent != nullptr && ask_lent<MemInfo::offset>(attempt, memory) == 0 &&
                        ask_lent<MemInfo::flags>(attempt, memory) == ask_lent<MemInfo::flags>(attempt, parent);
    return serves && !attempt.failed() ? parent : memory;
}

} // namespace clef::detail
