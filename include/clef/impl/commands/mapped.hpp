#pragma once

#include <clef/detail/process/disposal.hpp>

namespace clef::detail {

CLEF_INLINE Handle<cl_event> Mapped::unmap(Attempt& attempt, const QueueSink& sink) noexcept {
    if (!pointer) {
        return sink.skip(attempt);
    }
    Handle<cl_event> event = memory.raw() ? sink.submit<c::EnqueueUnmapMemObject>(attempt, memory.raw(), pointer)
                                          : sink.submit<c::EnqueueSVMUnmap>(attempt, pointer);
    pointer = attempt.failed() ? pointer : nullptr;
    return event;
}

CLEF_INLINE void Mapped::unmap_and_wait(Attempt& attempt) noexcept {
    if (pointer) {
        let_callback_return();
        const Handle<cl_event> event = unmap(attempt, {.queue = queue.raw(), .is_async = true});
        call<c::WaitForEvents>(attempt, 1U, handles(&event));
    }
}

CLEF_INLINE void Mapped::unmap_and_wait() {
    Attempt attempt;
    unmap_and_wait(attempt);
    attempt.throw_if_failed();
}

/// A queue's sink for the two commands that return a pointer.
struct MappingSink : QueueSink {
    Mapped* mapped;

    template <class Command, class... Arguments>
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
    Handle<cl_event> submit(Attempt& attempt, Arguments... arguments) const noexcept {
        Handle<cl_event> event;
        void* const pointer = enqueue<Command>(attempt, event, queue, arguments...);
        mapped->pointer = attempt.failed() ? nullptr : pointer;
        return event;
    }
};

CLEF_INLINE Handle<cl_event> map_buffer(const QueueSink& sink, Mapped& mapped, const BufferBytes& part,
                                        MapFlags flags) {
    return submit_transfer<c::EnqueueMapBuffer>(MappingSink{sink, &mapped}, part.size > 0, part.buffer,
                                                blocking_flag(sink), to_c(flags), part.offset, part.size);
}

CLEF_INLINE Handle<cl_event> map_image(const QueueSink& sink, Mapped& mapped, const ImageBox& box, MapFlags flags,
                                       MappedRows& rows) {
    Handle<cl_event> receipt = submit_transfer<c::EnqueueMapImage>(
        MappingSink{sink, &mapped}, box.size_bytes() > 0, box.image, blocking_flag(sink), to_c(flags), box.origin,
        box.extent, &rows.row_pitch, &rows.slice_pitch);
    // Here, as in a region, the layers of a one-dimensional array are its rows.
    if (box.type == MemObjectType::image1d_array && rows.slice_pitch != 0) {
        rows.row_pitch = rows.slice_pitch;
    }
    return receipt;
}

CLEF_INLINE Handle<cl_event> map_svm(const QueueSink& sink, Mapped& mapped, void* memory, std::size_t size,
                                     MapFlags flags) {
    Handle<cl_event> receipt =
        submit_transfer<c::EnqueueSVMMap>(sink, size > 0, blocking_flag(sink), to_c(flags), memory, size);
    mapped.pointer = size > 0 ? memory : nullptr;
    return receipt;
}

} // namespace clef::detail
