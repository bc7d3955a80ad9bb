#pragma once

#include <clef/detail/commands/progress.hpp>
#include <clef/impl/commands/gates.hpp>

namespace clef::detail {

CLEF_COLD void run_commands_in_front(const char* action, const QueueSink& sink) {
    Attempt attempt;
    if (is_in_order(attempt, sink.queue)) {
        return;
    }
    // A flush runs the commands, since such a driver also has Quirk::flush_blocks.
    flush_queue(attempt, sink.queue);
    QueueRecord* const record = QueueTable::find(sink.queue);
    bool is_held_up = sink.waits.empty() && record != nullptr && first_open_gate(*record) != nullptr;
    for (cl_event event : sink.waits) {
        flush_for_event(non_empty(action, event));
        is_held_up = is_held_up || is_pending(event);
    }
    if (is_held_up) {
        attempt.refuse(
            action, ErrorCode::invalid_operation, driver_name(sink.queue),
            " can't hold an out-of-order queue back behind a user event; give each command its events with async()");
    }
    attempt.throw_if_failed();
}

} // namespace clef::detail
