// The members of Commands for buffers. queue.hpp includes them at its end.
#pragma once

#include <clef/detail/commands/buffer_commands.hpp>

namespace clef::detail {

/// The first `count` elements of a slice. Throws if it has fewer.
template <class T>
BufferBytes start_of(const char* action, Slice<T> part, std::size_t count) {
    check_within(action, part.offset(), count, part.offset() + part.size());
    return {part.raw_buffer(), part.offset_bytes(), count * sizeof(T)};
}

template <class Self, class Completion>
template <BufferPart Part, HostRange Range>
TransferResult<Completion> Commands<Self, Completion>::write(const Part& buffer, Range&& source) const {
    check_source<typename Part::value_type, Range>();
    check_lifetime<Range, blocks>();
    const BufferBytes part = start_of("writing a buffer", buffer.slice(), std::size(source));
    return to_completion<TransferResult<Completion>>(write_buffer(own_sink(), part, std::data(source)));
}

template <class Self, class Completion>
template <BufferPart Part, HostRange Range>
TransferResult<Completion> Commands<Self, Completion>::read(const Part& buffer, Range&& target) const {
    check_target<typename Part::value_type, Range>();
    const BufferBytes part = start_of("reading a buffer", buffer.slice(), std::size(target));
    return to_completion<TransferResult<Completion>>(read_buffer(own_sink(), part, std::data(target)));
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
    return to_completion<Completion>(fill_buffer(own_sink(), bytes_of(buffer.slice()), &value, sizeof value));
}

template <class Self, class Completion>
template <BufferPart Source, BufferPart Target>
Completion Commands<Self, Completion>::copy(const Source& source, const Target& target) const {
    static_assert(std::is_same_v<typename Source::value_type, typename Target::value_type>,
                  "both buffers must have the same element type");
    const auto from = source.slice();
    const auto to = target.slice();
    check_within("copying a buffer", 0, from.size(), to.size());
    return to_completion<Completion>(copy_buffer(own_sink(), bytes_of(from), bytes_of(to)));
}

template <class Self, class Completion>
template <BufferPart Part, HostRange Range>
TransferResult<Completion> Commands<Self, Completion>::write_rect(const Part& buffer, const Layout& in_buffer,
                                                                  Range&& source, const Layout& in_source,
                                                                  const Extent& box) const {
    using T = typename Part::value_type;
    check_source<T, Range>();
    check_lifetime<Range, blocks>();
    return to_completion<TransferResult<Completion>>(write_buffer_rect(own_sink(), bytes_of(buffer.slice()),
                                                                       std::data(source), std::size(source),
                                                                       {in_source, in_buffer, box, sizeof(T)}));
}

template <class Self, class Completion>
template <BufferPart Part, HostRange Range>
TransferResult<Completion> Commands<Self, Completion>::read_rect(const Part& buffer, const Layout& in_buffer,
                                                                 Range&& target, const Layout& in_target,
                                                                 const Extent& box) const {
    using T = typename Part::value_type;
    check_target<T, Range>();
    return to_completion<TransferResult<Completion>>(read_buffer_rect(own_sink(), bytes_of(buffer.slice()),
                                                                      std::data(target), std::size(target),
                                                                      {in_buffer, in_target, box, sizeof(T)}));
}

template <class Self, class Completion>
template <BufferPart Source, BufferPart Target>
Completion Commands<Self, Completion>::copy_rect(const Source& source, const Layout& in_source, const Target& target,
                                                 const Layout& in_target, const Extent& box) const {
    using T = typename Source::value_type;
    static_assert(std::is_same_v<T, typename Target::value_type>, "both buffers must have the same element type");
    const BufferBytes from = bytes_of(source.slice());
    return to_completion<Completion>(
        copy_buffer_rect(own_sink(), from, bytes_of(target.slice()), {in_source, in_target, box, sizeof(T)}));
}

template <class Self, class Completion>
Completion Commands<Self, Completion>::migrate(List<cl_mem> objects, MemMigrationFlags flags) const {
    return to_completion<Completion>(migrate_objects(own_sink(), objects, flags));
}

} // namespace clef::detail
