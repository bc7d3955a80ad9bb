#pragma once

#include <clef/detail/process/thread_end.hpp>

#include <atomic>

namespace clef::detail {

CLEF_INLINE bool counts_references(cl_device_id device) noexcept {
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

inline bool can_release(const void* handle) noexcept { return handle != nullptr && !ThreadEnd::is_past(); }

template <class Raw>
inline void release_quietly(Raw raw) noexcept {
    Attempt ignored;
    call<typename Counting<Raw>::Release>(ignored, raw);
}

CLEF_INLINE void drop_reference(cl_device_id device) noexcept {
    if (can_release(device) && counts_references(device)) {
        // Releasing a device needs a version check. If a query for that fails, the second try may spare a leak.
        Attempt first_try;
        call<c::ReleaseDevice>(first_try, device);
        if (first_try.failed() && std::string_view{first_try.action()} != c::ReleaseDevice::name) {
            release_quietly(device);
        }
    }
}

CLEF_INLINE void drop_reference(cl_context context) noexcept {
    if (can_release(context)) {
        release_quietly(context);
    }
}

CLEF_INLINE void drop_reference(cl_command_queue queue) noexcept {
    if (can_release(queue)) {
        // Releasing a queue flushes it.
        let_callback_return();
        release_quietly(queue);
    }
}

CLEF_INLINE void drop_reference(cl_mem memory) noexcept {
    if (can_release(memory)) {
        if (before_memory_release) {
            before_memory_release(memory);
        }
        release_quietly(memory);
    }
}

CLEF_INLINE void drop_reference(cl_sampler sampler) noexcept {
    if (can_release(sampler)) {
        release_quietly(sampler);
    }
}

CLEF_INLINE void drop_reference(cl_program program) noexcept {
    if (can_release(program)) {
        release_quietly(program);
    }
}

CLEF_INLINE void drop_reference(cl_kernel kernel) noexcept {
    if (can_release(kernel)) {
        release_quietly(kernel);
    }
}

CLEF_INLINE void drop_reference(cl_event event) noexcept {
    if (can_release(event)) {
        if (cl_event earlier_part = let_go_of_split_event(event)) [[unlikely]] {
            drop_reference(earlier_part);
        }
        release_quietly(event);
    }
}

} // namespace clef::detail
