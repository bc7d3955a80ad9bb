#pragma once

#include <clef/detail/memory/flag_rules.hpp>
#include <clef/detail/process/hooks.hpp>
#include <clef/impl/memory/large_copy.hpp>

namespace clef::detail {

CLEF_INLINE std::size_t allocation_size(Attempt& attempt, const char* action, std::size_t count,
                                        std::size_t element_size) noexcept {
    if (count >= SIZE_MAX / element_size) [[unlikely]] {
        attempt.refuse(action, ErrorCode::invalid_buffer_size, "the size of ", count, " elements of ", element_size,
                       " bytes overflows");
    }
    return count * element_size;
}

CLEF_COLD void explain_host_flags(Attempt& attempt) noexcept {
    if (attempt.code() == ErrorCode::invalid_host_ptr) {
        attempt.explain("leave out the flags about host memory: pass a range to copy it, or use wrap() to share it");
    }
}

/// The size of the largest object that any device of the context takes.
CLEF_COLD cl_ulong largest_allocation(Attempt& attempt, cl_context context) noexcept {
    cl_ulong limit = 0;
    for (cl_device_id device : ask<ContextInfo::devices>(attempt, context)) {
        const cl_ulong largest = ask<DeviceInfo::max_mem_alloc_size>(attempt, device);
        limit = largest > limit ? largest : limit;
    }
    return limit;
}

CLEF_COLD void explain_allocation(Attempt& attempt, cl_context context, std::size_t bytes) noexcept {
    explain_host_flags(attempt);
    Attempt diagnosis;
    const cl_ulong limit = largest_allocation(diagnosis, context);
    if (bytes == 0) {
        attempt.explain("OpenCL has no allocation of size 0");
    } else if (bytes > limit && !diagnosis.failed()) {
        attempt.explain(bytes, " bytes exceed max_mem_alloc_size, which is ", limit);
    } else {
        attempt.explain("allocating ", bytes, " bytes");
    }
}

CLEF_COLD void check_allocation_limit(Attempt& attempt, const char* action, cl_context context,
                                      std::size_t bytes) noexcept {
    if (bytes > largest_allocation(attempt, context)) {
        attempt.record(action, to_c(ErrorCode::invalid_buffer_size));
        explain_allocation(attempt, context, bytes);
    }
}

/// Whether the driver would accept a buffer of this size though it couldn't serve it.
CLEF_INLINE bool overlooks_size(Attempt& attempt, cl_context context, std::size_t bytes) noexcept {
    return has_quirk(Quirk::overlooks_memory_limits, context) ||
           (has_quirk(Quirk::understates_memory_limits, context) && bytes > largest_allocation(attempt, context) &&
            bytes > ask<DeviceInfo::global_mem_size>(attempt, first_device(attempt, context)));
}

CLEF_INLINE std::size_t size_in_bytes(cl_mem memory) {
    if (memory == no_elements()) [[unlikely]] {
        return 0;
    }
    Attempt attempt;
    return attempt.value(ask_inline<MemInfo::size_bytes>(attempt, memory));
}

CLEF_INLINE cl_mem create_buffer(Attempt& attempt, cl_context context, MemFlags flags, std::size_t count,
                                 std::size_t element_size, const void* host, const cl_ulong* properties) noexcept {
    // With properties the driver is asked even for no elements, since some imported memory brings its own size.
    if (count == 0 && !properties) {
        require<c::CreateBuffer>(attempt, context);
        return no_elements();
    }
    const char* const action = properties ? c::CreateBufferWithProperties::name : c::CreateBuffer::name;
    const std::size_t bytes = allocation_size(attempt, action, count, element_size);
    check_flags(attempt, action, flags);
    // No device has a limit below this size.
    if (bytes > (std::size_t{1} << 20) && overlooks_size(attempt, context, bytes)) [[unlikely]] {
        check_allocation_limit(attempt, action, context, bytes);
    }
    count_allocation(attempt.failed() ? 0 : bytes);
    if (has(flags, MemFlags::read_only)) {
        ++buffer_generation;
    }
    if (host && bytes >= large_copy_bytes && !properties && !attempt.failed()) [[unlikely]] {
        // If the device has no room for that yet, the driver still gets to make its own copy.
        if (cl_mem written = create_and_write(context, flags, bytes, host)) {
            return written;
        }
    }
    // OpenCL has one parameter for host memory that it copies and for memory that it writes to, hence the cast.
    void* const pointer = const_cast<void*>(host);
    cl_mem buffer = properties
                        ? call<c::CreateBufferWithProperties>(attempt, context, properties, to_c(flags), bytes, pointer)
                        : call<c::CreateBuffer>(attempt, context, to_c(flags), bytes, pointer);
    if (!attempt.failed()) [[likely]] {
        return buffer;
    }
    if (count == 0 &&
        (attempt.code() == ErrorCode::invalid_buffer_size || attempt.code() == ErrorCode::invalid_host_ptr)) {
        attempt.forget_failure();
        return no_elements();
    }
    explain_allocation(attempt, context, bytes);
    return buffer;
}

} // namespace clef::detail
