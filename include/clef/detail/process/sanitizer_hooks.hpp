// How the core tells a Sanitizer what it can't learn from the C calls, without <clef/clef.hpp> having to include it.
//
// The sanitizer puts its own functions in the dispatch table, so a core command tests nothing for its sake.
#pragma once

#include <clef/error.hpp>

#include <atomic>

namespace clef::detail {

/// The status with which a C call fails if the sanitizer has a mistake to report. No driver uses it.
inline constexpr cl_int mistake_status = INT32_MIN + 1;

/// The size of the guard zone at either end of memory. It keeps every alignment that a device asks for.
inline constexpr std::size_t guard_bytes = std::size_t{16} << 10;

/// The functions of the sanitizer.
struct SanitizerHooks {
    /// Gives the address to call in place of a C function's own.
    void* (*intercept)(const char* function, void* address) noexcept;
    /// Each takes the mistake that a call has just failed for.
    Error (*take_mistake)();
    void (*throw_mistake)();
    /// New memory is `uninitialized`. `memory` is a cl_mem or the address of shared memory.
    void (*add_uninitialized)(const void* memory, std::size_t element_size) noexcept;
    /// A pool has lent a buffer. If that wraps host memory, `margin` bytes at either end of it are spare.
    void (*add_loan)(cl_mem lent, std::size_t margin) noexcept;
    /// The next launches of this thread are the `count` parts of one over these sizes. A count of 0 ends that.
    void (*set_parts)(cl_uint count, const std::size_t* global_sizes) noexcept;
    /// A function of an extension has queued a command.
    void (*add_extension_command)(cl_command_queue queue, const char* function) noexcept;
    /// The program has asked an event, and learnt that its command has ended.
    void (*add_seen_end)(cl_event event) noexcept;
};

/// It is null until a Sanitizer is made, and stays set after that, since guarded memory may outlive it.
CLEF_SHARED inline std::atomic<const SanitizerHooks*> sanitizer_hooks{nullptr};

/// Calls one of the hooks that return nothing, if there is a sanitizer.
template <class Hook, class... Arguments>
void tell_sanitizer(Hook SanitizerHooks::* hook, Arguments... arguments) {
    if (const SanitizerHooks* const hooks = sanitizer_hooks.load()) [[unlikely]] {
        (hooks->*hook)(arguments...);
    }
}

/// The address to call for a C function that was found at `address`.
inline void* intercepted(const char* function, void* address) noexcept {
    const SanitizerHooks* const hooks = sanitizer_hooks.load();
    return hooks && address ? hooks->intercept(function, address) : address;
}

} // namespace clef::detail
