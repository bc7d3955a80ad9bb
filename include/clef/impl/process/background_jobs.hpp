#pragma once

#include <clef/detail/process/instance.hpp>
#include <clef/detail/types/throw.hpp>

#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <thread>

namespace clef::detail {

struct CLEF_UNSHARED BackgroundJobs {
    std::mutex mutex;
    std::condition_variable changed;
    int running = 0;
    bool is_exiting = false;
    bool is_awaited_at_exit = std::atexit(&await_all) == 0;

    static void await_all() noexcept {
        auto& jobs = library_wide<BackgroundJobs>();
        std::unique_lock lock{jobs.mutex};
        jobs.is_exiting = true;
        jobs.changed.notify_all();
        jobs.changed.wait_for(lock, std::chrono::seconds{1}, [&jobs] { return jobs.running == 0; });
    }
};

CLEF_COLD bool start_background_job(std::function<void()> job) noexcept {
    auto& jobs = library_wide<BackgroundJobs>();
    const std::scoped_lock lock{jobs.mutex};
    if (!jobs.is_awaited_at_exit || jobs.is_exiting) {
        return false;
    }
    return ignore_exceptions([&] {
        std::thread{[&jobs, own = std::move(job)]() mutable {
            own();
            own = nullptr;
            const std::scoped_lock end_lock{jobs.mutex};
            --jobs.running;
            jobs.changed.notify_all();
        }}.detach();
        ++jobs.running;
    });
}

CLEF_COLD bool pause_background_job(int milliseconds) noexcept {
    auto& jobs = library_wide<BackgroundJobs>();
    std::unique_lock lock{jobs.mutex};
    return !jobs.changed.wait_for(lock, std::chrono::milliseconds{milliseconds}, [&jobs] { return jobs.is_exiting; });
}

} // namespace clef::detail
