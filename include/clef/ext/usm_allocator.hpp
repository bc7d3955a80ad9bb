#pragma once

#include <clef/ext/usm_slice.hpp>

namespace clef {

/// Puts a standard container's elements in host or shared USM; pass them to a kernel as `UsmSlice{container}`.
///
/// Freeing waits for pending commands, as it does for Usm<T>.
template <class T>
class UsmAllocator {
public:
    /// What a standard container needs to know of its allocator.
    using value_type = T;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;

    /// An allocator for the queue's device. Throws Error unless the kind is `host` or `shared`.
    explicit UsmAllocator(const Queue& queue, UsmKind kind = UsmKind::shared, const MemPropertiesIntel& properties = {})
        : heap_(detail::UsmHeap::open(queue, kind, properties).value()) {
        if (kind != UsmKind::host && kind != UsmKind::shared) {
            detail::fail("clef::UsmAllocator", ErrorCode::invalid_value,
                         "a container touches its elements on the host, so the kind must be host or shared");
        }
    }

    /// The same allocator for another type of element.
    template <class Other>
    UsmAllocator(const UsmAllocator<Other>& other) noexcept : heap_(other.heap_) {}

    /// Allocates `count` elements. Throws Error if there is no room.
    [[nodiscard]] T* allocate(std::size_t count) const {
        T* const memory = count == 0 ? nullptr : heap_->allocate<T>(count).value();
        if (memory) {
            detail::list_container_memory(memory, heap_->queue.raw());
        }
        return memory;
    }

    /// Waits for pending commands, and frees the elements.
    void deallocate(T* memory, std::size_t /*count*/) const noexcept {
        if (memory) {
            heap_->free(memory, detail::unlist_container_memory(memory));
        }
    }

    /// The queue and the kind of memory that it allocates with.
    [[nodiscard]] const Queue& queue() const noexcept { return heap_->queue; }
    [[nodiscard]] UsmKind kind() const noexcept { return heap_->kind; }

    /// Allocators are equal if they have the same queue and kind.
    template <class Other>
    bool operator==(const UsmAllocator<Other>& other) const noexcept {
        return queue() == other.queue() && kind() == other.kind();
    }

private:
    template <class Other>
    friend class UsmAllocator;
    friend UsmSlice<T>;

    detail::Shared<detail::UsmHeap> heap_;
};

} // namespace clef
