#pragma once

#include <clef/detail/commands/image_commands.hpp>
#include <clef/detail/process/disposal.hpp>

namespace clef::detail {

CLEF_INLINE void Mapped::leave_shared(cl_command_queue on) noexcept {
    if (void* const unused = shared ? leave_allocation(*std::exchange(shared, nullptr)) : nullptr) {
        free_svm(on, unused);
    }
}

CLEF_INLINE Handle<cl_event> Mapped::unmap(Attempt& attempt, const QueueSink& sink) noexcept {
    if (!pointer) {
        return sink.skip(attempt);
    }
    if (sink.queue != queue.raw()) {
        check_contexts(attempt, {c::EnqueueUnmapMemObject::name, sink.queue, memory});
    }
    Handle<cl_event> event = memory.raw() ? sink.submit<c::EnqueueUnmapMemObject>(attempt, memory.raw(), pointer)
                                          : sink.submit<c::EnqueueSVMUnmap>(attempt, pointer);
    pointer = attempt.failed() ? pointer : nullptr;
    if (!pointer) {
        leave_shared(sink.queue);
    }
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
    MapFlags map_flags;

    template <class Command, class... Arguments>
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
    Handle<cl_event> submit(Attempt& attempt, Arguments... arguments) const noexcept {
        Handle<cl_event> event;
        void* const pointer = enqueue<Command>(attempt, event, queue, arguments...);
        mapped->pointer = attempt.failed() ? nullptr : pointer;
        return event;
    }
};

/// Throws if the flags both keep the contents and give them up.
CLEF_INLINE void check_map_flags(const char* action, MapFlags flags) {
    if (has(flags, MapFlags::write_invalidate_region) && flags != MapFlags::write_invalidate_region) [[unlikely]] {
        fail(action, ErrorCode::invalid_value,
             "write_invalidate_region gives up the contents, so it goes with no other flag");
    }
}

CLEF_INLINE Handle<cl_event> map_buffer(const QueueSink& sink, Mapped& mapped, const BufferBytes& part,
                                        MapFlags flags) {
    check_map_flags(c::EnqueueMapBuffer::name, flags);
    return submit_transfer<c::EnqueueMapBuffer>(MappingSink{sink, &mapped, flags}, part.size > 0, part.buffer,
                                                blocking_flag(sink), to_c(flags), part.offset, part.size);
}

/// Throws unless the rows of a box follow each other in its image, for a driver that takes them to.
CLEF_COLD void refuse_gaps(const ImageBox& box) {
    Attempt attempt;
    const bool has_whole_rows = box.extent[0] == ask<ImageInfo::width>(attempt, box.image);
    const bool has_whole_slices = box.extent[1] == ask<ImageInfo::height>(attempt, box.image);
    if (!has_whole_rows || (box.extent[2] > 1 && !has_whole_slices)) {
        attempt.refuse(c::EnqueueMapImage::name, ErrorCode::invalid_operation, driver_name(box.image),
                       " misplaces the rows of a mapped region that has gaps; map whole rows and slices, or use read() "
                       "and write()");
    }
    attempt.throw_if_failed();
}

CLEF_INLINE Handle<cl_event> map_image(const QueueSink& sink, Mapped& mapped, const ImageBox& box, MapFlags flags,
                                       MappedRows& rows) {
    using Command = c::EnqueueMapImage;
    check_map_flags(Command::name, flags);
    if (const std::optional<BufferBytes> part = in_place_of_image(Command::name, box, flags)) {
        mapped.memory = retained(part->buffer);
        rows.row_pitch = part->size;
        return map_buffer(sink, mapped, *part, flags);
    }
    const bool has_items = box.size_bytes() > 0;
    if (has_items && box.extent[1] * box.extent[2] > 1 && has_quirk(Quirk::ignores_host_pitches, sink.queue)) {
        refuse_gaps(box);
    }
    ImageBox asked = box;
    const bool rows_are_layers = box.type == MemObjectType::image1d_array;
    if (rows_are_layers && box.origin[1] > 0 && has_quirk(Quirk::map_ignores_layer, sink.queue)) {
        // The layers before the box are mapped too, and must keep their pixels.
        asked.extent[1] += std::exchange(asked.origin[1], 0);
        flags = flags == MapFlags::write_invalidate_region ? MapFlags::write : flags;
    }
    Handle<cl_event> receipt =
        submit_transfer<Command>(MappingSink{sink, &mapped, flags}, has_items, box.image, blocking_flag(sink),
                                 to_c(flags), asked.origin, asked.extent, &rows.row_pitch, &rows.slice_pitch);
    if (rows_are_layers && rows.slice_pitch != 0) {
        rows.row_pitch = rows.slice_pitch;
    }
    rows.start = (box.origin[1] - asked.origin[1]) * rows.row_pitch;
    return receipt;
}

CLEF_INLINE Handle<cl_event> map_svm(const QueueSink& sink, Mapped& mapped, void* memory, std::size_t size,
                                     SharedWatch watch, MapFlags flags) {
    check_map_flags(c::EnqueueSVMMap::name, flags);
    check_usable(watch, sink.queue);
    Handle<cl_event> receipt =
        submit_transfer<c::EnqueueSVMMap>(sink, size > 0, blocking_flag(sink), to_c(flags), memory, size);
    mapped.pointer = size > 0 ? memory : nullptr;
    if (mapped.pointer && watch.allocation) {
        mapped.shared = watch.allocation;
        ++mapped.shared->users;
    }
    return receipt;
}

} // namespace clef::detail
