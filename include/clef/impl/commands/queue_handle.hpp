#pragma once

#include <clef/detail/base/system.hpp>
#include <clef/detail/commands/blocking.hpp>
#include <clef/detail/process/disposal.hpp>
#include <clef/detail/process/thread_end.hpp>
#include <clef/impl/commands/gates.hpp>

#include <chrono>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace clef::detail {

/// Finds a queue's record, or else makes one. The caller holds the table's mutex.
CLEF_INLINE QueueRecord& record_for(QueueTable& table, cl_command_queue queue) {
    if (QueueRecord* const found = QueueTable::find(queue)) {
        return *found;
    }
    std::atomic<QueueRecord*>& chain = QueueTable::chain_of(queue);
    QueueRecord* record = chain.load();
    while (record && record->queue.load()) {
        record = record->next;
    }
    if (!record) {
        record = &table.records.emplace_back();
        record->next = chain.load();
        chain = record;
    }
    record->commands = 0;
    record->allowance = 0;
    record->is_in_order = false;
    record->blocks_plainly = false;
    record->queue = queue;
    return *record;
}

CLEF_INLINE void hold_queue(cl_command_queue queue) noexcept {
    auto& table = process_wide<QueueTable>();
    if (queue && !table.is_forked) {
        const std::scoped_lock lock{table.mutex};
        ignore_exceptions([&] { ++record_for(table, queue).facts.holders; });
    }
}

/// Whether this thread can still wait for a driver.
CLEF_COLD bool can_wait() noexcept { return !ThreadEnd::is_past() && !have_other_threads_ended(); }

/// Waits for the queue's commands, up to its first open gate. Returns whether that was all of them.
CLEF_COLD bool drain(QueueRecord& record) noexcept {
    let_callback_return();
    if (const std::shared_ptr<Gate> gate = first_open_gate(record)) {
        wait_up_to(*gate);
        return false;
    }
    Attempt ignored;
    finish_queue(ignored, record.queue.load());
    return true;
}

/// Frees the record of a queue whose last holder is letting go, unless commands must still be waited for. It then
/// stays without a holder, until resume_gated_queues() or the end of the process.
CLEF_COLD void retire_queue(QueueRecord& record, std::unique_lock<std::mutex>& lock) noexcept {
    QueueFacts& facts = record.facts;
    cl_command_queue queue = record.queue.load();
    bool is_over = true;
    if (facts.is_own && facts.is_used && facts.finished_at_exit != record.commands.load()) {
        lock.unlock();
        is_over = !is_in_callback() && can_wait() && drain(record);
        lock.lock();
    }
    if (--facts.holders > 0 || !is_over) {
        return;
    }
    QueueFacts ended = std::exchange(facts, {});
    record.queue = nullptr;
    lock.unlock();
    ended.gates.clear();
    drop_reference(ended.checkpoint);
    for (cl_command_queue spare : ended.spares) {
        drop_reference(spare);
    }
    drop_reference(ended.is_used ? queue : nullptr);
    drop_reference(ended.kept_context);
}

CLEF_INLINE void let_go_of_queue(cl_command_queue queue) noexcept {
    auto& table = process_wide<QueueTable>();
    if (table.is_forked) {
        return;
    }
    std::unique_lock lock{table.mutex};
    QueueRecord* const record = QueueTable::find(queue);
    if (record && record->facts.holders > 1) {
        --record->facts.holders;
    } else if (record && record->facts.holders == 1) {
        retire_queue(*record, lock);
    }
}

struct EndVisit {
    void operator()(QueueRecord* record) const noexcept { let_go_of_queue(record->queue.load()); }
};

/// Holds a queue that is in use, as a Queue would, so that its record stays its own.
using QueueVisit = std::unique_ptr<QueueRecord, EndVisit>;

/// The queues in use for whose facts `is_wanted` holds.
template <class Predicate>
std::vector<QueueVisit> visit_queues(const Predicate& is_wanted) {
    auto& table = process_wide<QueueTable>();
    std::vector<QueueVisit> visits;
    if (!table.is_forked) {
        const std::scoped_lock lock{table.mutex};
        for (QueueRecord& record : table.records) {
            if (record.facts.is_used && is_wanted(record.facts)) {
                visits.emplace_back(&record);
                ++record.facts.holders;
            }
        }
    }
    return visits;
}

