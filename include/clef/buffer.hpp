#pragma once

#include <clef/detail/arguments/argument.hpp>
#include <clef/detail/arguments/vector_alignment.hpp>
#include <clef/detail/commands/zeroing.hpp>
#include <clef/detail/memory/view.hpp>
#include <clef/detail/types/host_range.hpp>
#include <clef/memory.hpp>
#include <clef/slice.hpp>

#include <initializer_list>

namespace clef {

/// An array of T in a context's memory. Sizes and offsets count elements.
///
/// A buffer of no elements has no C handle, so it tests false and its getters throw. Like an empty vector, it has size
/// 0 and takes every command. A kernel gets a null pointer for it.
///
/// A constructor throws Error if the allocation fails, and names any limit that it broke.
template <class T>
class Buffer : public detail::Object<Buffer<T>, Memory, MemInfo> {
    using Base = detail::Object<Buffer, Memory, MemInfo>;
    using Count = detail::Count;
    static_assert((detail::check_element<T>(), true));

public:
    /// The type of the elements.
    using value_type = T;

    /// An empty buffer, to be assigned to later.
    Buffer() noexcept = default;

    Buffer(detail::Adopt tag, cl_mem raw) noexcept : Base(tag, raw) {}

    /// A buffer of `count` elements, all zero. It waits for that fill, but for none of the program's queues.
    Buffer(const Context& context, Count count, MemFlags flags = MemFlags::read_write)
        : Buffer(create_zeroed(context, flags, count)) {}

    /// A buffer of `count` elements with no defined value, which costs what it does in C.
    Buffer(const Context& context, Count count, Uninitialized /*tag*/, MemFlags flags = MemFlags::read_write)
        : Buffer(create(context, flags, count, nullptr)) {
        detail::tell_sanitizer(&detail::SanitizerHooks::add_uninitialized, this->raw(), sizeof(T));
    }

    /// A buffer with a copy of a contiguous range. On some drivers a large one is written to the device at once, and
    /// its flags() then lack MemFlags::copy_host_ptr.
    template <detail::HostRange Range>
    Buffer(const Context& context, const Range& range, MemFlags flags = MemFlags::read_write)
        : Buffer(create(context, flags | MemFlags::copy_host_ptr, std::size(range), std::data(range))) {
        detail::check_source<T, const Range>();
    }

    /// A buffer with a copy of a braced list.
    Buffer(const Context& context, std::initializer_list<T> values, MemFlags flags = MemFlags::read_write)
        : Buffer(context, List<T>(values.begin(), values.size()), flags) {}

    /// A buffer from a count or a range, with properties. They need OpenCL 3.0, unless there are none. Memory
    /// that they import keeps its contents.
    template <class Contents>
    Buffer(const Context& context, const Contents& contents, MemFlags flags, const MemProperties& properties)
        : Buffer(try_create(context, contents, flags, properties).value()) {}
    Buffer(const Context& context, Count count, Uninitialized tag, MemFlags flags, const MemProperties& properties)
        : Buffer(try_create(context, count, tag, flags, properties).value()) {}

    explicit Buffer(const Context&, ...) = delete; // Pass a count or a contiguous range (std::span), then any MemFlags.

    /// Makes a buffer as the constructors do, and returns a failure in place of throwing it.
    static Result<Buffer> try_create(const Context& context, detail::AnyCount count,
                                     MemFlags flags = MemFlags::read_write, const MemProperties& properties = {}) {
        detail::Attempt attempt;
        return attempt.result(Buffer{detail::Adopt{}, detail::create_zeroed_buffer(attempt, context.raw(), flags, count,
                                                                                   sizeof(T), properties.data())});
    }
    static Result<Buffer> try_create(const Context& context, detail::AnyCount count, Uninitialized /*tag*/,
                                     MemFlags flags = MemFlags::read_write, const MemProperties& properties = {}) {
        Result<Buffer> made = try_create_with(context, flags, count, nullptr, properties);
        if (made && !detail::may_import_memory(properties.data())) {
            detail::tell_sanitizer(&detail::SanitizerHooks::add_uninitialized, made->raw(), sizeof(T));
        }
        return made;
    }
    template <detail::HostRange Range>
    static Result<Buffer> try_create(const Context& context, const Range& range, MemFlags flags = MemFlags::read_write,
                                     const MemProperties& properties = {}) {
        detail::check_source<T, const Range>();
        return try_create_with(context, flags | MemFlags::copy_host_ptr, std::size(range), std::data(range),
                               properties);
    }

