// What Clef knows of each queue that a Queue object stands for.
#pragma once

#include <clef/detail/process/instance.hpp>

#include <array>
#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

namespace clef::detail {

struct Gate;

/// The part of a queue's record that the table's mutex guards. It owns a reference to each event and spare queue.
struct QueueFacts {
    /// How many Queue objects and visits hold the queue.
    std::size_t holders = 0;
    /// Whether Clef has queued a command on it. From then on the record owns a reference to the queue, so that it is
    /// still valid if the last Queue ends in a shared library that has another table.
    bool is_used = false;
    /// Whether Clef made or adopted it, and so must wait for its commands in the end.
    bool is_own = false;
    /// They are known once the queue is used, or from the start if Clef made it.
    cl_context context = nullptr;
    cl_device_id device = nullptr;
    /// A reference to the context, for Quirk::refuses_released_context.
    cl_context kept_context = nullptr;
    /// Idle queues of the same context and device, for Clef's own commands.
    std::vector<cl_command_queue> spares;
    /// The user events that its commands may be waiting for, oldest first.
    std::vector<std::shared_ptr<Gate>> gates;
    /// How many commands were queued behind gates, with Quirk::mishandles_failure.
    std::size_t gated_commands = 0;
    /// Whether a flush was put off until the gates have ended.
    bool owes_flush = false;
    /// The marker of the last checkpoint, and how often a wait for such a marker has timed out.
    cl_event checkpoint = nullptr;
    int stalls = 0;
    /// The count of commands when the end of the process finished the queue.
    std::size_t finished_at_exit = 0;
};

/// One queue. A record is never freed, only used again, so a command can look it up without the mutex.
struct QueueRecord {
    /// It is null while the record is free.
    std::atomic<cl_command_queue> queue{nullptr};
    QueueRecord* next = nullptr;
    /// How many commands Clef has queued. Threads that share the queue may lose a few counts.
    std::atomic<std::size_t> commands{0};
    /// The work at the last checkpoint, and how much more may pass before a command has to look at `facts`.
    std::atomic<std::size_t> work_at_checkpoint{0};
    std::atomic<std::size_t> allowance{0};
    /// Whether the queue is known to be in order.
    std::atomic<bool> is_in_order{false};
    /// Whether it is in order, and its driver is known to return from a blocking command only when that has ended.
    std::atomic<bool> blocks_plainly{false};
    QueueFacts facts;
};

/// The records, in a hash table.
struct CLEF_SHARED QueueTable {
    std::mutex mutex;
    std::deque<QueueRecord> records;
    static inline constinit std::array<std::atomic<QueueRecord*>, 256> chains{};
    /// Whether this process is the child of one that had a queue. The mutex may then be locked for good.
    std::atomic<bool> is_forked{false};

    static std::atomic<QueueRecord*>& chain_of(cl_command_queue queue) noexcept {
        constexpr std::uint32_t golden_ratio = 0x9E3779B9;
        return chains[static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(queue)) * golden_ratio >> 24U];
    }

    /// The record of a queue that isn't null, or null if no Queue stands for it.
    static QueueRecord* find(cl_command_queue queue) noexcept {
        QueueRecord* record = chain_of(queue).load();
        while (record && record->queue.load() != queue) {
            record = record->next;
        }
        return record;
    }
};

} // namespace clef::detail
