// The commands on buffers.
#pragma once

#include <clef/detail/commands/blocking.hpp>
#include <clef/detail/types/placement.hpp>

#include <cstring>

namespace clef::detail {

/// Whether OpenCL can fill with any value of this type, whose size must be a power of two up to 128.
template <class T>
inline constexpr bool is_pattern = sizeof(T) <= 128 && (sizeof(T) & (sizeof(T) - 1)) == 0;

/// How many of a value's bytes OpenCL can repeat to fill memory with it: all, one if they are all alike, or else 0.
template <class T>
std::size_t pattern_size(const T& value) noexcept {
    if constexpr (is_pattern<T>) {
        return sizeof(T);
    } else {
        const auto* const bytes = reinterpret_cast<const char*>(&value);
        return std::memcmp(bytes, bytes + 1, sizeof(T) - 1) == 0 ? 1 : 0;
    }
}

/// A new buffer beside `part`, as long as it, with `value` in every element.
template <class T>
Buffer<T> repeated(Slice<T> part, const T& value) {
    Attempt attempt;
    char* const bytes = attempt.allocate<char>(part.size_bytes());
    for (std::size_t i = 0; i < part.size(); ++i) {
        std::memcpy(bytes + i * sizeof(T), &value, sizeof(T));
    }
    cl_context context = ask_lent<MemInfo::context>(attempt, part.raw_buffer());
    return {Adopt{},
            attempt.value(create_buffer(attempt, context, MemFlags::copy_host_ptr, part.size(), sizeof(T), bytes))};
}

/// The list less its buffers of no elements, which a driver doesn't know. Throws if an object is otherwise empty.
CLEF_NOINLINE inline List<cl_mem> objects_to_migrate(Attempt& attempt, List<cl_mem> objects) {
    refuse_empty(attempt, c::EnqueueMigrateMemObjects::name, objects);
    auto* const kept = attempt.allocate<cl_mem>(objects.size());
    std::size_t count = 0;
    for (cl_mem object : objects) {
        if (object != no_elements()) {
            kept[count++] = object;
        }
    }
    return attempt.value(List<cl_mem>(kept, count));
}

/// Writes or reads the start of a slice. The range gives the size.
template <class Command, class Range, bool Blocks, class Sink, class T>
CLEF_OLD_INLINE auto transfer(Sink sink, const char* action, Slice<T> part, Range& range) {
    check_lifetime<Range, Blocks>();
    const std::size_t count = std::size(range);
    check_within(action, part.offset(), count, part.offset() + part.size());
    return submit_transfer<Command>(sink, count > 0, part.raw_buffer(), cl_uint{Blocks}, part.offset_bytes(),
                                    count * sizeof(T), std::data(range));
}

/// Throws if a slice is no whole number of rows, and the driver can't follow that. The specification is unclear on it.
template <class Command>
void check_slice_pitch(cl_command_queue queue, const Placement& placed, std::size_t element_size) {
    if (placed.row_pitch == 0 || placed.slice_pitch % placed.row_pitch == 0) [[likely]] {
        return;
    }
    const KnownDriver driver = driver_of(queue);
    if (driver == KnownDriver::pocl || driver == KnownDriver::nvidia ||
        (driver == KnownDriver::rusticl && std::is_same_v<Command, c::EnqueueCopyBufferRect>)) {
        fail_printf(Command::name, ErrorCode::invalid_value,
                    "the slice_pitch of %zu is no multiple of the row_pitch of %zu; transfer each slice on its own",
                    placed.slice_pitch / element_size, placed.row_pitch / element_size);
    }
}

/// Writes or reads a box in a slice.
template <class Command, class Range, bool Blocks, class T>
auto transfer_rect(const QueueSink& sink, Slice<T> part, const Layout& in_buffer, Range& range, const Layout& in_range,
                   const Extent& box) {
    check_lifetime<Range, Blocks>();
    const Placement device =
        place_rect("placing a box in a buffer", in_buffer, box, sizeof(T), part.size(), part.offset());
    const Placement host = place_rect("placing a box in a host range", in_range, box, sizeof(T), std::size(range));
    check_slice_pitch<Command>(sink.queue, device, sizeof(T));
    check_slice_pitch<Command>(sink.queue, host, sizeof(T));
    const std::size_t region[] = {box.width * sizeof(T), box.height, box.depth};
    return submit_transfer<Command>(sink, !box.empty(), part.raw_buffer(), cl_uint{Blocks}, device.origin, host.origin,
                                    region, device.row_pitch, device.slice_pitch, host.row_pitch, host.slice_pitch,
                                    std::data(range));
}

/// Takes over a reference to a buffer, and drops it when an event has completed or failed. Throws Error if the driver
/// refuses that.
inline void keep_until_end(cl_event event, cl_mem kept) {
    struct Kept {
        static void CL_CALLBACK release(cl_event /*event*/, cl_int /*status*/, void* memory) noexcept {
            drop_reference(static_cast<cl_mem>(memory));
        }
    };
    Attempt attempt;
    call_at_status(attempt, event, CommandExecutionStatus::complete, &Kept::release, kept);
    if (attempt.failed()) {
        drop_reference(kept);
        attempt.raise();
    }
}

template <class Self, class Completion>
template <BufferPart Part, HostRange Range>
TransferResult<Completion> Commands<Self, Completion>::write(const Part& buffer, Range&& source) const {
    check_source<typename Part::value_type, Range>();
    return to_completion<TransferResult<Completion>>(
        transfer<c::EnqueueWriteBuffer, Range, blocks>(own_sink(), "writing a buffer", buffer.slice(), source));
}

template <class Self, class Completion>
template <BufferPart Part, HostRange Range>
TransferResult<Completion> Commands<Self, Completion>::read(const Part& buffer, Range&& target) const {
    check_target<typename Part::value_type, Range>();
    return to_completion<TransferResult<Completion>>(
        transfer<c::EnqueueReadBuffer, Range, blocks>(own_sink(), "reading a buffer", buffer.slice(), target));
}

template <class Self, class Completion>
template <BufferPart Part>
ReadResult<Completion, typename Part::value_type> Commands<Self, Completion>::read(const Part& buffer) const {
    const auto part = buffer.slice();
    return read_new<typename Part::value_type>(part, part.size());
}

template <class Self, class Completion>
template <BufferPart Part>
Completion Commands<Self, Completion>::fill(const Part& buffer, const typename Part::value_type& value) const {
    const auto part = buffer.slice();
    const std::size_t pattern = pattern_size(value);
    if constexpr (!is_pattern<typename Part::value_type>) {
        if (pattern == 0 && part.size() > 0) {
            auto source = repeated(part, value);
            if constexpr (std::is_same_v<Completion, Event>) {
                Event copied = copy(source, part);
                // Nothing but events may be released while a command waits for a user event.
                if (!own_sink().waits.empty()) {
                    keep_until_end(copied.raw(), Access::disown(source));
                }
                return copied;
            } else {
                return copy(source, part);
            }
        }
    }
    return to_completion<Completion>(submit<c::EnqueueFillBuffer>(
        own_sink(), part.size() > 0, part.raw_buffer(), &value, pattern, part.offset_bytes(), part.size_bytes()));
}

template <class Self, class Completion>
template <BufferPart Source, BufferPart Target>
Completion Commands<Self, Completion>::copy(const Source& source, const Target& target) const {
    static_assert(std::is_same_v<typename Source::value_type, typename Target::value_type>,
                  "both buffers must have the same element type");
    const auto from = source.slice();
    const auto to = target.slice();
    check_within("copying a buffer", 0, from.size(), to.size());
    return to_completion<Completion>(submit<c::EnqueueCopyBuffer>(own_sink(), from.size() > 0, from.raw_buffer(),
                                                                  to.raw_buffer(), from.offset_bytes(),
                                                                  to.offset_bytes(), from.size_bytes()));
}

template <class Self, class Completion>
template <BufferPart Part, HostRange Range>
TransferResult<Completion> Commands<Self, Completion>::write_rect(const Part& buffer, const Layout& in_buffer,
                                                                  Range&& source, const Layout& in_source,
                                                                  const Extent& box) const {
    check_source<typename Part::value_type, Range>();
    return to_completion<TransferResult<Completion>>(transfer_rect<c::EnqueueWriteBufferRect, Range, blocks>(
        own_sink(), buffer.slice(), in_buffer, source, in_source, box));
}

template <class Self, class Completion>
template <BufferPart Part, HostRange Range>
TransferResult<Completion> Commands<Self, Completion>::read_rect(const Part& buffer, const Layout& in_buffer,
                                                                 Range&& target, const Layout& in_target,
                                                                 const Extent& box) const {
    check_target<typename Part::value_type, Range>();
    return to_completion<TransferResult<Completion>>(transfer_rect<c::EnqueueReadBufferRect, Range, blocks>(
        own_sink(), buffer.slice(), in_buffer, target, in_target, box));
}

template <class Self, class Completion>
template <BufferPart Source, BufferPart Target>
Completion Commands<Self, Completion>::copy_rect(const Source& source, const Layout& in_source, const Target& target,
                                                 const Layout& in_target, const Extent& box) const {
    using T = typename Source::value_type;
    static_assert(std::is_same_v<T, typename Target::value_type>, "both buffers must have the same element type");
    const auto from = source.slice();
    const auto to = target.slice();
    const Placement a = place_rect("copying from a buffer", in_source, box, sizeof(T), from.size(), from.offset());
    const Placement b = place_rect("copying to a buffer", in_target, box, sizeof(T), to.size(), to.offset());
    check_slice_pitch<c::EnqueueCopyBufferRect>(own_sink().queue, a, sizeof(T));
    check_slice_pitch<c::EnqueueCopyBufferRect>(own_sink().queue, b, sizeof(T));
    const std::size_t region[] = {box.width * sizeof(T), box.height, box.depth};
    return to_completion<Completion>(
        submit<c::EnqueueCopyBufferRect>(own_sink(), !box.empty(), from.raw_buffer(), to.raw_buffer(), a.origin,
                                         b.origin, region, a.row_pitch, a.slice_pitch, b.row_pitch, b.slice_pitch));
}

template <class Self, class Completion>
Completion Commands<Self, Completion>::migrate(List<cl_mem> objects, MemMigrationFlags flags) const {
    Attempt attempt;
    for (cl_mem object : objects) {
        if (!object || object == no_elements()) [[unlikely]] {
            objects = objects_to_migrate(attempt, objects);
            break;
        }
    }
    return to_completion<Completion>(submit<c::EnqueueMigrateMemObjects>(own_sink(), !objects.empty(), objects.count(),
                                                                         objects.data(), to_c(flags)));
}

} // namespace clef::detail
