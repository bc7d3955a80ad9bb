#pragma once

#include <clef/buffer.hpp>
#include <clef/detail/commands/sink.hpp>

#include <vector>

namespace clef::detail {

/// Commands between a contiguous host range and the start of a Buffer<T> or Slice<T>. The range gives the size.
template <class Self>
class TransferCommands {
public:
    template <BufferPart Part, HostRange Range>
    auto write(const Part& buffer, Range&& source) const {
        check_source<typename Part::value_type, Range>();
        return transfer<c::EnqueueWriteBuffer, Range>("writing a buffer", buffer.slice(), source);
    }

    template <BufferPart Part, HostRange Range>
    auto read(const Part& buffer, Range&& target) const {
        check_target<typename Part::value_type, Range>();
        return transfer<c::EnqueueReadBuffer, Range>("reading a buffer", buffer.slice(), target);
    }

    template <BufferPart Part>
    [[nodiscard]] std::vector<typename Part::value_type> read(const Part& buffer) const {
        static_assert(is_blocking<decltype(sink_of<Self>(this))>,
                      "a read that doesn't block needs a range to read into");
        const auto part = buffer.slice();
        std::vector<typename Part::value_type> elements(part.size());
        read(part, elements);
        return elements;
    }

private:
    template <class Command, class Range, class T>
    auto transfer(const char* call, Slice<T> part, Range& range) const {
        const auto& sink = sink_of<Self>(this);
        constexpr bool blocking = is_blocking<decltype(sink)>;
        check_lifetime<Range, blocking>();
        const std::size_t count = std::size(range);
        check_within(call, part.offset(), count, part.offset() + part.size());
        return sink.guard(submit<Command>(sink, count, part.raw_buffer(), cl_uint{blocking}, part.offset_bytes(),
                                          count * sizeof(T), std::data(range)));
    }
};

} // namespace clef::detail
