// The flags and functions that turn on work which most programs never need.
#pragma once

#include <clef/detail/base/config.hpp>

#include <atomic>

namespace clef::detail {

/// Whether a user event has been failed, or a wait has failed, on a driver that mishandles failed events.
CLEF_SHARED inline std::atomic<bool> has_seen_failed_event{false};

/// The function that is told before each release of a memory object. It is null unless kernels' arguments are watched.
CLEF_UNSHARED inline void (*before_memory_release)(cl_mem) noexcept = nullptr;

/// Whether a buffer may lie where a kernel can't take it: on wrapped memory that is misaligned for some vector, or at
/// an offset that the driver ignores. Until then, no launch asks where a buffer lies.
CLEF_SHARED inline std::atomic<bool> checks_buffer_arguments{false};

/// A launch doesn't check the buffer that a parameter had last, but a new buffer may take over that one's C handle. So
/// this number grows with each buffer that a check may refuse, and each parameter then checks once more. It is never 0.
CLEF_SHARED inline std::atomic<std::size_t> buffer_generation{1};

inline void start_checking_buffer_arguments() noexcept {
    checks_buffer_arguments = true;
    ++buffer_generation;
}

/// The sum of the sizes of all memory that Clef has allocated for devices. It only grows, and may wrap round.
CLEF_SHARED inline std::atomic<std::size_t> allocated_bytes{0};

inline void count_allocation(std::size_t bytes) noexcept {
    allocated_bytes.fetch_add(bytes, std::memory_order_relaxed);
}

/// Whether this thread is in a user's callback or native kernel, where nothing may wait for the driver.
CLEF_SHARED inline bool& is_in_callback() noexcept {
    static thread_local bool is_inside = false;
    return is_inside;
}

} // namespace clef::detail
