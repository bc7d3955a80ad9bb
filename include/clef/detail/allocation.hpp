// Creates buffers, and says which limit a failed allocation broke.
#pragma once

#include <clef/detail/capabilities.hpp>
#include <clef/detail/hot_entry.hpp>

namespace clef::detail {

CLEF_COLD inline Error allocation_error(const char* call, ErrorCode code, cl_context context, std::size_t count,
                                        std::size_t element_size) {
    Inquiry inquiry;
    if (count >= SIZE_MAX / element_size) {
        return make_error(call, code,
                          inquiry.format("the size of %zu elements of %zu bytes overflows", count, element_size));
    }
    const std::size_t bytes = count * element_size;
    const auto devices = inquiry.get(about<ContextInfo::devices>, context);
    unsigned long long limit = 0;
    for (std::size_t i = 0; i < devices.count; ++i) {
        const cl_ulong largest = inquiry.get(about<DeviceInfo::max_mem_alloc_size>, devices.items[i]);
        limit = largest > limit ? largest : limit;
    }
    const char* cause =
        bytes == 0 ? "OpenCL has no allocation of size 0" : inquiry.format("allocating %zu bytes", bytes);
    if (bytes > limit && !inquiry.failed()) {
        cause = inquiry.format("%zu bytes exceed max_mem_alloc_size, which is %llu", bytes, limit);
    }
    if (bytes > 0 && static_cast<cl_int>(code) == static_cast<cl_int>(ErrorCode::invalid_host_ptr)) {
        cause = "leave out the flags about host memory: pass a range to copy it, or use wrap() to share it";
    }
    return make_error(call, code, cause);
}

[[noreturn]] CLEF_COLD inline void refuse_buffer(cl_int status, cl_context context, std::size_t count,
                                                 std::size_t element_size) {
    CLEF_THROW(allocation_error(c::CreateBuffer::name, code_of(status == 0 ? missing_entry_point : status), context,
                                count, element_size));
}

// OpenCL has one parameter for host memory that it copies and for memory that it keeps and writes to, hence the casts.

/// By reference, the context needs no register across the call.
CLEF_INLINE cl_mem create_buffer(const cl_context& context, MemFlags flags, std::size_t count, std::size_t element_size,
                                 const void* host) {
    if (count > SIZE_MAX / element_size) [[unlikely]] {
        refuse_buffer(static_cast<cl_int>(ErrorCode::invalid_buffer_size), context, count, element_size);
    }
    cl_int status = 0;
    cl_mem buffer = hot_entry<c::CreateBuffer>()(context, static_cast<cl_ulong>(flags), count * element_size,
                                                 const_cast<void*>(host), &status);
    if (!buffer) [[unlikely]] {
        refuse_buffer(status, context, count, element_size);
    }
    return buffer;
}

CLEF_COLD inline cl_mem create_filled_buffer(cl_context context, MemFlags flags, std::size_t count,
                                             std::size_t element_size, const void* host) {
    const auto copying =
        static_cast<MemFlags>(static_cast<cl_ulong>(flags) | static_cast<cl_ulong>(MemFlags::copy_host_ptr));
    return create_buffer(context, copying, count, element_size, host);
}

template <class Buffer>
Result<Buffer> try_create_buffer(cl_context context, MemFlags flags, std::size_t count, const void* host,
                                 const MemProperties& properties) {
    constexpr std::size_t element_size = sizeof(typename Buffer::value_type);
    Inquiry inquiry;
    cl_mem buffer = nullptr;
    if (count >= SIZE_MAX / element_size) {
        inquiry.record(c::CreateBuffer::name, to_c(ErrorCode::invalid_buffer_size));
    } else if (properties.empty()) {
        try_create<c::CreateBuffer>(inquiry, buffer, context, to_c(flags), count * element_size,
                                    const_cast<void*>(host));
    } else if (const char* const cause =
                   try_create<c::CreateBufferWithProperties>(inquiry, buffer, context, properties.data(), to_c(flags),
                                                             count * element_size, const_cast<void*>(host));
               *cause != '\0') {
        return make_error(inquiry.failed_call(), inquiry.code(), cause);
    }
    if (inquiry.failed()) {
        return allocation_error(inquiry.failed_call(), inquiry.code(), context, count, element_size);
    }
    return Buffer::adopt(buffer);
}

template <class = void>
CLEF_COLD cl_mem create_sub_buffer(cl_mem buffer, MemFlags flags, BufferRegion region) {
    require<c::CreateSubBuffer>(buffer);
    Inquiry inquiry;
    // OpenCL has no sub-buffer of a sub-buffer, so take it from the parent.
    if (cl_mem parent = inquiry.get(about<MemInfo::associated_memobject>, buffer)) {
        region.origin += static_cast<std::size_t>(inquiry.get(about<MemInfo::offset>, buffer));
        const MemFlags from_parent = MemFlags::use_host_ptr | MemFlags::alloc_host_ptr | MemFlags::copy_host_ptr;
        const auto own = static_cast<MemFlags>(inquiry.get(about<MemInfo::flags>, buffer));
        flags = flags == MemFlags{} ? own & ~from_parent : flags;
        buffer = parent;
    }
    inquiry.throw_if_failed();
    cl_int status = 0;
    cl_mem created = entry<c::CreateSubBuffer>()(buffer, to_c(flags), to_c(BufferCreateType::region), &region, &status);
    if (code_of(status) == ErrorCode::misaligned_sub_buffer_offset) {
        cl_device_id device = first_device(inquiry, inquiry.get(about<MemInfo::context>, buffer));
        const unsigned long long bits = inquiry.get(about<DeviceInfo::mem_base_addr_align>, device);
        fail(c::CreateSubBuffer::name, code_of(status), "its offset of %zu bytes must be a multiple of %llu",
             region.origin, bits / 8);
    }
    check(c::CreateSubBuffer::name, status);
    return created;
}

CLEF_COLD inline std::size_t size_in_bytes(cl_mem memory) {
    Inquiry inquiry;
    const cl_ulong size = inquiry.get(about<MemInfo::size_bytes>, memory);
    inquiry.throw_if_failed();
    return static_cast<std::size_t>(size);
}

} // namespace clef::detail
