// Tells whether a memory object that was set as a kernel's argument still exists, without keeping it alive.
#pragma once

#include <clef/detail/base/shared_library.hpp>
#include <clef/detail/driver/call.hpp>

#include <atomic>
#include <new>

namespace clef::detail {

/// Stands for one memory object until the driver destroys it, and is then free for another. It is never deleted.
struct Lookout {
    std::atomic<cl_mem> memory;
    Lookout* next = nullptr;
    /// How many objects it has seen destroyed.
    std::atomic<std::size_t> ends{};

    static void CL_CALLBACK note_end(cl_mem /*memory*/, void* self) noexcept {
        ++static_cast<Lookout*>(self)->ends;
        static_cast<Lookout*>(self)->memory.store(nullptr);
    }
};

/// Watches one memory object, or none.
struct MemoryWatch {
    const Lookout* lookout = nullptr;
    std::size_t ends = 0;

    [[nodiscard]] bool is_gone() const noexcept { return lookout && lookout->ends.load() != ends; }
};

/// A free lookout of the chain, or else a new one, now standing for `memory`. Null if there is no memory for one.
inline Lookout* take_lookout(std::atomic<Lookout*>& chain, cl_mem memory) noexcept {
    for (Lookout* lookout = chain.load(); lookout; lookout = lookout->next) {
        if (cl_mem none = nullptr; lookout->memory.compare_exchange_strong(none, memory)) {
            return lookout;
        }
    }
    auto* const added = new (std::nothrow) Lookout{memory};
    while (added && !chain.compare_exchange_weak(added->next, added)) {
    }
    return added;
}

/// Asks the driver to tell a lookout of the object's end. Without OpenCL 1.1, or if that fails, nothing is watched.
CLEF_UNSHARED CLEF_NOINLINE inline MemoryWatch start_watch(std::atomic<Lookout*>& chain, cl_mem memory) noexcept {
    // The object may outlive the shared library that holds the callback.
    [[maybe_unused]] static const bool stays_loaded = (keep_loaded(&chain), true);
    Lookout* const lookout = take_lookout(chain, memory);
    if (!lookout) {
        return {};
    }
    Attempt attempt;
    call<c::SetMemObjectDestructorCallback>(attempt, memory, &Lookout::note_end, lookout);
    if (attempt.failed()) {
        lookout->memory.store(nullptr);
        return {};
    }
    return {lookout, lookout->ends.load()};
}

/// Watches a live object. Only the first watch of each calls the driver.
CLEF_UNSHARED inline MemoryWatch watch(cl_mem memory) noexcept {
    constexpr std::size_t chain_count = 2039; // A prime, since handles are aligned.
    static std::atomic<Lookout*> chains[chain_count];
    std::atomic<Lookout*>& chain = chains[reinterpret_cast<std::uintptr_t>(memory) % chain_count];
    for (const Lookout* lookout = chain.load(); lookout; lookout = lookout->next) {
        if (lookout->memory.load() == memory) {
            return {lookout, lookout->ends.load()};
        }
    }
    return start_watch(chain, memory);
}

/// The function that watches each argument, or null if none need be.
///
/// Only a launch that passes no arguments can use a dead one, but by then it is too late to start watching. So the
/// presence of such a launch in a program sets this as the program starts, and other programs pay nothing.
CLEF_UNSHARED inline MemoryWatch (*argument_watcher)(cl_mem) noexcept = nullptr;

/// Naming it, in the template of such a launch, sets argument_watcher.
template <class... NoArguments>
CLEF_UNSHARED inline const bool arguments_are_watched = (argument_watcher = watch, true);

} // namespace clef::detail
