// Keeps static and thread-local objects from calling a driver that has ended before them.
//
// Every call to Oclgrind 21.10 uses a thread-local stack, which is destroyed before any static object. Releasing one of
// those would then corrupt the heap, so it is left to the end of the process.
#pragma once

#include <clef/detail/base/config.hpp>

namespace clef::detail {

struct CLEF_SHARED ThreadEnd {
    ThreadEnd() = default;

    /// Call it after the thread's first call to such a driver. The two then end in the right order.
    CLEF_COLD static void watch() noexcept { [[maybe_unused]] static thread_local const ThreadEnd end; }

    /// Whether this thread may no longer call the driver.
    CLEF_INLINE static bool& is_past() noexcept {
        static thread_local bool is_past = false;
        return is_past;
    }

    CLEF_COLD ~ThreadEnd() { is_past() = true; }
};

} // namespace clef::detail
