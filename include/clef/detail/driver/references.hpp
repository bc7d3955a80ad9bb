// Retains and releases C handles.
#pragma once

#include <clef/detail/base/disposal.hpp>
#include <clef/detail/driver/call.hpp>
#include <clef/detail/driver/split_events.hpp>

#include <atomic>
#include <type_traits>

namespace clef::detail {

/// A handle that has a reference count. A platform has none.
template <class Raw>
concept Counted = requires { typename Counting<Raw>::Retain; };

/// Whether a device has a reference count. Only sub-devices do, and on OpenCL 1.1 there is no function to retain with.
CLEF_UNSHARED CLEF_NOINLINE inline bool counts_references(cl_device_id device) noexcept {
    // A root device lasts as long as the process, so the last one seen needn't be asked again.
    static std::atomic<cl_device_id> last_root{};
    if (last_root.load() == device) [[likely]] {
        return false;
    }
    Attempt attempt;
    if (read_handle(attempt, device_info, to_c(DeviceInfo::parent_device), device)) {
        return true;
    }
    if (attempt.failed()) {
        attempt.forget_failure();
        return offers<c::RetainDevice>(attempt, device);
    }
    last_root.store(device);
    return false;
}

CLEF_INLINE bool counts_references(const void* /*other*/) noexcept { return true; }

/// Adds a reference to a handle, unless it is null. Returns the handle, or null if the attempt fails.
template <class Raw>
CLEF_INLINE Raw add_reference(Attempt& attempt, Raw raw) noexcept {
    if constexpr (Counted<Raw>) {
        if (raw && !attempt.failed() && counts_references(raw)) {
            call<typename Counting<Raw>::Retain>(attempt, raw);
            if constexpr (std::is_same_v<Raw, cl_event>) {
                split_events.hold(attempt.failed() ? nullptr : raw);
            }
        }
    }
    return attempt.failed() ? nullptr : raw;
}

/// The function that is told before each release of a memory object, or null. memory_watch.hpp sets it.
CLEF_UNSHARED inline void (*before_memory_release)(cl_mem) noexcept = nullptr;

/// Drops a reference to a handle, unless it is null. A failure has nobody to go to, and is ignored.
template <class Raw>
CLEF_NOINLINE void drop_reference([[maybe_unused]] Raw raw) noexcept {
    if constexpr (Counted<Raw>) {
        if (!raw || ThreadEnd::is_past() || !counts_references(raw)) {
            return;
        }
        using Release = typename Counting<Raw>::Release;
        if constexpr (std::is_same_v<Raw, cl_command_queue>) {
            // Releasing a queue flushes it.
            Disposal::let_callback_return();
        }
        if constexpr (std::is_same_v<Raw, cl_event>) {
            if (cl_event earlier_part = split_events.let_go(raw)) [[unlikely]] {
                drop_reference(earlier_part);
            }
        }
        if constexpr (std::is_same_v<Raw, cl_mem>) {
            if (before_memory_release) {
                before_memory_release(raw);
            }
        }
        if constexpr (std::is_same_v<Raw, cl_device_id>) {
            // Releasing a device needs a version check. If a query for that fails, a second try may spare a leak.
            if (call_quietly<Release>(raw)) {
                return;
            }
        }
        call_quietly<Release>(raw);
    }
}

} // namespace clef::detail
