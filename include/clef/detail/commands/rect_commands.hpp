#pragma once

#include <clef/buffer.hpp>
#include <clef/detail/commands/sink.hpp>
#include <clef/geometry.hpp>

namespace clef::detail {

/// Places a box in a Buffer<T> or Slice<T>, relative to the whole buffer.
template <class T>
ByteLayout place_box(const char* call, const Layout& layout, const Extent& box, Slice<T> part) {
    ByteLayout placed = place_box(call, layout, box, sizeof(T), part.size());
    if (part.offset() > 0 && !box.empty()) {
        const std::size_t start = placed.start + part.offset_bytes();
        placed.origin[0] = start % placed.slice_pitch % placed.row_pitch;
        placed.origin[1] = start % placed.slice_pitch / placed.row_pitch;
        placed.origin[2] = start / placed.slice_pitch;
    }
    return placed;
}

/// Copies a box of elements between buffers.
template <class Self>
class RectCommands {
public:
    template <BufferPart Source, BufferPart Target>
    auto copy_rect(const Source& source, const Layout& in_source, const Target& target, const Layout& in_target,
                   const Extent& box) const {
        using T = typename Source::value_type;
        static_assert(std::is_same_v<T, typename Target::value_type>, "both buffers must have the same element type");
        const auto from = source.slice();
        const auto to = target.slice();
        const ByteLayout a = place_box("copying from a buffer", in_source, box, from);
        const ByteLayout b = place_box("copying to a buffer", in_target, box, to);
        const std::size_t region[] = {box.width * sizeof(T), box.height, box.depth};
        const auto& sink = sink_of<Self>(this);
        return sink.ticket(submit<c::EnqueueCopyBufferRect>(sink, box.empty() ? 0 : 1, from.raw_buffer(),
                                                            to.raw_buffer(), a.origin, b.origin, region, a.row_pitch,
                                                            a.slice_pitch, b.row_pitch, b.slice_pitch));
    }
};

/// Moves a box of elements between a buffer and a host range.
template <class Self>
class RectTransferCommands {
public:
    template <BufferPart Part, HostRange Range>
    auto write_rect(const Part& buffer, const Layout& in_buffer, Range&& source, const Layout& in_source,
                    const Extent& box) const {
        check_source<typename Part::value_type, Range>();
        return transfer<c::EnqueueWriteBufferRect, Range>(buffer.slice(), in_buffer, source, in_source, box);
    }

    template <BufferPart Part, HostRange Range>
    auto read_rect(const Part& buffer, const Layout& in_buffer, Range&& target, const Layout& in_target,
                   const Extent& box) const {
        check_target<typename Part::value_type, Range>();
        return transfer<c::EnqueueReadBufferRect, Range>(buffer.slice(), in_buffer, target, in_target, box);
    }

private:
    template <class Command, class Range, class T>
    auto transfer(Slice<T> part, const Layout& in_buffer, Range& range, const Layout& in_range,
                  const Extent& box) const {
        const auto& sink = sink_of<Self>(this);
        check_lifetime<Range, is_blocking<decltype(sink)>>();
        const ByteLayout a = place_box("placing a box in a buffer", in_buffer, box, part);
        const ByteLayout b = place_box("placing a box in a host range", in_range, box, sizeof(T), std::size(range));
        const std::size_t region[] = {box.width * sizeof(T), box.height, box.depth};
        return sink.guard(submit<Command>(sink, box.empty() ? 0 : 1, part.raw_buffer(),
                                          cl_uint{is_blocking<decltype(sink)>}, a.origin, b.origin, region, a.row_pitch,
                                          a.slice_pitch, b.row_pitch, b.slice_pitch, std::data(range)));
    }
};

} // namespace clef::detail
