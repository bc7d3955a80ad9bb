#pragma once

#include <clef/impl/commands/failures.hpp>
#include <clef/impl/commands/gates.hpp>

#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

namespace clef::detail {

/// The work between two checkpoints: 4,096 commands, or 64 MiB of new memory, which those commands may be holding.
inline constexpr std::size_t work_per_checkpoint = 4096;
inline constexpr std::size_t bytes_per_work = std::size_t{16} << 10;

CLEF_INLINE std::size_t work_of_queue(std::size_t commands) noexcept {
    return commands + allocated_bytes.load(std::memory_order_relaxed) / bytes_per_work;
}

CLEF_INLINE void refuse_after_fork(Attempt& attempt, const char* action) noexcept {
    if (process_wide<QueueTable>().is_forked) {
        attempt.refuse(action, ErrorCode::invalid_operation,
                       "this process was forked from one that had a queue, and lacks the driver's threads; fork before "
                       "the first call to OpenCL");
    }
}

CLEF_COLD void refuse_to_block(const char* action) {
    fail(action, ErrorCode::invalid_operation,
         "a callback or a native kernel must not block, since it may hold up the driver; use async(), or another "
         "thread");
}

CLEF_COLD void check_wait_in_callback(List<cl_event> events) {
    for (cl_event event : events) {
        if (is_pending(event)) {
            refuse_to_block(c::WaitForEvents::name);
        }
    }
}

/// With Quirk::flush_starves_threads, makes a thread that does nothing but flush one queue leave the others a turn.
CLEF_INLINE void flush_fairly(Attempt& attempt, cl_command_queue queue) noexcept {
    using Clock = std::chrono::steady_clock;
    static thread_local std::pair<cl_command_queue, Clock::time_point> last_flush;
    // No command can have been queued in so short a time.
    if (last_flush.first == queue && Clock::now() - last_flush.second < std::chrono::microseconds{1}) {
        std::this_thread::sleep_for(std::chrono::microseconds{50});
    }
    call<c::Flush>(attempt, queue);
    last_flush = {queue, Clock::now()};
}

/// With Quirk::flush_blocks, runs only the commands in front of an open gate. Returns false if the queue has none.
CLEF_COLD bool flush_up_to_gate(cl_command_queue queue) noexcept {
    auto& table = process_wide<QueueTable>();
    QueueRecord* const record = QueueTable::find(queue);
    const std::shared_ptr<Gate> gate = record ? first_open_gate(*record) : nullptr;
    if (gate) {
        wait_up_to(*gate);
        const std::scoped_lock lock{table.mutex};
        record->facts.owes_flush = true;
    }
    return gate != nullptr;
}

CLEF_INLINE void flush_queue(Attempt& attempt, cl_command_queue queue) noexcept {
    if (queue && has_quirk(Quirk::flush_starves_threads, queue)) {
        flush_fairly(attempt, queue);
    } else if (!queue || !has_quirk(Quirk::flush_blocks, queue) || !flush_up_to_gate(queue)) {
        call<c::Flush>(attempt, queue);
    }
}

CLEF_INLINE void flush_for_event(cl_event event) noexcept {
    Attempt attempt;
    cl_command_queue queue = ask<EventInfo::command_queue>(attempt, event);
    if (!queue) {
        return;
    }
    const bool is_known = QueueTable::find(queue) != nullptr;
    // Such a flush would run the queue from inside one of its commands, or block behind a gate that Clef can't see.
    if ((is_in_callback() || !is_known) && has_quirk(Quirk::flush_blocks, event)) {
        return;
    }
    // The queue of an event that has ended may be gone, unless a Queue holds it.
    if (can_ask_status(event)
            ? ask<EventInfo::command_execution_status>(attempt, event) == CommandExecutionStatus::queued
            : is_known) {
        flush_queue(attempt, queue);
    }
}

CLEF_INLINE bool is_in_order(Attempt& attempt, cl_command_queue queue) noexcept {
    const QueueRecord* const record = queue ? QueueTable::find(queue) : nullptr;
    return (record != nullptr && record->is_in_order.load()) ||
           !has(ask<CommandQueueInfo::properties>(attempt, queue),
                CommandQueueProperties::out_of_order_exec_mode_enable);
}

/// Gives the record its reference to the queue, at the first command.
CLEF_COLD void start_using(Attempt& attempt, QueueRecord& record) noexcept {
    QueueFacts& facts = record.facts;
    cl_command_queue queue = record.queue.load();
    Handle<cl_command_queue> reference;
    std::unique_lock lock{process_wide<QueueTable>().mutex};
    if (facts.is_used) {
        return;
    }
    cl_context known_context = facts.context;
    cl_device_id known_device = facts.device;
    lock.unlock();
    cl_context context = known_context ? known_context : ask<CommandQueueInfo::context>(attempt, queue);
    cl_device_id device = known_device ? known_device : ask<CommandQueueInfo::device>(attempt, queue);
    const bool is_ordered = is_in_order(attempt, queue);
    const bool may_return_early =
        has_quirk(Quirk::waits_only_for_unflushed, queue) || has_quirk(Quirk::small_write_returns_early, queue);
    reference = {Adopt{}, add_reference(attempt, queue)};
    lock.lock();
    if (!attempt.failed() && !facts.is_used) {
        Access::disown(reference);
        record.is_in_order = is_ordered;
        record.blocks_plainly = is_ordered && !may_return_early;
        facts.is_used = true;
        facts.context = context;
        facts.device = device;
        record.work_at_checkpoint = work_of_queue(0);
    }
}

/// Polls an event for at most that long, and returns whether it has ended.
CLEF_COLD bool ends_within(cl_event event, std::chrono::seconds patience) noexcept {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (is_pending(event)) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::microseconds{100});
    }
    return true;
}

