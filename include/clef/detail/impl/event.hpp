#pragma once

#include <clef/detail/object/event_callback.hpp>
#include <clef/event.hpp>

namespace clef {
namespace detail {

/// Gives a failed wait its cause. The wait only says that some command failed; the events say which, and how.
CLEF_COLD inline void explain_wait(Attempt& attempt, List<cl_event> events) noexcept {
    for (cl_event event : events) {
        Attempt diagnosis;
        const CommandType type = ask<EventInfo::command_type>(diagnosis, event);
        if (const cl_int ending = to_c(ask<EventInfo::command_execution_status>(diagnosis, event)); ending < 0) {
            attempt.explain("%s ended with %s (%d)", name_of_value(diagnosis, value_names<CommandType>, to_c(type)),
                            name_of_value(diagnosis, value_names<ErrorCode>, ending), ending);
        }
    }
}

/// Whether the event will have times once it has ended. A user event has no queue, and never has any.
inline bool is_profiled(cl_event event) noexcept {
    Attempt attempt;
    cl_command_queue queue = ask<EventInfo::command_queue>(attempt, event);
    return has(ask<CommandQueueInfo::properties>(attempt, queue), CommandQueueProperties::profiling_enable);
}

} // namespace detail

inline void Event::wait_all(List<cl_event> events) {
    if (events.empty()) {
        return;
    }
    detail::Attempt attempt;
    detail::refuse_empty(attempt, detail::c::WaitForEvents::name, events);
    detail::call<detail::c::WaitForEvents>(attempt, events.count(), events.data());
    if (attempt.failed()) [[unlikely]] {
        detail::explain_wait(attempt, events);
        detail::OwedCallback::note_failure(events[0]);
        attempt.throw_if_failed();
    }
}

inline cl_ulong Event::duration_ns() const {
    detail::Attempt attempt;
    // It asks before it waits, because an event's own callback may ask and must not wait. Before the end, most
    // drivers fail, which leaves 0 here, and Oclgrind answers 0.
    cl_ulong end = detail::ask<ProfilingInfo::end>(attempt, raw());
    if (end == 0 && detail::is_profiled(raw())) [[unlikely]] {
        wait();
        attempt.forget_failure();
        end = detail::ask<ProfilingInfo::end>(attempt, raw());
    }
    const cl_ulong start = detail::ask<ProfilingInfo::start>(attempt, detail::split_events.first_part(raw()));
    detail::explain_profiling(attempt);
    return attempt.value(end - start);
}

template <class Function>
void Event::on_status(CommandExecutionStatus status, Function function) const {
    static_assert(std::is_invocable_v<Function&> || std::is_invocable_v<Function&, CommandExecutionStatus>,
                  "the callback must take a CommandExecutionStatus, or nothing");
    auto adapted = [own = std::move(function)](cl_event, [[maybe_unused]] cl_int reached) mutable {
        if constexpr (std::is_invocable_v<Function&>) {
            own();
        } else {
            own(static_cast<CommandExecutionStatus>(reached));
        }
    };
    detail::Closure<decltype(adapted)> closure{std::move(adapted)};
    detail::Attempt attempt;
    detail::call_at_status(attempt, raw(), status, &detail::CalledOnce<decltype(adapted), cl_event, cl_int>::run,
                           closure.get());
    attempt.throw_if_failed();
    closure.hand_over();
}

} // namespace clef
