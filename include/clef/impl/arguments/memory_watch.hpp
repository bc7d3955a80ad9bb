#pragma once

#include <clef/detail/base/system.hpp>
#include <clef/detail/process/watched_memory.hpp>
#include <clef/detail/query/ask.hpp>

#include <utility>

namespace clef::detail {

/// Starts to watch a live object, unless it is watched already.
CLEF_INLINE std::shared_ptr<const MemoryLifetime> watch_memory(cl_mem memory) {
    auto& table = library_wide<WatchedMemory>();
    const std::scoped_lock lock{table.mutex};
    if (const auto found = table.lifetimes.find(memory); found != table.lifetimes.end()) {
        return found->second;
    }
    ++table.count_for(memory);
    return table.lifetimes.emplace(memory, std::make_shared<MemoryLifetime>()).first->second;
}

/// Marks an object as ended, and stops watching its address. It has the type of a destructor callback.
CLEF_INLINE void CL_CALLBACK end_lifetime(cl_mem memory, void* /*user_data*/) noexcept {
    auto& table = library_wide<WatchedMemory>();
    const std::scoped_lock lock{table.mutex};
    if (const auto found = table.lifetimes.find(memory); found != table.lifetimes.end()) {
        found->second->has_ended = true;
        table.lifetimes.erase(found);
        --table.count_for(memory);
    }
}

/// Has the driver report the end of an object, if it is watched and that has yet to be asked for.
CLEF_INLINE void ask_to_report_end(cl_mem memory) noexcept {
    auto& table = library_wide<WatchedMemory>();
    std::unique_lock lock{table.mutex};
    const auto found = table.lifetimes.find(memory);
    if (found != table.lifetimes.end() && !std::exchange(found->second->has_callback, true)) {
        lock.unlock();
        // The object may outlive the shared library that holds the callback.
        if (!table.keeps_library_loaded.exchange(true)) {
            keep_loaded(&table);
        }
        Attempt ignored;
        call<c::SetMemObjectDestructorCallback>(ignored, memory, &end_lifetime, nullptr);
    }
}

CLEF_INLINE void watch_release(cl_mem memory) noexcept {
    if (library_wide<WatchedMemory>().count_for(memory) == 0) {
        return;
    }
    Attempt attempt;
    if (ask<MemInfo::reference_count>(attempt, memory) == 1) {
        end_lifetime(memory, nullptr);
    } else if (has_quirk(Quirk::commands_hold_references, memory)) {
        ask_to_report_end(memory);
    }
}

} // namespace clef::detail
