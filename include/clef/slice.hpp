#pragma once

#include <clef/detail/memory/regions.hpp>
#include <clef/detail/types/count.hpp>

namespace clef {

template <class T>
class Buffer;

/// Consecutive elements of a buffer, which commands take in place of the whole. Like a span, it owns nothing.
template <class T>
class Slice {
public:
    /// The type of the elements.
    using value_type = T;

    /// The whole buffer.
    Slice(const Buffer<T>& buffer) : Slice(buffer.slice()) {}

    Slice(const Buffer<T>&&) = delete; // The slice would outlive a temporary buffer.

    /// The C handle of the whole buffer.
    [[nodiscard]] cl_mem raw_buffer() const noexcept { return buffer_; }
    /// Where the slice starts in its buffer, and how long it is: in elements, and in bytes.
    [[nodiscard]] std::size_t offset() const noexcept { return offset_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t offset_bytes() const noexcept { return offset_ * sizeof(T); }
    [[nodiscard]] std::size_t size_bytes() const noexcept { return size_ * sizeof(T); }

    /// A part of this slice. Throws Error if it runs past the end.
    [[nodiscard]] Slice slice(detail::Count offset, detail::Count count) const {
        detail::check_within("taking a slice", offset, count, size_);
        return {buffer_, offset_ + std::size_t{offset}, count};
    }

    /// The elements from `offset` to the end.
    [[nodiscard]] Slice slice(detail::Count offset = std::size_t{0}) const {
        const std::size_t start = offset;
        return slice(start, start < size_ ? size_ - start : 0);
    }

private:
    friend Buffer<T>;

    Slice(cl_mem buffer, std::size_t offset, std::size_t size) noexcept
        : buffer_(buffer), offset_(offset), size_(size) {}

    cl_mem buffer_;
    std::size_t offset_;
    std::size_t size_;
};

namespace detail {

/// A Buffer<T> or a Slice<T>.
template <class Part>
concept BufferPart = std::is_same_v<decltype(std::declval<const Part&>().slice()), Slice<typename Part::value_type>>;

template <class T>
BufferBytes bytes_of(const Slice<T>& part) noexcept {
    return {part.raw_buffer(), part.offset_bytes(), part.size_bytes()};
}

} // namespace detail
} // namespace clef
