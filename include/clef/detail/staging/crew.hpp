#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace clef::detail {

/// Threads that sleep until they are all given one job. They are kept, since a thread's first driver call is slow.
class Crew {
public:
    /// A job is called with the number of the member that does it, and must not throw.
    using Job = std::function<void(std::size_t)>;

    /// A crew of `size` members, of which the caller of run() is one. It delegates so that the destructor runs if a
    /// thread fails to start.
    explicit Crew(std::size_t size) : Crew() {
        for (std::size_t member = 1; member < size; ++member) {
            threads_.emplace_back([this, member] { serve(member); });
        }
    }
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;
    ~Crew() {
        announce(nullptr);
        for (std::thread& thread : threads_) {
            thread.join();
        }
    }

    [[nodiscard]] std::size_t size() const noexcept { return threads_.size() + 1; }

    /// Has every member do the job, and returns once they have. Only one thread may call it at a time.
    void run(const Job& job) {
        announce(&job);
        job(0);
        std::unique_lock lock{mutex_};
        finished_.wait(lock, [this] { return working_ == 0; });
    }

private:
    Crew() = default;

    /// Hands the threads their next job. A null `job` tells them to exit.
    void announce(const Job* job) {
        {
            const std::lock_guard lock{mutex_};
            job_ = job;
            working_ = threads_.size();
            ++round_;
        }
        announced_.notify_all();
    }

    void serve(std::size_t member) {
        std::unique_lock lock{mutex_};
        for (std::size_t done = 0;; ++done) {
            announced_.wait(lock, [&] { return round_ != done; });
            const Job* const job = job_;
            if (!job) {
                return;
            }
            lock.unlock();
            (*job)(member);
            lock.lock();
            if (--working_ == 0) {
                finished_.notify_one();
            }
        }
    }

    std::mutex mutex_;
    std::condition_variable announced_;
    std::condition_variable finished_;
    const Job* job_ = nullptr;
    std::size_t round_ = 0;
    std::size_t working_ = 0;
    std::vector<std::thread> threads_;
};

} // namespace clef::detail
