// Frees shared memory after the commands of several queues, without holding up the caller or any of those queues.
#pragma once

#include <clef/detail/base/system.hpp>
#include <clef/detail/callbacks/closure.hpp>
#include <clef/detail/callbacks/event_callback.hpp>
#include <clef/detail/commands/queue_handle.hpp>

#include <atomic>
#include <functional>
#include <utility>
#include <vector>

namespace clef::detail {

/// The context's queues on which Clef has queued commands.
CLEF_COLD std::vector<QueueVisit> used_queues_of(cl_context context) {
    return visit_queues([context](const QueueFacts& facts) { return facts.context == context; });
}

/// Calls `free` as it is destroyed, which happens when a marker on each of the queues has ended.
struct DeferredFree {
    explicit DeferredFree(std::function<void()> function) noexcept : free(std::move(function)) {}
    DeferredFree(const DeferredFree&) = delete;
    DeferredFree& operator=(const DeferredFree&) = delete;

    ~DeferredFree() {
        let_callback_return();
        // A marker that failed says nothing of the commands before it. If waiting fails too, a leak is the lesser harm.
        Attempt attempt;
        for (std::size_t i = 0; has_failure && i < queues.size(); ++i) {
            finish_queue(attempt, queues[i].raw());
        }
        if (!attempt.failed()) {
            free();
        }
    }

    static void CL_CALLBACK end_marker(cl_event /*marker*/, cl_int status, void* self) noexcept {
        auto* const deferred = static_cast<DeferredFree*>(self);
        if (status < 0) {
            deferred->has_failure = true;
        }
        if (--deferred->awaited == 0) {
            dispose_of(deferred);
        }
    }

    std::function<void()> free;
    std::vector<Handle<cl_command_queue>> queues;
    /// The markers that have yet to end, and the function that queues them.
    std::atomic<std::size_t> awaited{1};
    std::atomic<bool> has_failure{false};
};

/// Has another thread call `free` once every command now in the queues has ended.
CLEF_COLD void free_after(const std::vector<QueueVisit>& queues, std::function<void()> free) {
    std::vector<Handle<cl_command_queue>> kept;
    kept.reserve(queues.size());
    for (const QueueVisit& visit : queues) {
        kept.push_back(retained(visit->queue.load()));
    }
    // The callbacks may outlive the shared library.
    keep_loaded(reinterpret_cast<void*>(&DeferredFree::end_marker));
    auto* const deferred = new DeferredFree{std::move(free)};
    deferred->queues = std::move(kept);
    for (const Handle<cl_command_queue>& queue : deferred->queues) {
        Attempt attempt;
        ++deferred->awaited;
        const Handle<cl_event> marker = QueueSink{.queue = queue.raw(), .is_async = true, .is_reported = false}
                                            .submit<c::EnqueueMarkerWithWaitList>(attempt);
        flush_queue(attempt, queue.raw());
        call_at_status(attempt, marker.raw(), CommandExecutionStatus::complete, &DeferredFree::end_marker, deferred);
        if (attempt.failed()) {
            deferred->has_failure = true;
            --deferred->awaited;
        }
    }
    DeferredFree::end_marker(nullptr, 0, deferred);
}

} // namespace clef::detail