CLEF_COLD bool shares_context(cl_command_queue queue) noexcept {
    auto& table = process_wide<QueueTable>();
    if (table.is_forked) {
        return false;
    }
    const std::scoped_lock lock{table.mutex};
    const QueueRecord* const own = QueueTable::find(queue);
    cl_context context = own ? own->facts.context : nullptr;
    for (const QueueRecord& record : table.records) {
        if (record.facts.is_used && record.queue.load() != queue && (!context || record.facts.context == context)) {
            return true;
        }
    }
    return false;
}

CLEF_COLD void resume_gated_queues() noexcept {
    if (is_in_callback()) {
        return;
    }
    ignore_exceptions([] {
        // The end of a visit waits for a queue that has no other holder.
        for (const QueueVisit& visit :
             visit_queues([](const QueueFacts& facts) { return facts.holders == 0 || !facts.gates.empty(); })) {
            first_open_gate(*visit);
            std::unique_lock lock{process_wide<QueueTable>().mutex};
            if (std::exchange(visit->facts.owes_flush, false)) {
                lock.unlock();
                Attempt ignored;
                flush_queue(ignored, visit->queue.load());
            }
        }
    });
}

CLEF_COLD void prepare_to_fail(cl_event user_event) {
    if (!user_event || is_in_callback() || !has_quirk(Quirk::aborts_on_failure_without_event, user_event)) {
        return;
    }
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{1};
    for (const QueueVisit& visit : visit_queues([](const QueueFacts& facts) { return !facts.gates.empty(); })) {
        const std::shared_ptr<Gate> gate = first_open_gate(*visit);
        while (gate && gate->user_event.raw() == user_event && !is_done_before(*gate) &&
               std::chrono::steady_clock::now() < deadline) {
            std::this_thread::sleep_for(std::chrono::microseconds{100});
        }
    }
}

CLEF_COLD void drain_all_queues() noexcept {
    if (!can_wait() || is_in_callback()) {
        return;
    }
    ignore_exceptions([] {
        for (const QueueVisit& visit : visit_queues([](const QueueFacts&) { return true; })) {
            std::unique_lock lock{process_wide<QueueTable>().mutex};
            const bool has_work = visit->facts.finished_at_exit != visit->commands.load();
            lock.unlock();
            if (has_work && drain(*visit)) {
                lock.lock();
                visit->facts.finished_at_exit = visit->commands.load();
            }
        }
    });
}

/// The thread that loaded the program or the shared library.
CLEF_UNSHARED inline std::thread::id first_thread() noexcept {
    static const std::thread::id first = std::this_thread::get_id();
    return first;
}
CLEF_UNSHARED inline const std::thread::id first_thread_at_start = first_thread();

CLEF_COLD void mark_as_forked() noexcept {
    auto& table = process_wide<QueueTable>();
    table.is_forked = true;
    for (const std::atomic<QueueRecord*>& chain : QueueTable::chains) {
        for (QueueRecord* record = chain.load(); record; record = record->next) {
            record->allowance = 0;
        }
    }
}

/// Has the end of the process wait for the queues.
///
/// An exit handler runs after the destructors of the static objects that a driver has made since it was registered,
/// such as those of a compiler that is still at work. The main thread's own objects end before all of them.
CLEF_UNSHARED inline void watch_for_exit() noexcept {
    struct Drainer {
        ~Drainer() { drain_all_queues(); }
    };
    [[maybe_unused]] static const bool is_registered =
        call_in_forked_child(mark_as_forked) && std::atexit(drain_all_queues) == 0;
    if (std::this_thread::get_id() == first_thread()) {
        [[maybe_unused]] static thread_local const Drainer drainer;
    }
}

CLEF_COLD void own_queue(cl_command_queue queue, cl_context context, cl_device_id device, bool is_in_order) noexcept {
    auto& table = process_wide<QueueTable>();
    if (table.is_forked) {
        return;
    }
    watch_for_exit();
    Attempt ignored;
    const bool keeps_context = context != nullptr && has_quirk(Quirk::refuses_released_context, context);
    Handle<cl_context> kept{Adopt{}, keeps_context ? add_reference(ignored, context) : nullptr};
    const std::scoped_lock lock{table.mutex};
    ignore_exceptions([&] {
        QueueRecord& record = record_for(table, queue);
        record.facts.is_own = true;
        if (context) {
            std::swap(record.facts.kept_context, Access::raw(kept));
            record.facts.context = context;
            record.facts.device = device;
            record.is_in_order = is_in_order;
        }
    });
}

} // namespace clef::detail