/// Waits for the last checkpoint, which leaves the device the commands since then, and sets the next.
///
/// The queue may be held up by something that Clef can't see, and that this thread has yet to do. So the wait gives up
/// after a second, and after one more each time: that never deadlocks, and still catches up with a slow device.
CLEF_COLD void pass_checkpoint(QueueRecord& record) noexcept {
    QueueFacts& facts = record.facts;
    cl_command_queue queue = record.queue.load();
    Handle<cl_event> marker;
    std::unique_lock lock{process_wide<QueueTable>().mutex};
    Access::raw(marker) = std::exchange(facts.checkpoint, nullptr);
    const std::chrono::seconds patience{1 + facts.stalls};
    lock.unlock();

    Attempt ignored;
    const bool has_stalled = marker.raw() != nullptr && !ends_within(marker.raw(), patience);
    if (!has_stalled) {
        marker = queue_marker(ignored, queue);
    }
    flush_queue(ignored, queue);

    lock.lock();
    facts.stalls += has_stalled ? 1 : 0;
    std::swap(facts.checkpoint, Access::raw(marker));
    record.work_at_checkpoint = work_of_queue(record.commands.load());
}

/// What prepare_command() does for the first command, at a checkpoint, and behind a gate. Returns whether one is open.
CLEF_COLD bool attend_to_queue(Attempt& attempt, const char* action, QueueRecord& record) noexcept {
    ++record.commands;
    refuse_after_fork(attempt, action);
    if (!attempt.failed()) {
        start_using(attempt, record);
    }
    if (attempt.failed()) {
        return false;
    }
    if (first_open_gate(record)) {
        return true;
    }
    const std::size_t work = work_of_queue(record.commands.load()) - record.work_at_checkpoint.load();
    if (work >= work_per_checkpoint && !is_in_callback()) {
        pass_checkpoint(record);
    }
    const std::scoped_lock lock{process_wide<QueueTable>().mutex};
    record.allowance = record.facts.gates.empty() ? work_per_checkpoint : 0;
    return false;
}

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

