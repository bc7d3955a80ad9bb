#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace clef::detail {

/// Threads that sleep until they are all given one job. They are kept, since a thread's first driver call is slow.
class WorkerThreads {
public:
    /// A job is called with the number of the thread that does it, and must not throw.
    using Job = std::function<void(std::size_t)>;

    /// Starts `size - 1` threads: the caller of run() is thread 0. It delegates so that the destructor runs if a
    /// thread fails to start.
    explicit WorkerThreads(std::size_t size) : WorkerThreads() {
        for (std::size_t number = 1; number < size; ++number) {
            threads_.emplace_back([this, number] { serve(number); });
        }
    }
    WorkerThreads(const WorkerThreads&) = delete;
    WorkerThreads& operator=(const WorkerThreads&) = delete;
    ~WorkerThreads() {
        announce(nullptr);
        for (std::thread& thread : threads_) {
            thread.join();
        }
    }

    [[nodiscard]] std::size_t size() const noexcept { return threads_.size() + 1; }

    /// Has every thread do the job, and returns once they have. Only one thread may call it at a time.
    void run(const Job& job) {
        announce(&job);
        job(0);
        std::unique_lock lock{mutex_};
        finished_.wait(lock, [this] { return working_ == 0; });
    }

private:
    WorkerThreads() = default;

    /// Hands the threads their next job. A null `job` tells them to exit.
    void announce(const Job* job) {
        {
            const std::scoped_lock lock{mutex_};
            job_ = job;
            working_ = threads_.size();
            ++round_;
        }
        announced_.notify_all();
    }

    void serve(std::size_t number) {
        std::unique_lock lock{mutex_};
        for (std::size_t done = 0;; ++done) {
            announced_.wait(lock, [&] { return round_ != done; });
            const Job* const job = job_;
            if (!job) {
                return;
            }
            lock.unlock();
            (*job)(number);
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