    /// Uses the range as the buffer's memory. It must outlive the buffer and its commands (see on_destroy), and the
    /// host may touch it only while it is mapped. It must be aligned for the type that a kernel reads it as.
    template <detail::HostRange Range>
    [[nodiscard]] static Buffer wrap(const Context& context, Range&& range, MemFlags flags = MemFlags::read_write) {
        detail::check_source<T, Range>();
        detail::check_wrapped<Range>();
        detail::check_buffers_if_misaligned(context.raw(), std::data(range));
        return create(context, flags | MemFlags::use_host_ptr, std::size(range), std::data(range));
    }

    /// A buffer that shares these elements, and that a kernel can take. With no flags, it has this buffer's. Throws
    /// Error unless its offset in bytes is a multiple of a device's mem_base_addr_align.
    [[nodiscard]] Buffer sub_buffer(Count offset, Count count, MemFlags flags = {}) const {
        const Slice<T> part = slice(offset, count);
        return {detail::Adopt{},
                detail::create_sub_buffer(this->raw(), flags, {part.offset_bytes(), part.size_bytes()})};
    }

    /// The same memory as elements of another type. Throws Error unless they fill it exactly.
    template <class Other>
    [[nodiscard]] Buffer<Other> reinterpret() const {
        const std::size_t bytes = size_bytes();
        if (bytes % sizeof(Other) != 0) {
            detail::fail("reinterpreting a buffer", ErrorCode::invalid_value, bytes,
                         " bytes are no whole number of elements of ", sizeof(Other));
        }
        return bytes > 0 ? Buffer<Other>::retain(this->raw()) : Buffer<Other>{detail::Adopt{}, detail::no_elements()};
    }

    /// The size in elements, and in bytes.
    [[nodiscard]] std::size_t size() const { return size_bytes() / sizeof(T); }
    [[nodiscard]] std::size_t size_bytes() const { return detail::size_in_bytes(detail::Access::raw(*this)); }

    /// A part of the buffer for one command: `queue.write(x.slice(10, 5), host)`. Throws Error if it runs past the end.
    [[nodiscard]] Slice<T> slice(Count offset, Count count) const& { return slice().slice(offset, count); }
    [[nodiscard]] Slice<T> slice(Count offset) const& { return slice().slice(offset); }
    [[nodiscard]] Slice<T> slice() const& { return {this->raw(), 0, size()}; }

    template <class... Counts>
    void slice(Counts...) const&& = delete; // The slice would outlive a temporary buffer.

private:
    static Buffer create(const Context& context, MemFlags flags, std::size_t count, const void* host) {
        detail::Attempt attempt;
        return {detail::Adopt{},
                attempt.value(detail::create_buffer(attempt, context.raw(), flags, count, sizeof(T), host))};
    }

    static Buffer create_zeroed(const Context& context, MemFlags flags, std::size_t count) {
        detail::Attempt attempt;
        return {detail::Adopt{},
                attempt.value(detail::create_zeroed_buffer(attempt, context.raw(), flags, count, sizeof(T)))};
    }

    static Result<Buffer> try_create_with(const Context& context, MemFlags flags, std::size_t count, const void* host,
                                          const MemProperties& properties) {
        detail::Attempt attempt;
        return attempt.result(Buffer{detail::Adopt{}, detail::create_buffer(attempt, context.raw(), flags, count,
                                                                            sizeof(T), host, properties.data())});
    }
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
