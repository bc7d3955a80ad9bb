// Checks the commands that could not be waited for, once they have ended, and follows the host's waits.
#pragma once

#include <clef/impl/sanitizer/guards.hpp>
#include <clef/impl/sanitizer/order.hpp>

namespace clef::detail::sanitizing {

CLEF_COLD void add_unfinished(UnfinishedCommand command) {
    std::vector<std::shared_ptr<Allocation>> alive;
    with_state([&](State& known) {
        for (const auto& allocation : command.allocations) {
            if (alive.emplace_back(allocation.lock())) {
                ++alive.back()->unfinished;
            }
        }
        known.unfinished_opaque += command.is_opaque ? 1 : 0;
        known.unfinished.push_back(std::move(command));
    });
}

CLEF_COLD void check_ended(const UnfinishedCommand& command) {
    std::vector<std::shared_ptr<Allocation>> alive;
    std::vector<cl_mem> releases;
    bool has_rivals = false;
    with_state([&](State& known) {
        for (const auto& allocation : command.allocations) {
            if (alive.emplace_back(allocation.lock())) {
                has_rivals = --alive.back()->unfinished > 0 || has_rivals;
                if (std::vector<cl_mem>& put_off = alive.back()->releases_put_off; alive.back()->unfinished == 0) {
                    releases.insert(releases.end(), put_off.begin(), put_off.end());
                    put_off.clear();
                }
            }
        }
        known.unfinished_opaque -= command.is_opaque ? 1 : 0;
    });
    if (status_of(command.event.raw()) == 0) {
        Inspector inspector{command.device};
        check_guards(inspector, command.bindings, has_rivals);
    }
    for (cl_mem object : releases) {
        drop_reference(object);
    }
}

/// Checks those that have ended. `only_oldest` stops at the first that hasn't, so that queueing many stays cheap.
CLEF_COLD void check_unfinished(bool only_oldest = false) {
    std::list<UnfinishedCommand> taken;
    if (!is_in_callback()) {
        with_state([&](State& known) { taken.swap(known.unfinished); });
    }
    for (auto command = taken.begin(); command != taken.end();) {
        if (status_of(command->event.raw()) <= 0) {
            check_ended(*command);
            command = taken.erase(command);
        } else if (only_oldest) {
            break;
        } else {
            ++command;
        }
    }
    with_state([&](State& known) { known.unfinished.splice(known.unfinished.begin(), taken); });
}

/// Ends a wait for the commands of a clock, and gives its status.
CLEF_COLD cl_int end_wait(cl_int status, const Clock& awaited) {
    mark_as_awaited(awaited);
    check_unfinished();
    return status != 0 ? status : status_for_mistakes();
}

CLEF_COLD cl_int on_finish(c::Finish::Type next, cl_command_queue queue) {
    const Clock queued = with_state([&](State& known) {
        const auto found = known.queues.find(queue);
        return found != known.queues.end() ? found->second.all : Clock{};
    });
    const cl_int status = next(queue);
    pending_blockers(queue);
    return end_wait(status, queued);
}

CLEF_COLD cl_int on_wait_for_events(c::WaitForEvents::Type next, cl_uint count, const cl_event* events) {
    const cl_int status = next(count, events);
    return events ? end_wait(status, clock_of({events, count})) : status;
}

} // namespace clef::detail::sanitizing
