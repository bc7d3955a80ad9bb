// Destroys a closure outside the driver's callback that has finished with it.
//
// A closure may own anything, and some destructors wait or queue a command, which deadlocks inside a callback. So the
// closure is destroyed on another thread. The callback waits for that thread, so that an ordinary closure is gone when
// it returns, but stops waiting once a destructor needs the driver to go on.
#pragma once

#include <clef/detail/base/threads.hpp>

#include <ctime>
#include <new>

namespace clef::detail {

class Disposal {
public:
    using Destroy = void (*)(void*) noexcept;

    /// Has another thread call `destroy(closure)`. If no thread can be started, this one does.
    static void run(Destroy destroy, void* closure) noexcept {
        auto* const disposal = new (std::nothrow) Disposal{destroy, closure};
        if (!disposal || !Errands::start<&work>(disposal)) {
            delete disposal;
            destroy(closure);
            return;
        }
        // The limit is for a destructor that blocks without saying so.
        const std::clock_t start = std::clock();
        while (disposal->owners_.load() == 2 && std::clock() - start < CLOCKS_PER_SEC / 10) {
            yield_thread();
        }
        disposal->leave();
    }

    /// A destructor calls this before it waits or queues a command. If a callback is waiting for it, that returns.
    static void let_callback_return() noexcept {
        if (Disposal* const disposal = current()) [[unlikely]] {
            current() = nullptr;
            disposal->leave();
        }
    }

private:
    Disposal(Destroy destroy, void* closure) noexcept : destroy_(destroy), closure_(closure) {}

    CLEF_SHARED static Disposal*& current() noexcept {
        static thread_local Disposal* disposal = nullptr;
        return disposal;
    }

    static void work(void* self) noexcept {
        current() = static_cast<Disposal*>(self);
        current()->destroy_(current()->closure_);
        let_callback_return();
    }

    CLEF_COLD void leave() noexcept {
        if (--owners_ == 0) {
            delete this;
        }
    }

    Destroy destroy_;
    void* closure_;
    /// The callback, and the thread until it lets the callback return.
    std::atomic<int> owners_{2};
};

} // namespace clef::detail
