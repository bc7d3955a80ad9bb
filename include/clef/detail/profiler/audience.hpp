// The recorders of all the profilers that exist, which hear of every queue and command of the process.
#pragma once

#include <clef/detail/profiler/recorder.hpp>

#include <memory>

namespace clef::detail::profiling {

class CLEF_SHARED Audience {
public:
    static void join(std::shared_ptr<Recorder> recorder) {
        // The queues of other shared libraries call into this one from now on.
        keep_loaded(reinterpret_cast<void*>(&add_command));
        const std::scoped_lock lock{mutex};
        recorders.push_back(std::move(recorder));
        current_observer.store(&observer);
    }

    static void leave(const std::shared_ptr<Recorder>& recorder) noexcept {
        const std::scoped_lock lock{mutex};
        std::erase(recorders, recorder);
        if (recorders.empty()) {
            current_observer.store(nullptr);
        }
    }

private:
    using Recorders = std::vector<std::shared_ptr<Recorder>>;

    /// A copy, which keeps the recorders alive even if another thread destroys their profilers.
    static Recorders present() {
        const std::scoped_lock lock{mutex};
        return recorders;
    }

    static void add_queue(cl_command_queue queue) noexcept {
        for (const auto& recorder : present()) {
            recorder->add_queue(queue);
        }
    }

    static void add_command(const QueuedCommand& command) noexcept {
        const Work work = work_of(command);
        for (const auto& recorder : present()) {
            recorder->add_command(command, work);
        }
    }

    static constexpr Observer observer{add_queue, add_command};
    static inline std::mutex mutex;
    static inline Recorders recorders;
};

} // namespace clef::detail::profiling
