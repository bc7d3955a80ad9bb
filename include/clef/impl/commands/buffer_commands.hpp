#pragma once

#include <clef/detail/callbacks/event_callback.hpp>
#include <clef/detail/memory/allocation.hpp>
#include <clef/detail/memory/view.hpp>
#include <clef/impl/commands/gates.hpp>
#include <clef/impl/commands/row_by_row.hpp>

#include <algorithm>
#include <cstring>
#include <vector>

namespace clef::detail {

CLEF_INLINE Handle<cl_event> write_buffer(const QueueSink& sink, const BufferBytes& part, const void* source) {
    return submit_transfer<c::EnqueueWriteBuffer>(sink, part.size > 0, part.buffer, blocking_flag(sink), part.offset,
                                                  part.size, source);
}

CLEF_INLINE Handle<cl_event> read_buffer(const QueueSink& sink, const BufferBytes& part, void* target) {
    return submit_transfer<c::EnqueueReadBuffer>(sink, part.size > 0, part.buffer, blocking_flag(sink), part.offset,
                                                 part.size, target);
}

/// Throws if a slice is no whole number of rows, and the driver can't follow that. The specification is unclear on it.
template <class Command>
inline void check_slice_pitch(cl_command_queue queue, const Placement& placed, std::size_t element_size) {
    if (placed.row_pitch == 0 || placed.slice_pitch % placed.row_pitch == 0) [[likely]] {
        return;
    }
    if (has_quirk(Quirk::misreads_slice_pitch, queue) ||
        (std::is_same_v<Command, c::EnqueueCopyBufferRect> && has_quirk(Quirk::copy_misreads_slice_pitch, queue))) {
        fail(Command::name, ErrorCode::invalid_value, "the slice_pitch of ", placed.slice_pitch / element_size,
             " is no multiple of the row_pitch of ", placed.row_pitch / element_size,
             "; transfer each slice on its own");
    }
}

CLEF_INLINE Placement place_in_buffer(const char* action, const BufferBytes& part, const Layout& layout,
                                      const BoxCopy& copy) {
    const std::size_t unit = copy.element_size;
    return place_rect(action, layout, copy.box, unit, part.size / unit, part.offset / unit);
}

template <class Command, class Host>
Handle<cl_event> transfer_rect(const QueueSink& sink, const BufferBytes& part, Host* host, std::size_t count,
                               const BoxCopy& copy) {
    const Layout& in_buffer = writes_to_device<Command> ? copy.in_target : copy.in_source;
    const Layout& in_range = writes_to_device<Command> ? copy.in_source : copy.in_target;
    const Extent& box = copy.box;
    const Placement on_device = place_in_buffer("placing a box in a buffer", part, in_buffer, copy);
    const Placement on_host = place_rect("placing a box in a host range", in_range, box, copy.element_size, count);
    check_slice_pitch<Command>(sink.queue, on_device, copy.element_size);
    check_slice_pitch<Command>(sink.queue, on_host, copy.element_size);
    const std::size_t region[] = {box.width * copy.element_size, box.height, box.depth};
    if (misplaces_rows(sink.queue, on_host, region)) [[unlikely]] {
        return transfer_row_by_row(
            sink, box.height, box.depth, [&](const QueueSink& row_sink, std::size_t y, std::size_t z) {
                const BufferBytes row{part.buffer, on_device.start_of_row(y, z), region[0]};
                if constexpr (writes_to_device<Command>) {
                    return write_buffer(row_sink, row, static_cast<const char*>(host) + on_host.start_of_row(y, z));
                } else {
                    return read_buffer(row_sink, row, static_cast<char*>(host) + on_host.start_of_row(y, z));
                }
            });
    }
    return submit_transfer<Command>(sink, !box.empty(), part.buffer, blocking_flag(sink), on_device.origin,
                                    on_host.origin, region, on_device.row_pitch, on_device.slice_pitch,
                                    on_host.row_pitch, on_host.slice_pitch, host);
}

CLEF_INLINE Handle<cl_event> write_buffer_rect(const QueueSink& sink, const BufferBytes& part, const void* source,
                                               std::size_t count, const BoxCopy& copy) {
    return transfer_rect<c::EnqueueWriteBufferRect>(sink, part, source, count, copy);
}

CLEF_INLINE Handle<cl_event> read_buffer_rect(const QueueSink& sink, const BufferBytes& part, void* target,
                                              std::size_t count, const BoxCopy& copy) {
    return transfer_rect<c::EnqueueReadBufferRect>(sink, part, target, count, copy);
}

/// The same box in the parent of a sub-buffer, or else in the buffer itself.
CLEF_INLINE PlacedBox in_parent(cl_mem buffer, Placement at) {
    const BufferBytes start = in_parent({buffer, at.start, 0});
    if (start.offset != at.start) {
        // A flat box may have no slice pitch.
        const std::size_t slice = at.slice_pitch != 0 ? start.offset / at.slice_pitch : 0;
        const std::size_t rest = start.offset - slice * at.slice_pitch;
        at = {{rest % at.row_pitch, rest / at.row_pitch, slice}, at.row_pitch, at.slice_pitch, start.offset};
    }
    return {start.buffer, at};
}

CLEF_INLINE RectCopy plan_rect_copy(cl_command_queue queue, const BufferBytes& from, const BufferBytes& to,
                                    const BoxCopy& copy) {
    const RectCopy rect{from.buffer,
                        to.buffer,
                        place_in_buffer("copying from a buffer", from, copy.in_source, copy),
                        place_in_buffer("copying to a buffer", to, copy.in_target, copy),
                        {copy.box.width * copy.element_size, copy.box.height, copy.box.depth}};
    check_slice_pitch<c::EnqueueCopyBufferRect>(queue, rect.from, copy.element_size);
    check_slice_pitch<c::EnqueueCopyBufferRect>(queue, rect.to, copy.element_size);
    if (copy.box.empty()) {
        return rect;
    }
    const PlacedBox source = in_parent(from.buffer, rect.from);
    const PlacedBox target = in_parent(to.buffer, rect.to);
    refuse_overlap(source, target, rect.region);
    if ((source.buffer != from.buffer || target.buffer != to.buffer) &&
        has_quirk(Quirk::copy_mishandles_sub_buffer, queue)) {
        return {source.buffer, target.buffer, source.at, target.at, {rect.region[0], rect.region[1], rect.region[2]}};
    }
    return rect;
}

/// The list less its buffers of no elements, which a driver doesn't know. Throws if an object is otherwise empty.
CLEF_COLD std::vector<cl_mem> objects_to_migrate(List<cl_mem> objects) {
    std::vector<cl_mem> kept;
    for (cl_mem object : objects) {
        if (object != no_elements()) {
            kept.push_back(non_empty(c::EnqueueMigrateMemObjects::name, object));
        }
    }
    return kept;
}

/// Whether a driver with Quirk::migration_crashes must be spared a migration. That is only a hint, so no result
/// changes.
CLEF_COLD bool is_risky_migration(const QueueSink& sink, MemMigrationFlags flags) noexcept {
    QueueRecord* const record = QueueTable::find(sink.queue);
    return has(flags, MemMigrationFlags::host) || !sink.waits.empty() ||
           (record != nullptr && first_open_gate(*record) != nullptr);
}

CLEF_INLINE Handle<cl_event> migrate_objects(const QueueSink& sink, List<cl_mem> objects, MemMigrationFlags flags) {
    std::vector<cl_mem> kept;
    for (cl_mem object : objects) {
        if (!object || object == no_elements()) [[unlikely]] {
            kept = objects_to_migrate(objects);
            objects = kept;
            break;
        }
    }
    using Command = c::EnqueueMigrateMemObjects;
    Attempt attempt;
    const bool is_left_out =
        sink.queue != nullptr && has_quirk(Quirk::migration_crashes, sink.queue) && is_risky_migration(sink, flags);
    if (is_left_out || has_quirk(Quirk::overlooks_other_context, sink.queue)) {
        check_contexts(attempt, inputs_of<Command>(sink, objects));
    }
    Handle<cl_event> receipt = objects.empty() || is_left_out
                                   ? sink.skip(attempt)
                                   : sink.submit<Command>(attempt, objects.count(), objects.data(), to_c(flags));
    if (attempt.failed()) {
        raise_command_failure(attempt, inputs_of<Command>(sink, objects));
    }
    return receipt;
}

CLEF_INLINE bool is_one_byte_repeated(const void* value, std::size_t size) noexcept {
    return std::memcmp(value, static_cast<const char*>(value) + 1, size - 1) == 0;
}

CLEF_INLINE Handle<cl_mem> repeat_in_new_buffer(const BufferBytes& part, const void* value, std::size_t value_size) {
    std::vector<char> bytes(part.size);
    for (std::size_t at = 0; at < part.size; at += value_size) {
        std::memcpy(&bytes[at], value, value_size);
    }
    Attempt attempt;
    cl_context context = ask<MemInfo::context>(attempt, part.buffer);
    return {Adopt{},
            attempt.value(create_buffer(attempt, context, MemFlags::copy_host_ptr, part.size, 1, bytes.data()))};
}

CLEF_INLINE void CL_CALLBACK release_kept_buffer(cl_event /*event*/, cl_int /*status*/, void* memory) noexcept {
    drop_reference(static_cast<cl_mem>(memory));
}

CLEF_COLD void keep_until_end(cl_event event, Handle<cl_mem> kept) {
    Attempt attempt;
    call_at_status(attempt, event, CommandExecutionStatus::complete, &release_kept_buffer, kept.raw());
    attempt.throw_if_failed();
    Access::disown(kept);
}

CLEF_COLD Handle<cl_event> fill_beyond_reach(const QueueSink& sink, const BufferBytes& part, const void* pattern,
                                             std::size_t pattern_size) {
    // A copy of this size keeps a GPU's memory busy for far longer than it takes to queue.
    constexpr std::size_t largest_source = std::size_t{64} << 20;
    const std::size_t step = (std::min)(part.size, largest_source);
    Attempt attempt;
    cl_context context = ask<MemInfo::context>(attempt, part.buffer);
    Handle<cl_mem> source{Adopt{},
                          attempt.value(create_buffer(attempt, context, MemFlags::read_write, step, 1, nullptr))};
    Handle<cl_event> last;
    last = submit<c::EnqueueFillBuffer>(following(sink, last), true, source.raw(), pattern, pattern_size, 0U, step);
    for (std::size_t done = 0; done < part.size; done += step) {
        last = submit<c::EnqueueCopyBuffer>(following(sink, last), true, source.raw(), part.buffer, 0U,
                                            part.offset + done, (std::min)(part.size - done, step));
    }
    if (!sink.waits.empty()) {
        keep_until_end(last.raw(), std::move(source));
    }
    return last;
}

} // namespace clef::detail
