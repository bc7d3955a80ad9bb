// The flags and functions that turn on work which most programs never need.
#pragma once

#include <clef/detail/base/config.hpp>

#include <atomic>

namespace clef::detail {

/// Whether a user event has been failed, or a wait has failed, on a driver that mishandles failed events.
CLEF_SHARED inline std::atomic<bool> has_seen_failed_event{false};

/// The function that is told before each release of a memory object. It is null unless kernels' arguments are watched.
CLEF_UNSHARED inline void (*before_memory_release)(cl_mem) noexcept = nullptr;

/// Whether host memory has been wrapped that is misaligned for some vector. Until then, no launch asks where a buffer
/// lies.
CLEF_SHARED inline std::atomic<bool> has_misaligned_buffers{false};

} // namespace clef::detail
