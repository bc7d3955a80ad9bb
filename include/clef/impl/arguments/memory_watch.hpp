#pragma once

#include <clef/detail/base/system.hpp>
#include <clef/detail/process/watched_memory.hpp>
#include <clef/detail/query/ask.hpp>

namespace clef::detail {

/// Starts to watch a live object, unless it is watched already.
CLEF_INLINE std::shared_ptr<const MemoryLifetime> watch_memory(cl_mem memory) {
    WatchedMemory& table = library_wide<WatchedMemory>();
    const std::scoped_lock lock{table.mutex};
    if (const auto found = table.lifetimes.find(memory); found != table.lifetimes.end()) {
        return found->second;
    }
    return table.lifetimes.emplace(memory, std::make_shared<MemoryLifetime>()).first->second;
}

/// Marks an object as ended, and stops watching its address. It has the type of a destructor callback.
CLEF_INLINE void CL_CALLBACK end_lifetime(cl_mem memory, void* /*user_data*/) noexcept {
    WatchedMemory& table = library_wide<WatchedMemory>();
    const std::scoped_lock lock{table.mutex};
    if (const auto found = table.lifetimes.find(memory); found != table.lifetimes.end()) {
        found->second->has_ended = true;
        table.lifetimes.erase(found);
    }
}

CLEF_INLINE void watch_release(cl_mem memory) noexcept {
    WatchedMemory& table = library_wide<WatchedMemory>();
    std::unique_lock lock{table.mutex};
    const auto found = table.lifetimes.find(memory);
    if (found == table.lifetimes.end() || found->second->has_callback) {
        return;
    }
    // The caller's reference keeps the object alive, and so its entry.
    MemoryLifetime& lifetime = *found->second;
    lock.unlock();
    Attempt attempt;
    if (ask<MemInfo::reference_count>(attempt, memory) == 1) {
        end_lifetime(memory, nullptr);
    } else if (has_quirk(Quirk::commands_hold_references, memory) && !lifetime.has_callback.exchange(true)) {
        // The object may outlive the shared library that holds the callback.
        keep_loaded(&before_memory_release);
        call<c::SetMemObjectDestructorCallback>(attempt, memory, &end_lifetime, nullptr);
        lifetime.has_callback = !attempt.failed();
    }
}

} // namespace clef::detail
