// Creates a large buffer from host memory, several times as fast as a driver with Quirk::slow_copy_host_ptr does.
//
// Such a driver copies the bytes to fresh host memory, at a page fault for each page, and uploads them only at their
// first use. Writing them to a new buffer spares that copy.
#pragma once

#include <clef/detail/handles/handle.hpp>
#include <clef/detail/query/ask.hpp>

namespace clef::detail {

/// Creates a buffer and writes `host` to it, on a queue of its own. It gives null if that fails, or if the flags or the
/// context leave the copy to the driver.
CLEF_COLD cl_mem create_and_write(cl_context context, MemFlags flags, std::size_t bytes, const void* host) noexcept {
    // Any other flag may forbid the write, as host_no_access and immutable_ext do, or say where the bytes must lie.
    const MemFlags harmless =
        MemFlags::read_write | MemFlags::read_only | MemFlags::write_only | MemFlags::host_write_only;
    Attempt attempt;
    // With several devices, it isn't known which of them will use the buffer.
    if ((flags & ~harmless) != MemFlags::copy_host_ptr || ask<ContextInfo::num_devices>(attempt, context) != 1 ||
        !has_quirk(Quirk::slow_copy_host_ptr, context)) {
        return nullptr;
    }
    Handle<cl_mem> buffer{Adopt{}, call<c::CreateBuffer>(attempt, context, to_c(flags & harmless), bytes, nullptr)};
    const Handle<cl_command_queue> queue{
        Adopt{}, call<c::CreateCommandQueue>(attempt, context, first_device(attempt, context), 0U)};
    call<c::EnqueueWriteBuffer>(attempt, queue.raw(), buffer.raw(), 1U, 0U, bytes, host, 0U, nullptr, nullptr);
    // A blocking write may return before other queues can see its bytes.
    call<c::Finish>(attempt, queue.raw());
    return attempt.failed() ? nullptr : Access::disown(buffer);
}

} // namespace clef::detail
