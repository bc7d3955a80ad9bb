// Keeps static and thread-local objects from calling a driver that has ended before them: see
// Quirk::unusable_after_thread_end. Such objects aren't released, but left to the end of the process.
#pragma once

#include <clef/detail/base/config.hpp>

namespace clef::detail {

struct CLEF_SHARED ThreadEnd {
    ThreadEnd() = default;

    /// Call it after the thread's first call to such a driver. The two then end in the right order.
    static void watch() noexcept { [[maybe_unused]] static thread_local const ThreadEnd end; }

    /// Whether this thread may no longer call the driver.
    static bool& is_past() noexcept {
        static thread_local bool is_past = false;
        return is_past;
    }

    ~ThreadEnd() { is_past() = true; }
};

} // namespace clef::detail
