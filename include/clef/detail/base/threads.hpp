// The operating system's threads. <thread> and <mutex> would cost every user of <clef/clef.hpp> their compile time.
#pragma once

#include <clef/detail/base/shared_library.hpp>

#include <atomic>
#include <cstdint>
#include <cstdlib>

#ifdef _WIN32
#include <process.h>
#else
#include <pthread.h>
#include <sched.h>
#endif

namespace clef::detail {

#ifdef _WIN32

inline void yield_thread() noexcept { Sleep(0); }

template <void (*Job)(void*)>
CLEF_COLD bool start_thread(void* argument) noexcept {
    return _beginthread(Job, 0, argument) != UINTPTR_MAX;
}

#else

inline void yield_thread() noexcept { sched_yield(); }

template <void (*Job)(void*)>
CLEF_COLD bool start_thread(void* argument) noexcept {
    // It is looked up, because before glibc 2.34 naming it would make every program link with -pthread.
    const auto create = reinterpret_cast<decltype(&pthread_create)>(find_symbol(this_process(), "pthread_create"));
    pthread_attr_t attributes;
    if (!create || pthread_attr_init(&attributes) != 0) {
        return false;
    }
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    const auto run = [](void* given) -> void* {
        Job(given);
        return nullptr;
    };
    pthread_t thread{};
    const bool has_started = create(&thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

#endif

/// Short jobs, each on a thread of its own. The end of the process, or of the shared library, waits up to a second for
/// them, so that they don't call a driver that is being torn down.
class CLEF_UNSHARED Errands {
public:
    /// Gives whether a thread could be started for `Job(argument)`.
    template <void (*Job)(void*)>
    CLEF_COLD static bool start(void* argument) noexcept {
        static const bool is_awaited = std::atexit(&await_all) == 0;
        ++running_jobs;
        if (is_awaited && !is_exiting() && start_thread<&run<Job>>(argument)) {
            return true;
        }
        --running_jobs;
        return false;
    }

    /// Tells a job that repeats to stop.
    CLEF_INLINE static bool is_exiting() noexcept { return exit_has_begun.load(); }

private:
    template <void (*Job)(void*)>
    CLEF_COLD static void run(void* argument) noexcept {
        Job(argument);
        --running_jobs;
    }

    CLEF_COLD static void await_all() noexcept {
        exit_has_begun.store(true);
        for (int waited = 0; waited < 1000 && running_jobs.load() > 0; ++waited) {
            sleep_briefly();
        }
    }

    static inline std::atomic<int> running_jobs{0};
    static inline std::atomic<bool> exit_has_begun{false};
};

} // namespace clef::detail
