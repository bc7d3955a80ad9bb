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
class Buffer : public detail::FromRaw<Memory, Buffer<T>> {
    using Base = detail::FromRaw<Memory, Buffer<T>>;
    using Count = detail::Count;
    static_assert((detail::check_element<T>(), true));

public:
    using value_type = T;
    using Base::Base;

    /// The elements start out with no defined value.
    Buffer(const Context& context, Count count, MemFlags flags = MemFlags::read_write)
        : Base(detail::create_buffer(context.raw(), flags, count, sizeof(T), nullptr).value()) {}

    Buffer(const Context& context, Count count, MemFlags flags, const MemProperties& properties)
        : Buffer(try_create(context, count, flags, properties).value()) {}

    /// Copies the range.
    template <detail::HostRange Range>
    Buffer(const Context& context, const Range& range, MemFlags flags = MemFlags::read_write,
           const MemProperties& properties = {})
        : Buffer(try_create(context, range, flags, properties).value()) {}

    Buffer(const Context& context, std::initializer_list<T> values, MemFlags flags = MemFlags::read_write)
        : Buffer(try_create(context, values, flags).value()) {}

    static Result<Buffer> try_create(const Context& context, Count count, MemFlags flags = MemFlags::read_write,
                                     const MemProperties& properties = {}) {
        return detail::as<Buffer>(detail::create_buffer(context.raw(), flags, count, sizeof(T), nullptr, &properties));
    }

    template <detail::HostRange Range>
    static Result<Buffer> try_create(const Context& context, const Range& range, MemFlags flags = MemFlags::read_write,
                                     const MemProperties& properties = {}) {
        detail::check_source<T, const Range>();
        return detail::as<Buffer>(detail::create_buffer(context.raw(), flags | MemFlags::copy_host_ptr, std::size(range),
                                                        sizeof(T), std::data(range), &properties));
    }

    [[nodiscard]] std::size_t size() const { return this->size_bytes() / sizeof(T); }

    /// A part of the buffer for one command: `queue.write(x.slice(10, 5), host)`. Throws if it runs past the end.
    [[nodiscard]] Slice<T> slice(Count offset, Count count) const& { return slice().slice(offset, count); }
    [[nodiscard]] Slice<T> slice(Count offset) const& { return slice().slice(offset); }
    [[nodiscard]] Slice<T> slice() const& { return {this->raw(), 0, size()}; }

    /// A slice would outlive a temporary buffer.
    template <class... Counts>
    void slice(Counts...) const&& = delete;
};

template <detail::HostRange Range, class... Options>
Buffer(const Context&, const Range&, const Options&...) -> Buffer<std::remove_const_t<detail::HostElement<const Range>>>;

template <class T>
struct detail::Argument<Buffer<T>> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::memory, value_type_of<T>(), "Buffer"};
};

template <class T>
struct detail::Argument<Slice<T>> {
    static_assert(!std::is_same_v<T, T>, "a slice is not a kernel argument; pass a sub_buffer(), or an offset");
};

} // namespace clef
