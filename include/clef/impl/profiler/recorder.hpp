// Turns the commands of every thread into a profiler's records, without ever waiting for one.
#pragma once

#include <clef/detail/handles/event_times.hpp>
#include <clef/detail/handles/handle.hpp>
#include <clef/detail/process/hooks.hpp>
#include <clef/impl/profiler/records.hpp>

#include <chrono>
#include <cstdint>
#include <iterator>
#include <mutex>

namespace clef::detail::profiling {

/// When a command started and ended, on its device's clock.
struct Times {
    std::uint64_t start = UINT64_MAX;
    std::uint64_t end = 0;
    /// When it was queued, if that was asked.
    std::optional<std::uint64_t> queued;
    /// Whether the driver has no clock, so that they mean nothing.
    bool are_made_up = false;
};

/// Whether every event has completed or failed. One that the driver won't answer for counts as failed.
CLEF_INLINE bool have_ended(const std::vector<Handle<cl_event>>& events) noexcept {
    return std::all_of(events.begin(), events.end(), [](const Handle<cl_event>& event) {
        Attempt attempt;
        return ask<EventInfo::command_execution_status>(attempt, event.raw()) <= CommandExecutionStatus::complete;
    });
}

/// The times that span all of the events, which have ended. There are none if a command failed.
CLEF_INLINE std::optional<Times> times_of(const std::vector<Handle<cl_event>>& events, bool with_queued) noexcept {
    Attempt attempt;
    Times times;
    for (const Handle<cl_event>& event : events) {
        times.start = (std::min<std::uint64_t>)(times.start, ask<ProfilingInfo::start>(attempt, event.raw()));
        times.end = (std::max<std::uint64_t>)(times.end, ask<ProfilingInfo::end>(attempt, event.raw()));
    }
    times.are_made_up = are_made_up(events.front().raw(), times.start, times.end);
    if (with_queued) {
        times.queued = ask<ProfilingInfo::queued>(attempt, events.front().raw());
    }
    return attempt.failed() || times.end < times.start ? std::nullopt : std::optional{times};
}

/// Keeps each command's events until it has ended, and then only its times.
///
/// It asks as few questions as it can, since on a GPU each can take a third as long as a launch.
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
        const std::string name = ask<DeviceInfo::name>(attempt, device);
        const std::scoped_lock lock{mutex_};
        DeviceClock& clock = records_.devices.try_emplace(device, DeviceClock{name, {}}).first->second;
        return tracks_[queue] = {++queue_count_, &clock, has(flags, CommandQueueProperties::profiling_enable),
                                 !has(flags, CommandQueueProperties::out_of_order_exec_mode_enable)};
    }

    void add_command(const QueuedCommand& command, const Work& work) {
        Pending pending{{}, track_of(command.queue), work.amount, now_ns(), false, {}};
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
            const std::uint64_t earlier = pending.track.device->commands++;
            pending.aligns_clock = earlier < smallest_batch || earlier % smallest_batch == 0;
            pending_[pending.track.number].push_back(std::move(pending));
            ++pending_count_;
        }
        const std::size_t allocated = allocated_bytes.load();
        const bool is_due = pending_count_ >= collect_at_ || allocated - allocated_at_collection_ >= most_bytes_held;
        allocated_at_collection_ = is_due ? allocated : allocated_at_collection_;
        lock.unlock();
        if (is_due) {
            collect(Occasion::full_batch);
        }
    }

    /// Brings the records up to date, and gives what `read` makes of them.
    template <class Read>
    auto with_records(const Read& read) {
        collect(Occasion::reading);
        const std::scoped_lock lock{mutex_};
        return read(records_);
    }

