// The commands on buffers, over handles and bytes. Each gives its sink's receipt, and throws if it fails. Those that a
// command buffer can record take any sink.
#pragma once

#include <clef/detail/commands/blocking.hpp>
#include <clef/detail/commands/long_fill.hpp>
#include <clef/detail/commands/overlap.hpp>
#include <clef/detail/memory/regions.hpp>
#include <clef/detail/types/placement.hpp>

#include <type_traits>

namespace clef::detail {

/// Transfers all of `part`. Unless the sink is async, it blocks.
Handle<cl_event> write_buffer(const QueueSink& sink, const BufferBytes& part, const void* source);
Handle<cl_event> read_buffer(const QueueSink& sink, const BufferBytes& part, void* target);

/// A box of elements, and where it lies in the memory that it comes from and in the memory that it goes to.
struct BoxCopy {
    Layout in_source;
    Layout in_target;
    Extent box;
    std::size_t element_size;
};

/// Transfers a box between `part` and a host range of `count` elements. Unless the sink is async, it blocks.
Handle<cl_event> write_buffer_rect(const QueueSink& sink, const BufferBytes& part, const void* source,
                                   std::size_t count, const BoxCopy& copy);
Handle<cl_event> read_buffer_rect(const QueueSink& sink, const BufferBytes& part, void* target, std::size_t count,
                                  const BoxCopy& copy);

Handle<cl_event> migrate_objects(const QueueSink& sink, List<cl_mem> objects, MemMigrationFlags flags);

/// Copies all of `from` to the start of `to`.
template <class Sink>
auto copy_buffer(const Sink& sink, const BufferBytes& from, const BufferBytes& to) {
    refuse_overlap(from, to);
    return submit<c::EnqueueCopyBuffer>(sink, from.size > 0, from.buffer, to.buffer, from.offset, to.offset, from.size);
}

/// The arguments of a rectangular copy between buffers.
struct RectCopy {
    cl_mem source;
    cl_mem target;
    Placement from;
    Placement to;
    std::size_t region[3];
};

/// Throws if the box reaches outside either part, or the two overlap.
RectCopy plan_rect_copy(cl_command_queue queue, const BufferBytes& from, const BufferBytes& to, const BoxCopy& copy);

template <class Sink>
auto copy_buffer_rect(const Sink& sink, const BufferBytes& from, const BufferBytes& to, const BoxCopy& copy) {
    const RectCopy rect = plan_rect_copy(sink.queue, from, to, copy);
    return submit<c::EnqueueCopyBufferRect>(sink, !copy.box.empty(), rect.source, rect.target, rect.from.origin,
                                            rect.to.origin, rect.region, rect.from.row_pitch, rect.from.slice_pitch,
                                            rect.to.row_pitch, rect.to.slice_pitch);
}

/// Whether all `size` bytes of a value are the same.
bool is_one_byte_repeated(const void* value, std::size_t size) noexcept;

/// How many of a value's bytes OpenCL can repeat to fill memory with it: all if their number is a power of two up to
/// 128, one if they are all alike, or else 0.
inline std::size_t pattern_size(const void* value, std::size_t size) noexcept {
    if (size <= 128 && (size & (size - 1)) == 0) {
        return size;
    }
    return is_one_byte_repeated(value, size) ? 1 : 0;
}

/// A new buffer in the context of `part`, as long as it, with the value in every element.
Handle<cl_mem> repeat_in_new_buffer(const BufferBytes& part, const void* value, std::size_t value_size);

/// Keeps a buffer until an event has completed or failed.
void keep_until_end(cl_event event, Handle<cl_mem> kept);

/// Fills a part of a buffer that ends beyond fill_reach, by copies from a smaller buffer. Gives the last copy's
/// receipt, and throws if any command fails.
Handle<cl_event> fill_beyond_reach(const QueueSink& sink, const BufferBytes& part, const void* pattern,
                                   std::size_t pattern_size);

/// Fills with a value that is no pattern, by copying from a new buffer.
template <class Sink>
auto fill_by_copying(const Sink& sink, const BufferBytes& part, const void* value, std::size_t value_size) {
    Handle<cl_mem> source = repeat_in_new_buffer(part, value, value_size);
    auto receipt = submit<c::EnqueueCopyBuffer>(sink, true, source.raw(), part.buffer, 0U, part.offset, part.size);
    if constexpr (std::is_base_of_v<QueueSink, Sink>) {
        // Nothing but events may be released while a command waits for a user event.
        if (!sink.waits.empty()) {
            keep_until_end(receipt.raw(), std::move(source));
        }
    }
    return receipt;
}

/// Sets each element of `part` to the value, whose size is the elements'.
template <class Sink>
inline auto fill_buffer(const Sink& sink, const BufferBytes& part, const void* value, std::size_t value_size) {
    const std::size_t pattern = pattern_size(value, value_size);
    if (pattern == 0 && part.size > 0) {
        return fill_by_copying(sink, part, value, value_size);
    }
    if constexpr (std::is_same_v<Sink, QueueSink>) {
        if (part.offset + part.size > fill_reach && has_quirk(Quirk::short_fill_reach, sink.queue) && part.size > 0)
            [[unlikely]] {
            return fill_beyond_reach(sink, part, value, pattern);
        }
    }
    return submit<c::EnqueueFillBuffer>(sink, part.size > 0, part.buffer, value, pattern, part.offset, part.size);
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/buffer_commands.hpp>
#endif
