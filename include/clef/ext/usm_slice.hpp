#pragma once

#include <clef/detail/arguments/vector_alignment.hpp>
#include <clef/detail/ext/usm_heap.hpp>

namespace clef {

template <class T>
class Usm;
template <class T>
class UsmAllocator;

/// Consecutive elements of unified shared memory, for commands and as a kernel argument. It owns nothing, and
/// using it throws Error once its Usm or its container has freed the memory.
template <class T>
class UsmSlice {
public:
    /// The type of the elements.
    using value_type = T;

    /// The elements of a container that uses UsmAllocator.
    template <class Container>
        requires std::is_same_v<typename Container::allocator_type, UsmAllocator<T>>
    explicit UsmSlice(Container& container) noexcept
        : UsmSlice(*container.get_allocator().heap_, container.data(), container.size(),
                   detail::watch_container_memory(container.data())) {}

    /// The address of the elements, and their size in elements and in bytes.
    [[nodiscard]] T* data() const noexcept { return data_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t size_bytes() const noexcept { return size_ * sizeof(T); }

    /// A part of this slice. Throws Error if it runs past the end.
    [[nodiscard]] UsmSlice slice(detail::Count offset, detail::Count count) const {
        detail::check_within("taking a slice", offset, count, size_);
        return {*heap_, data_ + offset, count, watch_};
    }

    /// The elements from `offset` to the end.
    [[nodiscard]] UsmSlice slice(detail::Count offset = 0) const {
        return slice(offset, offset < size_ ? size_ - offset : 0);
    }

    /// What the driver knows of the allocation that holds these elements: type(), base_ptr(), size(), device().
    [[nodiscard]] MemInfoIntelView info() const {
        detail::check_not_freed(watch_);
        return MemInfoIntelView{heap_->table, heap_->context, data_};
    }

private:
    friend Usm<T>;
    friend detail::Access;
    friend detail::Argument<UsmSlice>;
    friend detail::Route<UsmSlice>;

    UsmSlice(const detail::UsmHeap& heap, T* data, std::size_t size, detail::SharedWatch watch) noexcept
        : heap_(&heap), data_(data), size_(size), watch_(watch) {}

    const detail::UsmHeap* heap_;
    T* data_;
    std::size_t size_;
    detail::SharedWatch watch_;
};

template <class Container>
UsmSlice(Container&) -> UsmSlice<typename Container::value_type>;

namespace detail {

template <class T>
struct Route<UsmSlice<T>> {
    template <class Sink>
    static UsmSink through(const Sink& sink, UsmSlice<T> memory) {
        static_assert(std::is_base_of_v<QueueSink, Sink>, "a command buffer takes USM only as a kernel's argument");
        check_usable(memory.watch_, sink.queue);
        return {sink, memory.heap_};
    }
};

template <class T>
struct Argument<UsmSlice<T>> {
    using Command = c::SetKernelArgMemPointerINTEL;
    static constexpr ArgumentType type{ArgumentType::Kind::memory, value_type_of<T>(), "Usm"};
    static constexpr bool is_copied = true;

    template <class Part>
    static void set(Attempt& attempt, cl_kernel kernel, cl_uint index, const Part& memory) {
        const UsmHeap& heap = *memory.slice().heap_;
        check_context(attempt, Command::name, kernel, heap.context);
        check_address(attempt, Command::name, kernel, index, reinterpret_cast<std::uintptr_t>(memory.data()));
        call<Command>(attempt, &heap.table, kernel, index, memory.data());
    }
};

} // namespace detail
} // namespace clef
