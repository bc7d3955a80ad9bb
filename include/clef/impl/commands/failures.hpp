// The workaround for Quirk::mishandles_failure.
//
// On such a driver, exactly one event of a command's wait list must fail with a gate. With none the command runs, and
// with two the driver crashes. So a command that merely follows the gate in its queue is made to wait for it, and Clef
// counts the commands that a failure would reach properly. A gate that has any other behind it must not fail.
#pragma once

#include <clef/impl/commands/gates.hpp>

namespace clef::detail {

/// The events of a wait list that the driver heeds: those that are pending, and not of the command's own queue.
struct ForeignWaits {
    std::size_t count = 0;
    std::size_t user_events = 0;
    /// How many are of other queues that have a gate.
    std::size_t gated_commands = 0;
};

CLEF_COLD ForeignWaits foreign_waits(cl_command_queue queue, List<cl_event> waits) noexcept {
    ForeignWaits found;
    for (cl_event event : waits) {
        Attempt ignored;
        cl_command_queue source = ask<EventInfo::command_queue>(ignored, event);
        if (source == queue || !is_pending(event)) {
            continue;
        }
        ++found.count;
        QueueRecord* const record = source ? QueueTable::find(source) : nullptr;
        found.user_events += source ? 0U : 1U;
        found.gated_commands += record && first_open_gate(*record) ? 1U : 0U;
    }
    return found;
}

/// The user event that a command must wait for in place of its list, with a new reference, or null.
CLEF_COLD cl_event gate_to_wait_for(cl_command_queue queue, List<cl_event> waits) noexcept {
    const QueueRecord* const record = QueueTable::find(queue);
    if (record == nullptr || !record->is_in_order.load() || !has_quirk(Quirk::mishandles_failure, queue) ||
        foreign_waits(queue, waits).count > 0) {
        return nullptr;
    }
    std::shared_ptr<Gate> gate;
    std::unique_lock lock{process_wide<QueueTable>().mutex};
    // The queue may not really wait for a gate that it has from another, and must not be made to.
    if (!record->facts.gates.empty() && record->facts.gates.back()->is_direct) {
        gate = record->facts.gates.back();
    }
    lock.unlock();
    Attempt ignored;
    return gate && is_pending(gate->user_event.raw()) ? add_reference(ignored, gate->user_event.raw()) : nullptr;
}

/// A wait list that a gate has replaced. A callback may queue a command meanwhile, so each thread has a stack of them.
struct ReplacedWaits {
    List<cl_event> given;
    Handle<cl_event> gate;
    ReplacedWaits* outer;

    CLEF_SHARED static ReplacedWaits*& innermost() noexcept {
        static thread_local ReplacedWaits* replaced = nullptr;
        return replaced;
    }
};

/// Makes a command wait for the gate that it follows, if it otherwise wouldn't fail with that.
CLEF_COLD void replace_waits(Attempt& attempt, cl_command_queue queue, List<cl_event>& waits) noexcept {
    Handle<cl_event> gate{Adopt{}, gate_to_wait_for(queue, waits)};
    ReplacedWaits*& innermost = ReplacedWaits::innermost();
    if (!gate.raw()) {
        return;
    }
    if (auto* const replaced = new (std::nothrow) ReplacedWaits{waits, std::move(gate), innermost}) {
        innermost = replaced;
        waits = {handles(&innermost->gate), 1};
    } else {
        attempt.refuse("queueing a command", ErrorCode::out_of_host_memory, "listing its user events");
    }
}

CLEF_COLD void restore_waits(List<cl_event>& waits) noexcept {
    ReplacedWaits*& innermost = ReplacedWaits::innermost();
    if (innermost && waits.data() == handles(&innermost->gate)) {
        const std::unique_ptr<ReplacedWaits> ended{innermost};
        innermost = ended->outer;
        waits = ended->given;
    }
}

/// Counts a command that has been queued behind a gate, with this wait list.
CLEF_COLD void count_gated_command(QueueRecord& record, List<cl_event> waits) noexcept {
    const ForeignWaits foreign = foreign_waits(record.queue.load(), waits);
    const std::scoped_lock lock{process_wide<QueueTable>().mutex};
    const std::size_t number = record.facts.gated_commands++;
    const std::vector<std::shared_ptr<Gate>>& gates = record.facts.gates;
    if (gates.empty() || !record.is_in_order.load()) {
        return;
    }
    if (foreign.gated_commands > 0) {
        // Another queue's event stands for the gate that it has just brought along.
        if (foreign.gated_commands + foreign.user_events == 1 && gates.back()->first_command == number) {
            ++gates.back()->commands_reached;
        }
        return;
    }
    std::size_t left = foreign.user_events;
    for (auto gate = gates.rbegin(); gate != gates.rend() && left > 0; ++gate) {
        if (const auto times = std::count(waits.begin(), waits.end(), (*gate)->user_event.raw()); times > 0) {
            (*gate)->commands_reached += times == 1 ? 1U : 0U;
            (*gate)->is_direct = true;
            --left;
        }
    }
}

CLEF_COLD bool allow_failure(cl_event user_event) {
    auto& table = process_wide<QueueTable>();
    const std::scoped_lock lock{table.mutex};
    std::vector<QueueFacts*> queues;
    for (QueueRecord& record : table.records) {
        for (const std::shared_ptr<Gate>& gate : record.facts.gates) {
            if (gate->user_event.raw() != user_event) {
                continue;
            }
            if (gate->commands_reached != record.facts.gated_commands - gate->first_command) {
                return false;
            }
            queues.push_back(&record.facts);
        }
    }
    // A second failure would reach their commands twice, so each gets one that its other gates don't reach.
    for (QueueFacts* facts : queues) {
        ++facts->gated_commands;
    }
    return true;
}

} // namespace clef::detail
