#pragma once

#include <clef/detail/commands/svm_free.hpp>
#include <clef/detail/memory/svm_allocation.hpp>
#include <clef/queue.hpp>
#include <clef/svm_slice.hpp>

#include <type_traits>
#include <utility>

namespace clef {

/// Puts a standard container's elements in shared virtual memory; pass them to a kernel as `SvmSlice{container}`.
///
/// A container touches its elements whenever it likes, so the device must have fine-grained SVM; with coarse-grained,
/// use Svm<T>. As there, memory is freed after the commands in the context's queues.
template <class T>
class SvmAllocator {
public:
    /// What a standard container needs to know of its allocator.
    using value_type = T;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;

    /// An allocator for the queue's context. It adds svm_fine_grain_buffer to the flags.
    explicit SvmAllocator(Queue queue, SvmMemFlags flags = SvmMemFlags::read_write)
        : queue_(std::move(queue)), flags_(flags | SvmMemFlags::svm_fine_grain_buffer) {}

    // There is no move: a moved-from container must still be able to allocate.
    SvmAllocator(const SvmAllocator&) = default;
    SvmAllocator& operator=(const SvmAllocator&) = default;
    ~SvmAllocator() = default;

    /// The same allocator for another type of element.
    template <class Other>
    SvmAllocator(const SvmAllocator<Other>& other) : queue_(other.queue()), flags_(other.flags()) {}

    /// Allocates `count` elements. Throws Error if the device has no fine-grained SVM, or no room.
    [[nodiscard]] T* allocate(std::size_t count) const {
        detail::Attempt attempt;
        T* const memory =
            count == 0 ? nullptr : attempt.value(detail::allocate_svm<T>(attempt, queue_.raw(), flags_, count));
        if (memory) {
            detail::list_container_memory(memory, queue_.raw());
        }
        return memory;
    }

    /// Frees the elements after the commands in the context's queues, without waiting.
    void deallocate(T* memory, std::size_t /*count*/) const noexcept {
        if (memory) {
            detail::free_svm(queue_.raw(), memory, detail::unlist_container_memory(memory));
        }
    }

    /// The queue and the flags that it allocates with.
    [[nodiscard]] const Queue& queue() const noexcept { return queue_; }
    [[nodiscard]] SvmMemFlags flags() const noexcept { return flags_; }

    /// Allocators are equal if they have the same queue and flags.
    template <class Other>
    bool operator==(const SvmAllocator<Other>& other) const noexcept {
        return queue_ == other.queue() && flags_ == other.flags();
    }

private:
    Queue queue_;
    SvmMemFlags flags_;
};

} // namespace clef
