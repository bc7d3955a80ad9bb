// Creates a large buffer from host memory, several times as fast as NVIDIA's driver does.
//
// Given MemFlags::copy_host_ptr, that driver copies the bytes to fresh host memory, at a page fault for each page, and
// uploads them only at their first use. Writing them to a new buffer spares that copy.
#pragma once

#include <clef/detail/memory/allocation.hpp>
#include <clef/detail/query/ask.hpp>

namespace clef::detail {

/// From this size on, writing is at least twice as fast.
inline constexpr std::size_t large_copy_bytes = std::size_t{4} << 20;

/// Creates a buffer and writes `host` to it, on a queue of its own. It gives null if that fails, or if the flags or the
/// context leave the copy to the driver.
CLEF_OLD_COLD inline cl_mem create_and_write(cl_context context, MemFlags flags, std::size_t bytes,
                                             const void* host) noexcept {
    // Any other flag may forbid the write, as host_no_access and immutable_ext do, or say where the bytes must lie.
    const cl_ulong harmless = to_c(MemFlags::read_write) | to_c(MemFlags::read_only) | to_c(MemFlags::write_only) |
                              to_c(MemFlags::host_write_only);
    Attempt attempt;
    // With several devices, it isn't known which of them will use the buffer.
    if ((to_c(flags) & ~harmless) != to_c(MemFlags::copy_host_ptr) ||
        ask_lent<ContextInfo::num_devices>(attempt, context) != 1 || driver_of(context) != KnownDriver::nvidia) {
        return nullptr;
    }
    Handle<cl_mem> buffer{Adopt{}, call<c::CreateBuffer>(attempt, context, to_c(flags) & harmless, bytes, nullptr)};
    const Handle<cl_command_queue> queue{
        Adopt{}, call<c::CreateCommandQueue>(attempt, context, first_device(attempt, context), 0U)};
    call<c::EnqueueWriteBuffer>(attempt, queue.raw(), buffer.raw(), 1U, 0U, bytes, host, 0U, nullptr, nullptr);
    // A blocking write may return before other queues can see its bytes.
    call<c::Finish>(attempt, queue.raw());
    return attempt.failed() ? nullptr : Access::disown(buffer);
}

/// Creates a buffer as create_buffer() does, but a large copy may be written. If the device has no room for that yet,
/// the driver still gets to make its own copy.
CLEF_OLD_INLINE cl_mem create_buffer_quickly(Attempt& attempt, cl_context context, MemFlags flags, std::size_t count,
                                             std::size_t element_size, const void* host) noexcept {
    if (host && count >= large_copy_bytes / element_size && count < SIZE_MAX / element_size) [[unlikely]] {
        if (cl_mem written = create_and_write(context, flags, count * element_size, host)) {
            return written;
        }
    }
    return create_buffer(attempt, context, flags, count, element_size, host);
}

} // namespace clef::detail
