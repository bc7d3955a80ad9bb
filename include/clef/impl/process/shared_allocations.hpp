#pragma once

#include <clef/detail/process/instance.hpp>
#include <clef/detail/types/throw.hpp>

#include <mutex>
#include <new>
#include <unordered_map>
#include <utility>

namespace clef::detail {

struct CLEF_SHARED SharedAllocations {
    std::mutex mutex;
    SharedAllocation never_used;
    SharedAllocation* first_free = nullptr;
    std::unordered_map<const void*, SharedWatch> of_containers;
};

CLEF_COLD SharedWatch freed_memory() noexcept { return {&process_wide<SharedAllocations>().never_used, 1}; }

CLEF_COLD SharedWatch watch_allocation(void* memory, cl_command_queue queue) noexcept {
    auto& table = process_wide<SharedAllocations>();
    const std::scoped_lock lock{table.mutex};
    SharedAllocation* const allocation = table.first_free ? std::exchange(table.first_free, table.first_free->next_free)
                                                          : new (std::nothrow) SharedAllocation;
    if (!allocation) {
        return {};
    }
    allocation->memory = memory;
    allocation->queue = queue;
    allocation->checked_queue = queue;
    allocation->checked_context = nullptr;
    allocation->users = 1;
    return {allocation, allocation->generation.load()};
}

CLEF_COLD void* leave_allocation(SharedAllocation& allocation) noexcept {
    if (--allocation.users > 0) {
        return nullptr;
    }
    auto& table = process_wide<SharedAllocations>();
    const std::scoped_lock lock{table.mutex};
    allocation.next_free = std::exchange(table.first_free, &allocation);
    return std::exchange(allocation.memory, nullptr);
}

CLEF_COLD bool end_allocation(SharedWatch watch) noexcept {
    if (!watch.allocation) {
        return true;
    }
    ++watch.allocation->generation;
    return leave_allocation(*watch.allocation) != nullptr;
}

CLEF_COLD void list_container_memory(void* memory, cl_command_queue queue) noexcept {
    const SharedWatch watch = watch_allocation(memory, queue);
    auto& table = process_wide<SharedAllocations>();
    const std::scoped_lock lock{table.mutex};
    ignore_exceptions([&] { table.of_containers[memory] = watch; });
}

CLEF_COLD SharedWatch watch_container_memory(const void* memory) noexcept {
    auto& table = process_wide<SharedAllocations>();
    const std::scoped_lock lock{table.mutex};
    const auto found = table.of_containers.find(memory);
    return found == table.of_containers.end() ? SharedWatch{} : found->second;
}

CLEF_COLD SharedWatch unlist_container_memory(const void* memory) noexcept {
    const SharedWatch watch = watch_container_memory(memory);
    auto& table = process_wide<SharedAllocations>();
    const std::scoped_lock lock{table.mutex};
    table.of_containers.erase(memory);
    return watch;
}

} // namespace clef::detail
