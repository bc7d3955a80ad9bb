#pragma once

#include <clef/buffer.hpp>
#include <clef/detail/commands/sink.hpp>

#include <cstring>
#include <type_traits>

namespace clef::detail {

/// The size of a pattern that OpenCL can fill with: a power of two up to 128.
constexpr bool is_pattern_size(std::size_t size) noexcept { return size <= 128 && (size & (size - 1)) == 0; }

/// Whether every byte is the same, so that one byte will do as the pattern.
inline bool is_uniform(const void* bytes, std::size_t size) noexcept {
    return std::memcmp(bytes, static_cast<const char*>(bytes) + 1, size - 1) == 0;
}

/// Commands on buffers that touch no host memory. Each takes a Buffer<T> or a Slice<T>.
template <class Self>
class BufferCommands {
public:
    /// An element whose size is no power of two up to 128 is staged through a temporary buffer, unless its bytes are
    /// all alike.
    template <BufferPart Part>
    auto fill(const Part& buffer, const typename Part::value_type& value) const {
        using T = typename Part::value_type;
        const auto& sink = sink_of<Self>(this);
        const Slice<T> part = buffer.slice();
        if constexpr (!is_pattern_size(sizeof(T))) {
            if (part.size() > 0 && !is_uniform(&value, sizeof(T))) {
                return copy(repeated(part, value), part);
            }
        }
        return sink.ticket(submit<c::EnqueueFillBuffer>(sink, part.size(), part.raw_buffer(), &value,
                                                        is_pattern_size(sizeof(T)) ? sizeof(T) : 1, part.offset_bytes(),
                                                        part.size_bytes()));
    }

    /// Copies all of `source` to the start of `target`.
    template <BufferPart Source, BufferPart Target>
    auto copy(const Source& source, const Target& target) const {
        static_assert(std::is_same_v<typename Source::value_type, typename Target::value_type>,
                      "both buffers must have the same element type");
        const auto from = source.slice();
        const auto to = target.slice();
        check_within("copying a buffer", 0, from.size(), to.size());
        const auto& sink = sink_of<Self>(this);
        return sink.ticket(submit<c::EnqueueCopyBuffer>(sink, from.size(), from.raw_buffer(), to.raw_buffer(),
                                                        from.offset_bytes(), to.offset_bytes(), from.size_bytes()));
    }

private:
    template <class T>
    static Buffer<T> repeated(Slice<T> part, const T& value) {
        Inquiry inquiry;
        char* const bytes = inquiry.allocate(part.size_bytes());
        for (std::size_t i = 0; i < part.size(); ++i) {
            std::memcpy(bytes + i * sizeof(T), &value, sizeof(T));
        }
        cl_context context = inquiry.get(about<MemInfo::context>, part.raw_buffer());
        inquiry.throw_if_failed();
        return {Adopt{}, create_buffer(context, MemFlags::copy_host_ptr, part.size(), sizeof(T), bytes)};
    }
};

} // namespace clef::detail
