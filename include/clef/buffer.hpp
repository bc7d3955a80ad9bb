#pragma once

#include <clef/detail/allocation.hpp>
#include <clef/detail/host_range.hpp>
#include <clef/memory.hpp>
#include <clef/slice.hpp>

#include <initializer_list>
#include <utility>

namespace clef {

/// An array of T in a context's memory. Sizes and offsets count elements; a buffer has at least one.
template <class T>
class CLEF_EMPTY_BASES Buffer : public Memory, public detail::FromRaw<Buffer<T>, cl_mem> {
    using Count = detail::Count;
    using OwnWays = detail::FromRaw<Buffer, cl_mem>;
    static_assert((detail::check_element<T>(), true));

public:
    using value_type = T;
    using OwnWays::adopt, OwnWays::retain, OwnWays::try_retain;

    Buffer(detail::Adopt tag, cl_mem raw) noexcept : Memory(tag, raw) {}

    /// The elements start out with no defined value.
    Buffer(const Context& context, Count count, MemFlags flags = MemFlags::read_write)
        : Memory(detail::Adopt{}, detail::create_buffer(*detail::handles(&context), flags, count, sizeof(T), nullptr)) {
    }

    /// Copies the range.
    template <detail::HostRange Range>
    Buffer(const Context& context, const Range& range, MemFlags flags = MemFlags::read_write)
        : Memory(detail::Adopt{},
                 detail::create_filled_buffer(context.raw(), flags, std::size(range), sizeof(T), std::data(range))) {
        detail::check_source<T, const Range>();
    }

    Buffer(const Context& context, std::initializer_list<T> values, MemFlags flags = MemFlags::read_write)
        : Buffer(context, List<T>(values.begin(), values.size()), flags) {}

    /// From a count or a range, with properties. They need OpenCL 3.0, unless there are none.
    template <class Contents>
    Buffer(const Context& context, const Contents& contents, MemFlags flags, const MemProperties& properties)
        : Buffer(try_create(context, contents, flags, properties).value()) {}

    Buffer() = delete; // No object starts out empty. Hold one that comes later in a std::optional.
    explicit Buffer(const Context&, ...) = delete; // Pass a count or a contiguous range (std::span), then any MemFlags.

    static Result<Buffer> try_create(const Context& context, detail::AnyCount count,
                                     MemFlags flags = MemFlags::read_write, const MemProperties& properties = {}) {
        return detail::try_create_buffer<Buffer>(context.raw(), flags, count, nullptr, properties);
    }

    template <detail::HostRange Range>
    static Result<Buffer> try_create(const Context& context, const Range& range, MemFlags flags = MemFlags::read_write,
                                     const MemProperties& properties = {}) {
        detail::check_source<T, const Range>();
        return detail::try_create_buffer<Buffer>(context.raw(), flags | MemFlags::copy_host_ptr, std::size(range),
                                                 std::data(range), properties);
    }

    /// Uses the range as the buffer's memory. It must outlive the buffer and its commands (see on_destroy), and the
    /// host may touch it only while it is mapped.
    template <detail::HostRange Range>
    [[nodiscard]] static Buffer wrap(const Context& context, Range&& range, MemFlags flags = MemFlags::read_write) {
        detail::check_source<T, Range>();
        detail::check_wrapped<Range>();
        return {detail::Adopt{}, detail::create_buffer(context.raw(), flags | MemFlags::use_host_ptr, std::size(range),
                                                       sizeof(T), std::data(range))};
    }

    /// A buffer that shares these elements, and that a kernel can take. Its offset in bytes must be a multiple of a
    /// device's mem_base_addr_align. With no flags, it has this buffer's.
    [[nodiscard]] Buffer sub_buffer(Count offset, Count count, MemFlags flags = {}) const {
        const Slice<T> part = slice(offset, count);
        return {detail::Adopt{}, detail::create_sub_buffer(raw(), flags, {part.offset_bytes(), part.size_bytes()})};
    }

    /// The same memory as elements of another type, which must fill it exactly.
    template <class Other>
    [[nodiscard]] Buffer<Other> reinterpret() const {
        if (const std::size_t bytes = detail::size_in_bytes(raw()); bytes % sizeof(Other) != 0) {
            detail::fail("reinterpreting a buffer", ErrorCode::invalid_value,
                         "%zu bytes are no whole number of elements of %zu", bytes, sizeof(Other));
        }
        return Buffer<Other>::retain(raw());
    }

    [[nodiscard]] std::size_t size() const { return detail::size_in_bytes(raw()) / sizeof(T); }

    /// A part of the buffer for one command: `queue.write(x.slice(10, 5), host)`. Throws if it runs past the end.
    [[nodiscard]] Slice<T> slice(Count offset, Count count) const& { return slice().slice(offset, count); }
    [[nodiscard]] Slice<T> slice(Count offset) const& { return slice().slice(offset); }
    [[nodiscard]] Slice<T> slice() const& { return {raw(), 0, size()}; }

    /// A slice would outlive a temporary buffer.
    template <class... Counts>
    void slice(Counts...) const&& = delete;
};

template <detail::HostRange Range, class... Options>
Buffer(const Context&, const Range&, const Options&...)
    -> Buffer<std::remove_const_t<detail::HostElement<const Range>>>;

template <class T>
struct detail::Argument<Buffer<T>> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::memory, value_type_of<T>(), "Buffer"};
};

template <class T>
struct detail::Argument<Slice<T>> {
    static_assert(!std::is_same_v<T, T>, "a slice is not a kernel argument; pass a sub_buffer(), or an offset");
};

} // namespace clef
