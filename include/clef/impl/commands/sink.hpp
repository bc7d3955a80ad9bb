#pragma once

#include <clef/detail/memory/allocation.hpp>

namespace clef::detail {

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