private:
    enum class Occasion { full_batch, reading };

    struct Pending {
        Rows::iterator row;
        Track track;
        Amount amount;
        /// When it was reported, on the host's clock.
        std::int64_t reported_ns;
        /// Whether it is one of the few by which the device's clock is aligned to the host's.
        bool aligns_clock;
        std::vector<Handle<cl_event>> events;
    };
    /// The commands of each track, by its number, with the oldest first.
    using Backlog = std::map<std::uint64_t, std::vector<Pending>>;

    /// Some drivers keep a command's buffers for as long as its event, so few events are held, and they are
    /// looked at again whenever the program has allocated so many bytes.
    static constexpr std::size_t smallest_batch = 64;
    static constexpr std::size_t most_bytes_held = std::size_t{16} << 20;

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
    void collect(Occasion occasion) {
        Backlog batch;
        std::unique_lock lock{mutex_};
        batch.swap(pending_);
        pending_count_ = 0;
        lock.unlock();

        std::vector<Pending> running;
        std::vector<std::pair<const Pending*, Times>> timed;
        for (auto& [number, commands] : batch) {
            const auto first_running = put_ended_first(commands, occasion);
            for (auto command = commands.begin(); command != first_running; ++command) {
                if (const std::optional<Times> times = times_of(command->events, command->aligns_clock)) {
                    timed.emplace_back(&*command, *times);
                } else if (!have_ended(command->events)) {
                    running.push_back(std::move(*command));
                }
            }
            std::move(first_running, commands.end(), std::back_inserter(running));
        }

        lock.lock();
        for (const auto& [command, times] : timed) {
            record(*command, times);
        }
        pending_count_ += running.size();
        Backlog newer = std::exchange(pending_, {});
        keep(running);
        for (auto& [number, commands] : newer) {
            keep(commands);
        }
        // Doubling keeps the questions to two for each command on average, however long the backlog is.
        collect_at_ = (std::max)(smallest_batch, 2 * pending_count_);
    }

    void keep(std::vector<Pending>& commands) {
        for (Pending& command : commands) {
            pending_[command.track.number].push_back(std::move(command));
        }
    }

    /// Gives the first command of one track that is still running. In an in-order queue a binary search finds it. That
    /// is only a good guess, since a command may fail out of turn, and threads may report theirs out of turn.
    static std::vector<Pending>::iterator put_ended_first(std::vector<Pending>& commands, Occasion occasion) {
        const auto has_ended = [](const Pending& command) { return have_ended(command.events); };
        if (!commands.front().track.is_in_order) {
            return std::stable_partition(commands.begin(), commands.end(), has_ended);
        }
        // Some drivers report the last command's end before that of the others. On others, asking for the newest slows
        // launches, so that waits until the records are read.
        if (occasion == Occasion::reading && has_ended(commands.back())) {
            return commands.end();
        }
        return std::partition_point(commands.begin(), commands.end(), has_ended);
    }

    void record(const Pending& command, const Times& times) {
        if (times.are_made_up) {
            command.track.device->measures_nothing = true;
            return;
        }
        Totals& totals = command.row->second;
        totals.timed_calls += 1;
        totals.timed_bytes += command.amount.bytes;
        totals.device_ns += times.end - times.start;
        if (records_.trace.size() >= trace_limit_) {
            ++records_.left_out;
            return;
        }
        records_.trace.push_back({&command.row->first, command.track, command.amount, times.start, times.end});
        if (times.queued) {
            const std::int64_t offset = command.reported_ns - static_cast<std::int64_t>(*times.queued);
            std::optional<std::int64_t>& least = command.track.device->offset_ns;
            least = (std::min)(least.value_or(offset), offset);
        }
    }

    const std::size_t trace_limit_;
    const std::chrono::steady_clock::time_point origin_ = std::chrono::steady_clock::now();
    std::mutex mutex_;
    Records records_;
    std::map<cl_command_queue, Track> tracks_;
    std::uint64_t queue_count_ = 0;
    Backlog pending_;
    std::size_t pending_count_ = 0;
    std::size_t collect_at_ = smallest_batch;
    std::size_t allocated_at_collection_ = allocated_bytes.load();
};

} // namespace clef::detail::profiling
