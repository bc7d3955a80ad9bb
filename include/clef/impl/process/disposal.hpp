#pragma once

#include <clef/detail/process/background_jobs.hpp>
#include <clef/detail/types/throw.hpp>

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>

namespace clef::detail {

/// What a callback waits on while its closure is destroyed.
struct WaitingCallback {
    std::mutex mutex;
    std::condition_variable changed;
    bool may_return = false;
};

/// The callback that waits for this thread, or null.
CLEF_SHARED inline WaitingCallback*& waiting_callback() noexcept {
    static thread_local WaitingCallback* callback = nullptr;
    return callback;
}

CLEF_INLINE void let_callback_return() noexcept {
    if (WaitingCallback* const callback = waiting_callback()) [[unlikely]] {
        waiting_callback() = nullptr;
        const std::scoped_lock lock{callback->mutex};
        callback->may_return = true;
        callback->changed.notify_one();
    }
}

CLEF_COLD void destroy_on_other_thread(Destroy destroy, void* closure) noexcept {
    std::shared_ptr<WaitingCallback> callback;
    bool has_started = false;
    ignore_exceptions([&] {
        callback = std::make_shared<WaitingCallback>();
        has_started = start_background_job([callback, destroy, closure] {
            waiting_callback() = callback.get();
            destroy(closure);
            let_callback_return();
        });
    });
    if (!has_started) {
        destroy(closure);
        return;
    }
    // The limit is for a destructor that blocks without saying so.
    std::unique_lock lock{callback->mutex};
    callback->changed.wait_for(lock, std::chrono::milliseconds{500}, [&callback] { return callback->may_return; });
}

} // namespace clef::detail
