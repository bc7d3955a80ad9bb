#pragma once

#include <clef/detail/process/disposal.hpp>
#include <clef/impl/commands/deferred_free.hpp>

#include <vector>

namespace clef::detail {

/// Frees the memory by a command, after all that are now in the queue.
CLEF_COLD void free_svm_in_queue(cl_command_queue queue, void* memory) noexcept {
    Attempt attempt;
    // The marker orders the free even in an out-of-order queue.
    const Handle<cl_event> marker =
        QueueSink{.queue = queue, .is_async = true, .is_reported = false}.submit<c::EnqueueMarkerWithWaitList>(attempt);
    const QueueSink after_marker{.queue = queue, .waits = marker, .is_reported = false};
    after_marker.submit<c::EnqueueSVMFree>(attempt, 1U, &memory, nullptr, nullptr);
    if (!attempt.failed()) {
        flush_queue(attempt, queue);
        return;
    }
    // The free couldn't be queued, so this waits. If that fails too, a leak is the lesser harm.
    attempt.forget_failure();
    finish_queue(attempt, queue);
    call<c::SVMFree>(attempt, ask<CommandQueueInfo::context>(attempt, queue), memory);
}

CLEF_COLD void free_svm(cl_command_queue queue, void* memory) noexcept {
    let_callback_return();
    if (!shares_context(queue)) {
        free_svm_in_queue(queue, memory);
        return;
    }
    ignore_exceptions([&] {
        Attempt attempt;
        cl_context context = attempt.value(ask<CommandQueueInfo::context>(attempt, queue));
        free_after(used_queues_of(context), [kept = retained(context), memory] {
            Attempt ignored;
            call<c::SVMFree>(ignored, kept.raw(), memory);
        });
    });
}

CLEF_COLD void free_svm(cl_command_queue queue, void* memory, SharedWatch watch) noexcept {
    if (end_allocation(watch)) {
        free_svm(queue, memory);
    }
}

CLEF_COLD Handle<cl_event> submit_svm_free(const QueueSink& sink, void* memory, SharedWatch watch) {
    Attempt attempt;
    if (!memory || !sink.queue) {
        return attempt.value(sink.skip(attempt));
    }
    const bool is_mapped = watch.allocation != nullptr && watch.allocation->users > 1;
    if (!is_mapped && is_in_order(attempt, sink.queue) && !shares_context(sink.queue)) {
        Handle<cl_event> receipt =
            attempt.value(sink.submit<c::EnqueueSVMFree>(attempt, 1U, &memory, nullptr, nullptr));
        end_allocation(watch);
        return receipt;
    }
    Handle<cl_event> receipt = attempt.value(sink.submit<c::EnqueueMarkerWithWaitList>(attempt));
    free_svm(sink.queue, memory, watch);
    return receipt;
}

CLEF_INLINE void check_not_freed(SharedWatch watch) {
    if (watch.is_freed()) [[unlikely]] {
        fail("using shared memory", ErrorCode::invalid_value, "it has been freed; its owner must outlive each use");
    }
}

CLEF_COLD void check_context_of(SharedAllocation& allocation, cl_command_queue queue) {
    Attempt attempt;
    if (ask<CommandQueueInfo::context>(attempt, queue) != ask<CommandQueueInfo::context>(attempt, allocation.queue)) {
        attempt.refuse("using shared memory", ErrorCode::invalid_context,
                       "it belongs to another context than the queue");
    }
    attempt.throw_if_failed();
    allocation.checked_queue = queue;
}

CLEF_INLINE void check_usable(SharedWatch watch, cl_command_queue queue) {
    check_not_freed(watch);
    if (watch.allocation && watch.allocation->checked_queue.load() != queue) [[unlikely]] {
        check_context_of(*watch.allocation, queue);
    }
}

} // namespace clef::detail
