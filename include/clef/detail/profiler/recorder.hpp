// Turns the commands of every thread into a profiler's records, without ever waiting for one.
#pragma once

#include <clef/detail/object/handle.hpp>
#include <clef/detail/profiler/records.hpp>

#include <chrono>
#include <iterator>
#include <limits>
#include <mutex>

namespace clef::detail::profiling {

/// When a command was queued, started and ended, on its device's clock.
struct Times {
    std::uint64_t queued = (std::numeric_limits<std::uint64_t>::max)();
    std::uint64_t start = queued;
    std::uint64_t end = 0;
};

/// Whether every event has completed or failed. One that the driver won't answer for counts as failed.
inline bool have_ended(const std::vector<Handle<cl_event>>& events) noexcept {
    return std::all_of(events.begin(), events.end(), [](const Handle<cl_event>& event) {
        Attempt attempt;
        return ask<EventInfo::command_execution_status>(attempt, event.raw()) <= CommandExecutionStatus::complete;
    });
}

/// The times that span all of the events, which have ended. There are none if a command failed.
inline std::optional<Times> times_of(const std::vector<Handle<cl_event>>& events) noexcept {
    Attempt attempt;
    Times times;
    for (const Handle<cl_event>& event : events) {
        times.queued = (std::min<std::uint64_t>)(times.queued, ask<ProfilingInfo::queued>(attempt, event.raw()));
        times.start = (std::min<std::uint64_t>)(times.start, ask<ProfilingInfo::start>(attempt, event.raw()));
        times.end = (std::max<std::uint64_t>)(times.end, ask<ProfilingInfo::end>(attempt, event.raw()));
    }
    return attempt.failed() || times.end < times.start ? std::nullopt : std::optional{times};
}

/// Keeps each command's events until it has ended, and then only its times.
///
/// It never calls a driver while it holds its lock: a driver may hold a lock of its own during a user's callback, and
/// that callback may queue a command.
class Recorder {
public:
    explicit Recorder(std::size_t trace_limit) : trace_limit_(trace_limit) {}

    /// Starts a new track. A driver may give a new queue the handle of one that is gone.
    Track add_queue(cl_command_queue queue) {
        Attempt attempt;
        cl_device_id device = ask<CommandQueueInfo::device>(attempt, queue);
        const CommandQueueProperties flags = ask<CommandQueueInfo::properties>(attempt, queue);
        const char* const name = ask<DeviceInfo::name>(attempt, device);
        const std::scoped_lock lock{mutex_};
        DeviceClock& clock = records_.devices.try_emplace(device, DeviceClock{name, {}}).first->second;
        return tracks_[queue] = {++queue_count_, &clock, has(flags, CommandQueueProperties::profiling_enable)};
    }

    void add_command(const QueuedCommand& command, const Work& work) {
        Pending pending{{}, track_of(command.queue), work.amount, now_ns(), {}};
        if (pending.track.is_timed) {
            for (cl_event event : command.events) {
                Attempt attempt;
                pending.events.emplace_back(Adopt{}, add_reference(attempt, event));
            }
        }
        std::unique_lock lock{mutex_};
        pending.row = records_.rows.try_emplace({work.is_kernel, work.name}).first;
        Totals& totals = pending.row->second;
        totals.calls += 1;
        totals.unlucky_calls += command.is_unlucky ? 1 : 0;
        totals.bytes += work.amount.bytes;
        if (pending.track.is_timed) {
            pending_.push_back(std::move(pending));
        }
        const bool is_due = pending_.size() >= collect_at_;
        lock.unlock();
        if (is_due) {
            collect();
        }
    }

    /// Brings the records up to date, and gives what `read` makes of them.
    template <class Read>
    auto with_records(const Read& read) {
        collect();
        const std::scoped_lock lock{mutex_};
        return read(records_);
    }

private:
    struct Pending {
        Rows::iterator row;
        Track track;
        Amount amount;
        /// When it was reported, on the host's clock.
        std::int64_t reported_ns;
        std::vector<Handle<cl_event>> events;
    };

    /// Some drivers keep a command's buffers for as long as its event, so few events are held.
    static constexpr std::size_t smallest_batch = 64;

    [[nodiscard]] std::int64_t now_ns() const noexcept {
        return std::chrono::nanoseconds{std::chrono::steady_clock::now() - origin_}.count();
    }

    Track track_of(cl_command_queue queue) {
        std::unique_lock lock{mutex_};
        if (const auto found = tracks_.find(queue); found != tracks_.end()) {
            return found->second;
        }
        lock.unlock();
        return add_queue(queue);
    }

    /// Records the commands that have ended, and lets go of their events.
    void collect() {
        std::vector<Pending> batch;
        std::unique_lock lock{mutex_};
        batch.swap(pending_);
        lock.unlock();

        std::vector<Pending> running;
        std::vector<std::pair<const Pending*, Times>> timed;
        for (Pending& command : batch) {
            if (!have_ended(command.events)) {
                running.push_back(std::move(command));
            } else if (const std::optional<Times> times = times_of(command.events)) {
                timed.emplace_back(&command, *times);
            }
        }

        lock.lock();
        for (const auto& [command, times] : timed) {
            record(*command, times);
        }
        pending_.insert(pending_.begin(), std::move_iterator{running.begin()}, std::move_iterator{running.end()});
        // Doubling keeps the questions to two for each command on average, however long the backlog is.
        collect_at_ = (std::max)(smallest_batch, 2 * pending_.size());
    }

    void record(const Pending& command, const Times& times) {
        Totals& totals = command.row->second;
        totals.timed_calls += 1;
        totals.timed_bytes += command.amount.bytes;
        totals.device_ns += times.end - times.start;
        if (records_.trace.size() >= trace_limit_) {
            ++records_.left_out;
            return;
        }
        records_.trace.push_back({&command.row->first, command.track, command.amount, times.start, times.end});
        const std::int64_t offset = command.reported_ns - static_cast<std::int64_t>(times.queued);
        std::optional<std::int64_t>& least = command.track.device->offset_ns;
        least = (std::min)(least.value_or(offset), offset);
    }

    const std::size_t trace_limit_;
    const std::chrono::steady_clock::time_point origin_ = std::chrono::steady_clock::now();
    std::mutex mutex_;
    Records records_;
    std::map<cl_command_queue, Track> tracks_;
    std::uint64_t queue_count_ = 0;
    std::vector<Pending> pending_;
    std::size_t collect_at_ = smallest_batch;
};

} // namespace clef::detail::profiling
