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
    /// Whether the driver will report the end through a destructor callback.
    std::atomic<bool> has_callback{false};
};

/// The lifetimes of the watched objects that still exist. Each shared library has its own, as it has its own hook.
struct WatchedMemory {
    std::mutex mutex;
    std::unordered_map<cl_mem, std::shared_ptr<MemoryLifetime>> lifetimes;
};

} // namespace clef::detail
