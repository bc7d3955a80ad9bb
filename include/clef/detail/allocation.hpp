// Creates buffers, and says which limit a failed allocation broke.
#pragma once

#include <clef/detail/capabilities.hpp>
#include <clef/detail/count.hpp>
#include <clef/detail/object.hpp>

namespace clef::detail {

CLEF_COLD inline Failure allocation_failure(const Error& error, cl_context context, std::size_t bytes) {
    if (bytes == 0) {
        return explained(error, "OpenCL has no allocation of size 0");
    }
    unsigned long long limit = 0;
    for (cl_device_id device : peek<ContextInfo::devices>(context).value_or({})) {
        const cl_ulong largest = peek<DeviceInfo::max_mem_alloc_size>(device).value_or(0);
        limit = largest > limit ? largest : limit;
    }
    if (limit > 0 && bytes > limit) {
        return explained(error, "%zu bytes exceed max_mem_alloc_size, which is %llu", bytes, limit);
    }
    return explained(error, "allocating %zu bytes", bytes);
}

inline Result<Handle<cl_mem>> create_buffer(cl_context context, MemFlags flags, std::size_t count,
                                            std::size_t element_size, const void* host,
                                            const MemProperties* properties = nullptr) {
    const Result<std::size_t> bytes = bytes_of("clef::Buffer", count, element_size);
    if (!bytes) [[unlikely]] {
        return Failure{bytes.error()};
    }
    // OpenCL has one parameter for memory that it copies and for memory that it keeps and writes to.
    void* const memory = const_cast<void*>(host);
    const Result<cl_mem> created =
        properties && !properties->empty()
            ? call<api::create_buffer_with_properties>(context, *properties, flags, *bytes, memory)
            : api::create_buffer(context, flags, *bytes, memory);
    if (!created) [[unlikely]] {
        return allocation_failure(created.error(), context, *bytes);
    }
    return Handle<cl_mem>::adopt(*created);
}

} // namespace clef::detail
