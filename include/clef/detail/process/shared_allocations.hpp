// Tells whether an allocation of shared memory, SVM or USM, still exists. Its address can't: the next may get the same.
#pragma once

#include <clef/detail/base/config.hpp>

#include <atomic>

namespace clef::detail {

/// Stands for one allocation after another. It is never freed, so a slice may point to it for good.
struct SharedAllocation {
    /// How many allocations have ended here.
    std::atomic<std::size_t> generation{0};
    /// The owner and each mapping. The memory is freed after the last.
    std::atomic<std::size_t> users{0};
    void* memory = nullptr;
    /// The queue that it was made for, which its owner keeps alive.
    cl_command_queue queue = nullptr;
    /// The last queue and the last kernel's context that were found to be of its context.
    std::atomic<cl_command_queue> checked_queue{nullptr};
    std::atomic<cl_context> checked_context{nullptr};
    SharedAllocation* next_free = nullptr;
};

/// Watches one allocation without keeping it. It watches nothing for memory that Clef didn't allocate.
struct SharedWatch {
    SharedAllocation* allocation = nullptr;
    std::size_t generation = 0;

    [[nodiscard]] bool is_freed() const noexcept {
        return allocation != nullptr && allocation->generation.load() != generation;
    }
};

/// A watch whose allocation has been freed.
SharedWatch freed_memory() noexcept;

/// Starts to watch a new allocation, whose one user is its owner.
SharedWatch watch_allocation(void* memory, cl_command_queue queue) noexcept;

/// Marks an allocation as freed by its owner. Returns whether no mapping uses it, so that it must be freed now.
bool end_allocation(SharedWatch watch) noexcept;

/// Counts one user fewer. After the last it returns the memory for the caller to free, and before that null.
void* leave_allocation(SharedAllocation& allocation) noexcept;

// An allocator knows its memory only by the address, so these three keep its watches.

void list_container_memory(void* memory, cl_command_queue queue) noexcept;
SharedWatch watch_container_memory(const void* memory) noexcept;
SharedWatch unlist_container_memory(const void* memory) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/process/shared_allocations.hpp>
#endif
