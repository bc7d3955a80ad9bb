// The memory objects that are kernels' arguments.
#pragma once

#include <clef/detail/process/instance.hpp>

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace clef::detail {

/// Tells whether one memory object still exists. The kernels that have it as an argument share this.
struct MemoryLifetime {
    std::atomic<bool> has_ended{false};
    /// Whether the driver will report the end through a destructor callback. The table's mutex guards it.
    bool has_callback = false;
};

/// The lifetimes of the watched objects that still exist. Each shared library has its own, as it has its own hook.
struct WatchedMemory {
    std::mutex mutex;
    std::unordered_map<cl_mem, std::shared_ptr<MemoryLifetime>> lifetimes;
    /// Whether a driver has been given a callback of this shared library, which therefore stays loaded.
    std::atomic<bool> keeps_library_loaded{false};

    /// How many of those objects share a hash with `memory`. It needs no lock, so releasing any other object takes
    /// none.
    [[nodiscard]] std::atomic<unsigned>& count_for(cl_mem memory) noexcept {
        return counts[reinterpret_cast<std::uintptr_t>(memory) % std::size(counts)];
    }

    /// Their number is a prime, since handles are aligned.
    std::atomic<unsigned> counts[2039]{};
};

} // namespace clef::detail
