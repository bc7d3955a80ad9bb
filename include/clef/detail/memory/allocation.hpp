// Creates buffers, and says which limit a failed allocation broke.
#pragma once

#include <clef/detail/handles/handle.hpp>
#include <clef/detail/query/ask.hpp>
#include <clef/detail/types/count.hpp>

namespace clef::detail {

/// Fails the attempt if the size of an allocation overflows. Returns that size in bytes.
inline std::size_t allocation_size(Attempt& attempt, const char* action, std::size_t count,
                                   std::size_t element_size) noexcept {
    if (count >= SIZE_MAX / element_size) [[unlikely]] {
        attempt.refuse_printf(action, ErrorCode::invalid_buffer_size, "the size of %zu elements of %zu bytes overflows",
                              count, element_size);
    }
    return count * element_size;
}

/// Gives a failure its cause, if that is a flag about host memory which doesn't go with the call.
CLEF_OLD_COLD inline void explain_host_flags(Attempt& attempt, MemFlags flags) noexcept {
    const cl_ulong copying = to_c(MemFlags::copy_host_ptr) | to_c(MemFlags::alloc_host_ptr);
    const bool contradict = (to_c(flags) & to_c(MemFlags::use_host_ptr)) != 0 && (to_c(flags) & copying) != 0;
    if (contradict || attempt.code() == ErrorCode::invalid_host_ptr) {
        attempt.explain_printf(
            "leave out the flags about host memory: pass a range to copy it, or use wrap() to share it");
    }
}

/// Gives a failed allocation its cause.
CLEF_OLD_COLD inline void explain_allocation(Attempt& attempt, cl_context context, std::size_t bytes,
                                             MemFlags flags = {}) noexcept {
    explain_host_flags(attempt, flags);
    Attempt diagnosis;
    unsigned long long limit = 0;
    for (cl_device_id device : ask_lent<ContextInfo::devices>(diagnosis, context)) {
        const cl_ulong largest = ask_lent<DeviceInfo::max_mem_alloc_size>(diagnosis, device);
        limit = largest > limit ? largest : limit;
    }
    if (bytes == 0) {
        attempt.explain_printf("OpenCL has no allocation of size 0");
    } else if (bytes > limit && !diagnosis.failed()) {
        attempt.explain_printf("%zu bytes exceed max_mem_alloc_size, which is %llu", bytes, limit);
    } else {
        attempt.explain_printf("allocating %zu bytes", bytes);
    }
}

/// The size of a memory object, or 0 for no_elements(). Throws if the driver doesn't give it.
CLEF_NOINLINE inline std::size_t size_in_bytes(cl_mem memory) {
    Attempt attempt;
    return memory == no_elements() ? 0 : attempt.value(ask_lent<MemInfo::size_bytes>(attempt, memory));
}

/// Creates a buffer of `count` elements, or gives no_elements(). `host` is the memory that the flags ask to copy or to
/// use, if any.
inline cl_mem create_buffer(Attempt& attempt, cl_context context, MemFlags flags, std::size_t count,
                            std::size_t element_size, const void* host = nullptr) noexcept {
    if (count == 0) {
        require<c::CreateBuffer>(attempt, context);
        return no_elements();
    }
    const std::size_t bytes = allocation_size(attempt, c::CreateBuffer::name, count, element_size);
    // OpenCL has one parameter for host memory that it copies and for memory that it writes to, hence the cast.
    cl_mem buffer = call<c::CreateBuffer>(attempt, context, to_c(flags), bytes, const_cast<void*>(host));
    if (attempt.failed()) [[unlikely]] {
        explain_allocation(attempt, context, bytes, flags);
    }
    return buffer;
}

} // namespace clef::detail
