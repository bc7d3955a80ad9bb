// Follows what orders commands: queues, events, and the host's waits.
//
// A mutex or a join can't be seen, so what one thread has waited for counts as known to all. Likewise a command that
// the sanitizer doesn't know is taken to follow all others. Either can only hide a race.
#pragma once

#include <clef/detail/commands/progress.hpp>
#include <clef/impl/sanitizer/host_ranges.hpp>
#include <clef/impl/sanitizer/inspector.hpp>

#include <chrono>
#include <thread>

namespace clef::detail::sanitizing {

/// An event's status. One that can't be asked has failed.
CLEF_COLD cl_int status_of(cl_event event) noexcept {
    Attempt attempt;
    const cl_int status = to_c(ask<EventInfo::command_execution_status>(attempt, event));
    return attempt.failed() ? to_c(attempt.code()) : status;
}

CLEF_COLD cl_command_queue queue_of(cl_event event) noexcept {
    Attempt attempt;
    return ask<EventInfo::command_queue>(attempt, event);
}

/// The commands that have ended once the events have.
CLEF_COLD Clock clock_of(List<cl_event> events) {
    Clock clock;
    for (cl_event event : events) {
        const bool is_user_event = queue_of(event) == nullptr;
        with_state([&](State& known) {
            if (!is_user_event) {
                const auto found = known.events.find(event);
                clock.add(found != known.events.end() ? found->second.clock : known.all_commands);
            }
        });
    }
    return clock;
}

/// Records that the host knows these commands to have ended, and gives the ranges of the writes among them.
CLEF_COLD std::vector<WatchedRange> mark_as_known(const Clock& ended) {
    return with_state([&](State& known) {
        known.known_to_host.add(ended);
        std::erase_if(known.queues, [&](const auto& entry) {
            return entry.second.blockers.empty() && known.known_to_host.has_all_of(entry.second.all);
        });
        return take_ended_ranges(known);
    });
}

/// The same at a wait, up to which those ranges had to stay as they were.
CLEF_COLD void mark_as_awaited(const Clock& ended) {
    for (const WatchedRange& range : mark_as_known(ended)) {
        check_unchanged(range);
    }
}

/// Adds an event to those that a queue's commands may be waiting for.
CLEF_COLD void add_blocker(cl_command_queue queue, cl_event event) {
    Handle<cl_event> blocker = retained(event);
    with_state([&](State& known) {
        std::vector<Handle<cl_event>>& blockers = known.queues[queue].blockers;
        if (std::none_of(blockers.begin(), blockers.end(), [&](const auto& other) { return other.raw() == event; })) {
            blockers.push_back(std::move(blocker));
        }
    });
}

/// A queue's blockers that have yet to end. It drops the others.
CLEF_COLD std::vector<Handle<cl_event>> pending_blockers(cl_command_queue queue) {
    // Only one thread at a time drops any, so that the handles stay valid outside the state's mutex.
    const std::scoped_lock lock{state().blockers_mutex};
    const auto listed = with_state([&](State& known) {
        std::vector<cl_event> events;
        if (const auto found = known.queues.find(queue); found != known.queues.end()) {
            for (const Handle<cl_event>& blocker : found->second.blockers) {
                events.push_back(blocker.raw());
            }
        }
        return events;
    });
    std::vector<Handle<cl_event>> pending;
    for (cl_event event : listed) {
        if (status_of(event) > 0) {
            pending.push_back(retained(event));
            continue;
        }
        const Handle<cl_event> dropped = with_state([&](State& known) {
            std::vector<Handle<cl_event>>& blockers = known.queues[queue].blockers;
            Handle<cl_event> taken;
            for (Handle<cl_event>& blocker : blockers) {
                if (blocker.raw() == event) {
                    std::swap(Access::raw(blocker), Access::raw(taken));
                }
            }
            std::erase_if(blockers, [](const Handle<cl_event>& blocker) { return !blocker.raw(); });
            return taken;
        });
    }
    return pending;
}

/// Gives a queue the blockers of a command's wait list, and returns whether it has any.
CLEF_COLD bool is_blocked(cl_command_queue queue, List<cl_event> waits) {
    for (cl_event event : waits) {
        if (status_of(event) <= 0) {
            continue;
        }
        if (cl_command_queue source = queue_of(event); !source) {
            add_blocker(queue, event);
        } else if (source != queue) {
            for (const Handle<cl_event>& blocker : pending_blockers(source)) {
                add_blocker(queue, blocker.raw());
            }
        }
    }
    return !pending_blockers(queue).empty();
}

/// Waits for a command for at most that long, and gives its status. C code may be holding it up, until this thread
/// goes on.
CLEF_COLD cl_int wait_for_at_most(cl_command_queue queue, cl_event event, std::chrono::milliseconds patience) {
    const OwnCommands own;
    Attempt ignored;
    call<c::Flush>(ignored, queue);
    const auto start = std::chrono::steady_clock::now();
    cl_int status = 0;
    while ((status = status_of(event)) > 0) {
        const auto waited = std::chrono::steady_clock::now() - start;
        if (waited > patience) {
            break;
        }
        // A sleep lasts some 60 microseconds longer than it is asked to.
        if (waited < std::chrono::microseconds{100}) {
            std::this_thread::yield();
        } else {
            std::this_thread::sleep_for(waited / 64);
        }
    }
    return status;
}

/// Waits for all that a command with this wait list would, and returns whether that has ended well. What outlasts
/// the patience becomes a blocker.
CLEF_COLD bool wait_for_predecessors(cl_command_queue queue, List<cl_event> waits, std::chrono::milliseconds patience) {
    const OwnCommands own;
    Attempt attempt;
    Handle<cl_event> marker;
    // See Quirk::waits_only_for_unflushed.
    call<c::Flush>(attempt, queue);
    call<c::EnqueueMarkerWithWaitList>(attempt, queue, waits.count(), waits.data(), &Access::raw(marker));
    const cl_int status = attempt.failed() ? to_c(attempt.code()) : wait_for_at_most(queue, marker.raw(), patience);
    if (status > 0) {
        add_blocker(queue, marker.raw());
    }
    return status == 0;
}

/// Orders a queue behind a command that the sanitizer doesn't know, such as a semaphore's.
CLEF_COLD void add_unknown_command(cl_command_queue queue) {
    stop_watching();
    with_state([&](State& known) {
        QueueOrder& order = known.queues[queue];
        order.all = order.before_next = known.all_commands;
    });
    if (!is_in_callback() && !is_blocked(queue, {})) {
        wait_for_predecessors(queue, {}, std::chrono::milliseconds{50});
    }
}

CLEF_COLD cl_int on_retain_event(c::RetainEvent::Type next, cl_event event) {
    const cl_int status = next(event);
    with_state([&](State& known) {
        if (const auto found = known.events.find(event); found != known.events.end() && status == 0) {
            ++found->second.references;
        }
    });
    return status;
}

CLEF_COLD cl_int on_release_event(c::ReleaseEvent::Type next, cl_event event) {
    with_state([&](State& known) {
        if (const auto found = known.events.find(event);
            found != known.events.end() && --found->second.references == 0) {
            known.events.erase(found);
            std::erase_if(known.watched_ranges, [&](const WatchedRange& range) { return range.event == event; });
        }
    });
    return next(event);
}

/// Lets go of a user event that has ended, which would otherwise keep its context alive.
CLEF_COLD cl_int on_end_user_event(c::SetUserEventStatus::Type next, cl_event event, cl_int ending) {
    const cl_int status = next(event, ending);
    const auto blocked = with_state([](State& known) {
        std::vector<cl_command_queue> queues;
        for (const auto& [queue, order] : known.queues) {
            if (!order.blockers.empty()) {
                queues.push_back(queue);
            }
        }
        return queues;
    });
    std::for_each(blocked.begin(), blocked.end(), pending_blockers);
    return status;
}

/// A callback may tell the program of the end at any time from now on.
CLEF_COLD cl_int on_set_event_callback(c::SetEventCallback::Type next, cl_event event, cl_int status,
                                       Callback<cl_event, cl_int, void*> callback, void* user_data) {
    mark_as_known(clock_of({&event, 1}));
    return next(event, status, callback, user_data);
}

} // namespace clef::detail::sanitizing
