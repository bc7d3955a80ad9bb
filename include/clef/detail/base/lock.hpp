#pragma once

#include <clef/detail/base/shared_library.hpp>

#include <atomic>

namespace clef::detail {

/// Holds a lock that threads seldom compete for. <mutex> would cost every user of <clef/clef.hpp> their compile time.
class Lock {
public:
    explicit Lock(std::atomic<bool>& is_held) noexcept : is_held_(is_held) {
        if (is_held_.exchange(true, std::memory_order_acquire)) [[unlikely]] {
            wait();
        }
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() { is_held_.store(false, std::memory_order_release); }

private:
    /// Spins for about as long as a call to a driver takes, and then sleeps.
    CLEF_COLD void wait() noexcept {
        for (unsigned tries = 0; is_held_.exchange(true); ++tries) {
            if (tries >= 2000) {
                sleep_briefly();
            }
        }
    }

    std::atomic<bool>& is_held_;
};

} // namespace clef::detail
