#pragma once

#include <clef/queue.hpp>

#include <algorithm>

namespace clef {

/// A host array that the context's devices transfer at full speed, and truly in the background. It is a contiguous
/// range, so every transfer takes it. Pinning is slow and the memory can't be swapped out: keep a few, and reuse them.
template <class T>
class PinnedArray {
public:
    /// The type of the elements.
    using value_type = T;

    /// An array of `count` elements, all zero. Throws Error if there is no room.
    PinnedArray(const Context& context, detail::Count count) : PinnedArray(context, count, uninitialized) {
        std::fill_n(reinterpret_cast<std::byte*>(data()), size() * sizeof(T), std::byte{0});
    }

    /// The same with no defined contents.
    PinnedArray(const Context& context, detail::Count count, Uninitialized /*tag*/) : mapping_(pin(context, count)) {}

    /// An array with a copy of the range.
    template <detail::HostRange Range>
    PinnedArray(const Context& context, const Range& range) : PinnedArray(context, std::size(range), uninitialized) {
        detail::check_source<T, const Range>();
        std::copy_n(std::data(range), size(), data());
    }

    /// The number of elements, and whether there are none.
    [[nodiscard]] std::size_t size() const noexcept { return mapping_.size(); }
    [[nodiscard]] bool empty() const noexcept { return mapping_.empty(); }

    /// The elements, as in a std::vector.
    [[nodiscard]] T* data() noexcept { return mapping_.data(); }
    [[nodiscard]] T* begin() noexcept { return mapping_.begin(); }
    [[nodiscard]] T* end() noexcept { return mapping_.end(); }
    T& operator[](std::size_t index) noexcept { return mapping_[index]; }

    /// The elements of a const array.
    [[nodiscard]] const T* data() const noexcept { return mapping_.data(); }
    [[nodiscard]] const T* begin() const noexcept { return mapping_.begin(); }
    [[nodiscard]] const T* end() const noexcept { return mapping_.end(); }
    const T& operator[](std::size_t index) const noexcept { return mapping_[index]; }

private:
    /// OpenCL's way to pinned memory is to map a buffer that the driver allocated on the host. On a queue of its own,
    /// neither that nor the unmapping waits for the program's commands.
    static Mapping<T> pin(const Context& context, std::size_t count) {
        const Buffer<T> buffer{context, count == 0 ? 1 : count, uninitialized,
                               MemFlags::read_write | MemFlags::alloc_host_ptr};
        return Queue{context}.map(buffer.slice(0, count));
    }

    Mapping<T> mapping_;
};

template <detail::HostRange Range>
PinnedArray(const Context&, const Range&) -> PinnedArray<std::remove_const_t<detail::HostElement<const Range>>>;

} // namespace clef
