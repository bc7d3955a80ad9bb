#pragma once

#include <clef/detail/process/disposal.hpp>

namespace clef::detail {

CLEF_INLINE void free_svm(cl_command_queue queue, void* memory) noexcept {
    let_callback_return();
    Attempt attempt;
    // The marker orders the free even in an out-of-order queue.
    const Handle<cl_event> marker =
        QueueSink{.queue = queue, .is_async = true, .is_reported = false}.submit<c::EnqueueMarkerWithWaitList>(attempt);
    const QueueSink after_marker{.queue = queue, .waits = marker, .is_reported = false};
    after_marker.submit<c::EnqueueSVMFree>(attempt, 1U, &memory, nullptr, nullptr);
    if (!attempt.failed()) {
        call<c::Flush>(attempt, queue);
        return;
    }
    // The free couldn't be queued, so this waits. If that fails too, a leak is the lesser harm.
    attempt.forget_failure();
    finish_queue(attempt, queue);
    call<c::SVMFree>(attempt, ask<CommandQueueInfo::context>(attempt, queue), memory);
}

} // namespace clef::detail
