// Retains and releases C handles.
#pragma once

#include <clef/detail/driver/call.hpp>
#include <clef/detail/process/disposal.hpp>
#include <clef/detail/process/hooks.hpp>
#include <clef/detail/process/split_events.hpp>

#include <type_traits>

namespace clef::detail {

/// A handle that has a reference count. A platform has none.
template <class Raw>
concept Counted = requires { typename Counting<Raw>::Retain; };

/// Whether a device has a reference count. Only sub-devices do, and on OpenCL 1.1 there is no function to retain with.
CLEF_UNSHARED bool counts_references(cl_device_id device) noexcept;

/// Adds a reference to a handle, unless it is null. Returns the handle, or null if the attempt fails.
template <class Raw>
Raw add_reference(Attempt& attempt, Raw raw) noexcept {
    if constexpr (Counted<Raw>) {
        bool is_counted = raw && !attempt.failed();
        if constexpr (std::is_same_v<Raw, cl_device_id>) {
            is_counted = is_counted && counts_references(raw);
        }
        if (is_counted) {
            call<typename Counting<Raw>::Retain>(attempt, raw);
            if constexpr (std::is_same_v<Raw, cl_event>) {
                hold_split_event(attempt.failed() ? nullptr : raw);
            }
        }
    }
    return attempt.failed() ? nullptr : raw;
}

// Each drops a reference to a handle, unless it is null. A failure has nobody to go to, and is ignored.
inline void drop_reference(cl_platform_id /*uncounted*/) noexcept {}
void drop_reference(cl_device_id device) noexcept;
void drop_reference(cl_context context) noexcept;
void drop_reference(cl_command_queue queue) noexcept;
void drop_reference(cl_mem memory) noexcept;
void drop_reference(cl_sampler sampler) noexcept;
void drop_reference(cl_program program) noexcept;
void drop_reference(cl_kernel kernel) noexcept;
void drop_reference(cl_event event) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/driver/references.hpp>
#endif
