#pragma once

#include <clef/detail/memory/allocation.hpp>

namespace clef::detail {

/// Fails the attempt if an event of a wait list has failed, and its driver would overlook that.
CLEF_COLD void refuse_failed_events(Attempt& attempt, const char* action, List<cl_event> waits) noexcept {
    for (cl_event event : waits) {
        if (attempt.failed() || !has_quirk(Quirk::overlooks_failed_wait_list, event)) {
            return;
        }
        if (const cl_int ending = to_c(ask<EventInfo::command_execution_status>(attempt, event)); ending < 0) {
            attempt.refuse(action, ErrorCode::exec_status_error_for_events_in_wait_list);
            ignore_exceptions([&] {
                attempt.explain("an event that it waits for has already ended with ",
                                c_name(static_cast<ErrorCode>(ending)), " (", ending, ")");
            });
        }
    }
}

CLEF_INLINE void QueueSink::check_waits(Attempt& attempt, const char* action) const noexcept {
    refuse_empty(attempt, action, waits);
    // Asking every event would cost each command a call, so that starts only when Clef has seen a failure.
    if (has_seen_failed_event.load()) [[unlikely]] {
        refuse_failed_events(attempt, action, waits);
    }
}

/// Queues a command that does nothing, and waits for what any other would. A plain marker waits for more in an
/// out-of-order queue: with no wait list, for every earlier command, and on some drivers even with one.
CLEF_COLD Handle<cl_event> submit_empty_command(Attempt& attempt, QueueSink sink) noexcept {
    Handle<cl_event> ended;
    if (has(ask<CommandQueueInfo::properties>(attempt, sink.queue),
            CommandQueueProperties::out_of_order_exec_mode_enable)) {
        cl_context context = ask<CommandQueueInfo::context>(attempt, sink.queue);
        if (has_quirk(Quirk::marker_waits_for_all, sink.queue)) {
            const std::size_t size = 1;
            const char zero = 0;
            const Handle<cl_mem> spare{Adopt{}, create_buffer(attempt, context, {}, size, 1)};
            sink.is_reported = false;
            return sink.submit<c::EnqueueFillBuffer>(attempt, spare.raw(), &zero, size, 0U, size);
        }
        if (sink.waits.empty()) {
            ended = {Adopt{}, call<c::CreateUserEvent>(attempt, context)};
            call<c::SetUserEventStatus>(attempt, ended.raw(), to_c(CommandExecutionStatus::complete));
            sink.waits = ended;
        }
    }
    return sink.submit<c::EnqueueMarkerWithWaitList>(attempt);
}

CLEF_INLINE Handle<cl_event> QueueSink::skip(Attempt& attempt) const noexcept {
    if (!queue) {
        refuse_empty(attempt, "queueing a command", HandleKind::queue);
    }
    return is_async ? submit_empty_command(attempt, *this) : Handle<cl_event>{};
}

} // namespace clef::detail
