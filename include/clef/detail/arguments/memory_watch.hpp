// Tells whether a memory object that was set as a kernel's argument still exists, without keeping it alive.
//
// It ends when Clef releases its last reference. On some drivers a command holds one too, and only a destructor
// callback can tell when that goes. Other drivers get no callback: on NVIDIA it makes a release wait for the running
// kernel.
#pragma once

#include <clef/detail/driver/references.hpp>
#include <clef/detail/query/ask.hpp>

#include <atomic>
#include <new>

namespace clef::detail {

/// Stands for one memory object until that ends, and is then free for another. It is never deleted.
struct Lookout {
    std::atomic<cl_mem> memory;
    Lookout* next = nullptr;
    /// How many objects it has seen end.
    std::atomic<std::size_t> ends{};
    std::atomic<bool> has_callback{};

    static void CL_CALLBACK note_end(cl_mem /*memory*/, void* self) noexcept {
        auto& lookout = *static_cast<Lookout*>(self);
        ++lookout.ends;
        lookout.has_callback.store(false);
        lookout.memory.store(nullptr);
    }
};

/// Watches one memory object, or none.
struct MemoryWatch {
    const Lookout* lookout = nullptr;
    std::size_t ends = 0;

    [[nodiscard]] bool is_gone() const noexcept { return lookout != nullptr && lookout->ends.load() != ends; }
};

/// The lookouts, in a hash table that threads share without a lock.
class CLEF_UNSHARED Lookouts {
public:
    /// Watches a live object. If there is no memory for a lookout, it watches nothing.
    static MemoryWatch watch(cl_mem memory) noexcept {
        const Lookout* const found = find(memory);
        const Lookout* const lookout = found ? found : take(memory);
        return {lookout, lookout ? lookout->ends.load() : 0};
    }

    /// Is told of each reference that Clef is about to release.
    static void before_release(cl_mem memory) noexcept {
        Lookout* const lookout = find(memory);
        if (!lookout || lookout->has_callback.load()) {
            return;
        }
        Attempt attempt;
        if (ask_lent<MemInfo::reference_count>(attempt, memory) == 1) {
            Lookout::note_end(memory, lookout);
        } else if (counts_commands(driver_of(memory)) && !lookout->has_callback.exchange(true)) {
            // The object may outlive the shared library that holds the callback.
            [[maybe_unused]] static const bool stays_loaded = (keep_loaded(&chains), true);
            call<c::SetMemObjectDestructorCallback>(attempt, memory, &Lookout::note_end, lookout);
            lookout->has_callback.store(!attempt.failed());
        }
    }

private:
    static bool counts_commands(KnownDriver driver) noexcept {
        return driver == KnownDriver::pocl || driver == KnownDriver::rusticl || driver == KnownDriver::oclgrind;
    }

    static std::atomic<Lookout*>& chain_of(cl_mem memory) noexcept {
        return chains[reinterpret_cast<std::uintptr_t>(memory) % chain_count];
    }

    static Lookout* find(cl_mem memory) noexcept {
        Lookout* lookout = chain_of(memory).load();
        while (lookout && lookout->memory.load() != memory) {
            lookout = lookout->next;
        }
        return lookout;
    }

    /// A free lookout, or else a new one, now standing for `memory`.
    static Lookout* take(cl_mem memory) noexcept {
        std::atomic<Lookout*>& chain = chain_of(memory);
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

    /// A prime, since handles are aligned.
    static constexpr std::size_t chain_count = 2039;
    static inline std::atomic<Lookout*> chains[chain_count];
};

/// The function that watches each argument, or null if none need be.
///
/// Only a launch that passes no arguments can use a dead one, but by then it is too late to start watching. So the
/// presence of such a launch in a program sets this as the program starts, and other programs pay nothing.
CLEF_UNSHARED inline MemoryWatch (*argument_watcher)(cl_mem) noexcept = nullptr;

/// Naming it, in the template of such a launch, starts the watching.
template <class... NoArguments>
CLEF_UNSHARED inline const bool arguments_are_watched =
    (argument_watcher = Lookouts::watch, before_memory_release = Lookouts::before_release, true);

} // namespace clef::detail