/// Deals with an event of a wait list that isn't from the command's own queue. `source` is null for a user event.
/// Returns whether the command's queue then has a gate.
CLEF_COLD bool follow_wait(Attempt& attempt, cl_command_queue queue, cl_event event, cl_command_queue source) noexcept {
    if (queue && has_quirk(Quirk::overlooks_other_context, queue) &&
        ask<EventInfo::context>(attempt, event) != ask<CommandQueueInfo::context>(attempt, queue)) {
        attempt.refuse("queueing a command", ErrorCode::invalid_context,
                       "an event that it waits for belongs to another context than the queue");
        return false;
    }
    // Where a flush runs the commands, so does a wait for them.
    if (source && !has_quirk(Quirk::flush_blocks, event)) {
        flush_for_event(event);
    }
    QueueRecord* const record = queue ? QueueTable::find(queue) : nullptr;
    if (!record) {
        return false;
    }
    if (is_pending(event) && !ignore_exceptions([&] {
            source ? inherit_gates(attempt, *record, source) : add_gate(attempt, *record, event);
        })) {
        attempt.refuse("queueing a command", ErrorCode::out_of_host_memory, "listing its user events");
    }
    return record->allowance.load() == 0;
}

/// Counts a command, and returns true, unless the queue needs attention first.
inline bool count_if_allowed(QueueRecord& record) noexcept {
    const std::size_t commands = record.commands.load(std::memory_order_relaxed) + 1;
    if (work_of_queue(commands) - record.work_at_checkpoint.load() >= record.allowance.load()) [[unlikely]] {
        return false;
    }
    record.commands.store(commands, std::memory_order_relaxed);
    return true;
}

CLEF_INLINE bool count_routine_command(cl_command_queue queue) noexcept {
    QueueRecord* const record = QueueTable::find(queue);
    return queue != nullptr && record != nullptr && count_if_allowed(*record);
}

CLEF_INLINE bool blocks_plainly(cl_command_queue queue) noexcept {
    const QueueRecord* const record = QueueTable::find(queue);
    return queue != nullptr && record != nullptr && record->blocks_plainly.load() && !is_in_callback();
}

/// Prepares a command that is behind a gate. Returns whether the driver would mishandle that gate's failure.
CLEF_COLD bool prepare_gated_command(Attempt& attempt, cl_command_queue queue, List<cl_event>& waits) noexcept {
    if (has_quirk(Quirk::mishandles_failure, queue)) {
        replace_waits(attempt, queue, waits);
        return true;
    }
    return has_quirk(Quirk::aborts_on_failure_without_event, queue);
}

CLEF_INLINE bool prepare_command(Attempt& attempt, const char* action, cl_command_queue queue,
                                 List<cl_event>& waits) noexcept {
    QueueRecord* const record = queue ? QueueTable::find(queue) : nullptr;
    bool is_gated = record != nullptr && !count_if_allowed(*record) && attend_to_queue(attempt, action, *record);
    for (cl_event event : waits) {
        if (!event) [[unlikely]] {
            refuse_empty(attempt, action, HandleKind::event);
        } else if (cl_command_queue source = ask_inline<EventInfo::command_queue>(attempt, event);
                   source != queue && !attempt.failed()) {
            is_gated = follow_wait(attempt, queue, event, source);
        }
    }
    // Asking every event would cost each command a call, so that starts only when Clef has seen a failure.
    if (has_seen_failed_event.load()) [[unlikely]] {
        refuse_failed_events(attempt, action, waits);
    }
    return is_gated && prepare_gated_command(attempt, queue, waits);
}

CLEF_COLD void keep_gated_event(cl_command_queue queue, List<cl_event>& waits, cl_event event) noexcept {
    if (has_quirk(Quirk::mishandles_failure, queue)) {
        if (QueueRecord* const record = QueueTable::find(queue); record && event) {
            count_gated_command(*record, waits);
        }
        restore_waits(waits);
        return;
    }
    auto& table = process_wide<QueueTable>();
    Attempt ignored;
    Handle<cl_event> kept{Adopt{}, add_reference(ignored, event)};
    const std::scoped_lock lock{table.mutex};
    if (const QueueRecord* const record = QueueTable::find(queue); record && !record->facts.gates.empty()) {
        ignore_exceptions([&] { record->facts.gates.back()->commands_behind.push_back(std::move(kept)); });
    }
}

} // namespace clef::detail
