#pragma once

#include <clef/clef.hpp>
#include <clef/ext/usm_allocator.hpp>

#include <utility>

namespace clef {

/// An array of T in unified shared memory (cl_intel_unified_shared_memory). A queue's fill, copy, read, write and
/// migrate take it, and so does a kernel. The host may touch the elements, unless their kind is `device`.
///
/// The destructor waits for the commands in the context's queues. If some are behind a user event, it returns at once,
/// and the memory is freed after them.
template <class T>
class Usm {
    static_assert((detail::check_element<T>(), true));
    using Heap = detail::Shared<detail::UsmHeap>;
    using Count = detail::Count;

public:
    /// The type of the elements.
    using value_type = T;

    /// Allocates `count` elements for the queue's device, all zero. Throws Error if the
    /// device lacks the extension or that kind of memory, or has no room.
    Usm(const Queue& queue, Count count, UsmKind kind, const MemPropertiesIntel& properties = {})
        : Usm(try_create(queue, count, kind, properties).value()) {}

    /// The same with no defined contents, which spares a fill.
    Usm(const Queue& queue, Count count, UsmKind kind, Uninitialized tag, const MemPropertiesIntel& properties = {})
        : Usm(try_create(queue, count, kind, tag, properties).value()) {}

    /// Allocates as the constructors do, and returns a failure in place of throwing it.
    static Result<Usm> try_create(const Queue& queue, detail::AnyCount count, UsmKind kind,
                                  const MemPropertiesIntel& properties = {}) {
        Result<Usm> made = try_create(queue, count, kind, uninitialized, properties);
        detail::Attempt attempt;
        if (made) {
            made->heap_->zero(attempt, made->data(), made->size_bytes());
        }
        return attempt.failed() ? attempt.error() : std::move(made);
    }
    static Result<Usm> try_create(const Queue& queue, detail::AnyCount count, UsmKind kind, Uninitialized /*tag*/,
                                  const MemPropertiesIntel& properties = {}) {
        const Result<Heap> heap = detail::UsmHeap::open(queue, kind, properties);
        const Result<T*> memory = heap ? (*heap)->template allocate<T>(count) : heap.error();
        detail::tell_sanitizer(&detail::SanitizerHooks::add_uninitialized, memory.value_or(nullptr), sizeof(T));
        return memory ? Result<Usm>{Usm{*heap, *memory, count, detail::watch_allocation(*memory, queue.raw())}}
                      : memory.error();
    }

    Usm(Usm&& other) noexcept
        : Usm(other.heap_, std::exchange(other.data_, nullptr), std::exchange(other.size_, 0),
              std::exchange(other.watch_, {})) {}
    Usm& operator=(Usm&& other) noexcept {
        Usm taken{std::move(other)};
        std::swap(heap_, taken.heap_);
        std::swap(data_, taken.data_);
        std::swap(size_, taken.size_);
        std::swap(watch_, taken.watch_);
        return *this;
    }
    ~Usm() {
        if (data_) {
            heap_->free(data_, watch_);
        }
    }

    /// Where the memory lives.
    [[nodiscard]] UsmKind kind() const noexcept { return heap_->kind; }
    /// What the driver knows of the allocation.
    [[nodiscard]] MemInfoIntelView info() const { return slice().info(); }

    /// The address of the elements, and their size in elements and in bytes.
    [[nodiscard]] T* data() const noexcept { return data_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t size_bytes() const noexcept { return slice().size_bytes(); }

    /// A part of the array, for a command or as a kernel argument. Throws if it runs past the end.
    [[nodiscard]] UsmSlice<T> slice(Count offset, Count count) const& { return slice().slice(offset, count); }
    [[nodiscard]] UsmSlice<T> slice(Count offset) const& { return slice().slice(offset); }
    [[nodiscard]] UsmSlice<T> slice() const& noexcept { return {*heap_, data_, size_, watch_}; }

    /// A slice would outlive a temporary allocation.
    template <class... Counts>
    void slice(Counts...) const&& = delete;

private:
    friend detail::Access;

    Usm(const Heap& heap, T* data, std::size_t size, detail::SharedWatch watch) noexcept
        : heap_(heap), data_(data), size_(size), watch_(watch) {}

    Heap heap_;
    T* data_;
    std::size_t size_;
    detail::SharedWatch watch_;
};

template <class T>
struct detail::Argument<Usm<T>> : Argument<UsmSlice<T>> {
    static constexpr bool is_copied = false;
};

} // namespace clef
