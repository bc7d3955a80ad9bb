#pragma once

#include <clef/detail/process/disposal.hpp>

namespace clef::detail {

CLEF_INLINE void finish_queue(Attempt& attempt, cl_command_queue queue) noexcept {
    call<c::Finish>(attempt, queue);
    if (attempt.failed() || !has_quirk(Quirk::waits_only_for_unflushed, queue)) {
        return;
    }
    // The marker comes second, so that it is flushed alone: among commands that are flushed together, such a driver
    // may report the last one's end before that of the others.
    const QueueSink sink{.queue = queue, .is_async = true, .is_reported = false};
    const Handle<cl_event> marker = sink.submit<c::EnqueueMarkerWithWaitList>(attempt);
    if (!attempt.failed()) {
        // Like clFinish, this doesn't report a command that has failed.
        Attempt ignored;
        call<c::WaitForEvents>(ignored, 1U, handles(&marker));
    }
}

CLEF_INLINE void prepare_to_block(const char* action, cl_command_queue queue) {
    if (is_in_callback()) {
        refuse_to_block(action);
    }
    Attempt attempt;
    if (queue && !is_in_order(attempt, queue)) {
        finish_queue(attempt, queue);
    }
    attempt.throw_if_failed();
}

/// Finishes the event's queue if it was the wait that failed, and not the command: the memory is then still in use.
CLEF_COLD void finish_if_running(cl_event event) noexcept {
    Attempt attempt;
    cl_command_queue queue = ask<EventInfo::command_queue>(attempt, event);
    const CommandExecutionStatus status = ask<EventInfo::command_execution_status>(attempt, event);
    if (attempt.failed() || status > CommandExecutionStatus::complete) {
        attempt.forget_failure();
        finish_queue(attempt, queue);
    }
}

CLEF_INLINE void outlast_transfer(cl_event event) noexcept {
    let_callback_return();
    Attempt attempt;
    call<c::WaitForEvents>(attempt, 1U, &event);
    if (attempt.failed()) [[unlikely]] {
        finish_if_running(event);
    }
}

} // namespace clef::detail
