// A gate is a user event that a queue's commands wait for, directly or through another queue.
//
// The host may end it late, or never. So while a queue has an open gate, Clef waits on its own account only for the
// commands in front of the gate.
#pragma once

#include <clef/detail/handles/handle.hpp>
#include <clef/detail/process/hooks.hpp>
#include <clef/detail/process/queues.hpp>
#include <clef/detail/query/ask.hpp>

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

namespace clef::detail {

struct Gate {
    Handle<cl_event> user_event;
    /// A marker behind the commands that were queued before the first that waits for it.
    Handle<cl_event> commands_before;
    /// The events of the commands behind it, for Quirk::aborts_on_failure_without_event.
    std::vector<Handle<cl_event>> commands_behind{};
    /// These are for Quirk::mishandles_failure. The first is the queue's count of gated commands when it was added.
    std::size_t first_command = 0;
    /// How many of the commands since then its failure would reach, through just one event.
    std::size_t commands_reached = 0;
    /// Whether a command of this queue has had the user event itself in its wait list.
    bool is_direct = false;
};

/// Queues a marker behind every command now in the queue. It is no command of the user's, so it bypasses the sink.
CLEF_INLINE Handle<cl_event> queue_marker(Attempt& attempt, cl_command_queue queue) noexcept {
    Handle<cl_event> marker;
    if (offers<c::EnqueueMarkerWithWaitList>(attempt, queue)) {
        call<c::EnqueueMarkerWithWaitList>(attempt, queue, 0U, nullptr, &Access::raw(marker));
    } else {
        call<c::EnqueueMarker>(attempt, queue, &Access::raw(marker));
    }
    return marker;
}

CLEF_INLINE bool can_ask_status(cl_event event) noexcept {
    return !is_in_callback() || !has_quirk(Quirk::status_deadlocks_in_callback, event);
}

/// Whether an event has yet to end. It is assumed to, if it can't be asked.
CLEF_INLINE bool is_pending(cl_event event) noexcept {
    Attempt ignored;
    return !can_ask_status(event) ||
           ask<EventInfo::command_execution_status>(ignored, event) > CommandExecutionStatus::complete;
}

/// Whether the driver is wholly done with the commands in front of a gate. It holds their marker until then.
CLEF_COLD bool is_done_before(const Gate& gate) noexcept {
    Attempt ignored;
    return ask<EventInfo::reference_count>(ignored, gate.commands_before.raw()) <= 1;
}

/// Leaks the events behind a gate that has failed, if the commands in front of it still point to them.
CLEF_COLD void outlast_commands_before(Gate& gate) noexcept {
    Attempt ignored;
    if (!gate.commands_behind.empty() && !is_done_before(gate) &&
        ask<EventInfo::command_execution_status>(ignored, gate.user_event.raw()) < CommandExecutionStatus::complete) {
        for (Handle<cl_event>& event : gate.commands_behind) {
            Access::disown(event);
        }
    }
}

/// The queue's oldest gate that hasn't ended, or null. The gates before it are forgotten.
CLEF_COLD std::shared_ptr<Gate> first_open_gate(QueueRecord& record) noexcept {
    std::vector<std::shared_ptr<Gate>>& gates = record.facts.gates;
    while (true) {
        std::shared_ptr<Gate> gate;
        std::unique_lock lock{process_wide<QueueTable>().mutex};
        if (gates.empty()) {
            return nullptr;
        }
        gate = gates.front();
        lock.unlock();
        if (is_pending(gate->user_event.raw())) {
            return gate;
        }
        lock.lock();
        if (!gates.empty() && gates.front() == gate) {
            gates.erase(gates.begin());
            lock.unlock();
            outlast_commands_before(*gate);
        }
    }
}

/// Makes an open user event a gate of the queue, unless it is one. The next command is the first behind it.
CLEF_COLD void add_gate(Attempt& attempt, QueueRecord& record, cl_event user_event) {
    std::shared_ptr<Gate> gate;
    std::unique_lock lock{process_wide<QueueTable>().mutex};
    std::vector<std::shared_ptr<Gate>>& gates = record.facts.gates;
    if (std::any_of(gates.rbegin(), gates.rend(),
                    [&](const auto& had) { return had->user_event.raw() == user_event; })) {
        return;
    }
    lock.unlock();
    gate = std::make_shared<Gate>(
        Gate{{Adopt{}, add_reference(attempt, user_event)}, queue_marker(attempt, record.queue.load())});
    // Among commands that are flushed together, some drivers report the end of none before that of all.
    if (!has_quirk(Quirk::flush_blocks, user_event)) {
        call<c::Flush>(attempt, record.queue.load());
    }
    if (!attempt.failed()) {
        lock.lock();
        gate->first_command = record.facts.gated_commands;
        gates.push_back(gate);
        record.allowance = 0;
    }
}

/// Gives a queue the gates of another, one of whose commands it is about to wait for.
CLEF_COLD void inherit_gates(Attempt& attempt, QueueRecord& record, cl_command_queue other) {
    auto& table = process_wide<QueueTable>();
    std::vector<std::shared_ptr<Gate>> gates;
    {
        const std::scoped_lock lock{table.mutex};
        if (const QueueRecord* const source = QueueTable::find(other)) {
            gates = source->facts.gates;
        }
    }
    for (const auto& gate : gates) {
        if (is_pending(gate->user_event.raw())) {
            add_gate(attempt, record, gate->user_event.raw());
        }
    }
}

/// Waits for the commands in front of a gate.
CLEF_COLD void wait_up_to(const Gate& gate) noexcept {
    Attempt ignored;
    call<c::WaitForEvents>(ignored, 1U, handles(&gate.commands_before));
}

} // namespace clef::detail
