#pragma once

#include <clef/detail/memory/view.hpp>

namespace clef {
namespace detail {

inline cl_mem create_sub_buffer(cl_mem buffer, MemFlags flags, BufferRegion region) {
    if (region.size == 0) {
        return no_elements();
    }
    Attempt attempt;
    require<c::CreateSubBuffer>(attempt, buffer);
    // OpenCL has no sub-buffer of a sub-buffer, so that one is taken from the parent.
    cl_mem parent = ask_lent<MemInfo::associated_memobject>(attempt, buffer);
    if (parent) {
        region.origin += ask_lent<MemInfo::offset>(attempt, buffer);
        const MemFlags from_parent = MemFlags::use_host_ptr | MemFlags::alloc_host_ptr | MemFlags::copy_host_ptr;
        flags = flags == MemFlags{} ? ask_lent<MemInfo::flags>(attempt, buffer) & ~from_parent : flags;
    }
    Handle<cl_mem> created{Adopt{}, call<c::CreateSubBuffer>(attempt, parent ? parent : buffer, to_c(flags),
                                                             to_c(BufferCreateType::region), &region)};
    if (parent) {
        keep_base(attempt, created.raw(), buffer);
    }
    if (attempt.code() == ErrorCode::misaligned_sub_buffer_offset) {
        Attempt diagnosis;
        cl_device_id device = first_device(diagnosis, ask_lent<MemInfo::context>(diagnosis, buffer));
        attempt.explain_printf("its offset of %zu bytes must be a multiple of %u", region.origin,
                               ask_lent<DeviceInfo::mem_base_addr_align>(diagnosis, device) / 8);
    }
    attempt.throw_if_failed();
    return Access::disown(created);
}

} // namespace detail

template <class T>
Buffer<T> Buffer<T>::sub_buffer(Count offset, Count count, MemFlags flags) const {
    const Slice<T> part = slice(offset, count);
    return {detail::Adopt{}, detail::create_sub_buffer(this->raw(), flags, {part.offset_bytes(), part.size_bytes()})};
}

template <class T>
Result<Buffer<T>> Buffer<T>::try_create_with(const Context& context, MemFlags flags, std::size_t count,
                                             const void* host, const MemProperties& properties) {
    using Command = detail::c::CreateBufferWithProperties;
    detail::Attempt attempt;
    if (properties.empty()) {
        return attempt.result(Buffer{
            detail::Adopt{}, detail::create_buffer_quickly(attempt, context.raw(), flags, count, sizeof(T), host)});
    }
    const std::size_t bytes = detail::allocation_size(attempt, Command::name, count, sizeof(T));
    cl_mem buffer = detail::call<Command>(attempt, context.raw(), properties.data(), detail::to_c(flags), bytes,
                                          const_cast<void*>(host));
    // The driver is asked even for no elements, since some imported memory brings its own size.
    if (count == 0 &&
        (attempt.code() == ErrorCode::invalid_buffer_size || attempt.code() == ErrorCode::invalid_host_ptr)) {
        return Buffer{detail::Adopt{}, detail::no_elements()};
    }
    if (attempt.failed()) {
        detail::explain_allocation(attempt, context.raw(), bytes, flags);
    }
    return attempt.result(Buffer{detail::Adopt{}, buffer});
}

} // namespace clef
