#pragma once

#include <clef/detail/commands/progress.hpp>
#include <clef/detail/commands/queue_handle.hpp>
#include <clef/impl/commands/gates.hpp>

namespace clef {
namespace detail {

CLEF_INLINE void end_user_event(cl_event event, cl_int status) {
    Attempt attempt;
    if (event && has_quirk(Quirk::ends_user_event_twice, event) &&
        ask<EventInfo::command_execution_status>(attempt, event) <= CommandExecutionStatus::complete) {
        attempt.record(c::SetUserEventStatus::name, to_c(ErrorCode::invalid_operation));
    }
    call<c::SetUserEventStatus>(attempt, event, status);
    // Drivers disagree on the code for an event that has ended.
    if (Attempt own; attempt.failed()) {
        if (const cl_int ending = to_c(ask<EventInfo::command_execution_status>(own, event));
            ending <= 0 && !own.failed()) {
            fail(c::SetUserEventStatus::name, ErrorCode::invalid_operation, "the user event has already ",
                 ending < 0 ? "failed" : "completed", "; it ends only once");
        }
    }
    attempt.throw_if_failed();
}

/// Whether commands in an out-of-order queue wait for the user event, directly or through others.
CLEF_COLD bool holds_back_out_of_order_queue(cl_event user_event) {
    auto& table = process_wide<QueueTable>();
    std::vector<cl_command_queue> gated;
    std::unique_lock lock{table.mutex};
    for (const QueueRecord& record : table.records) {
        for (const std::shared_ptr<Gate>& gate : record.facts.gates) {
            if (gate->user_event.raw() == user_event) {
                gated.push_back(record.queue.load());
            }
        }
    }
    lock.unlock();
    for (cl_command_queue queue : gated) {
        if (Attempt own; !is_in_order(own, queue)) {
            return true;
        }
    }
    return false;
}

} // namespace detail

CLEF_INLINE UserEvent::UserEvent(const Context& context)
    : Event(detail::Adopt{}, detail::call_or_throw<detail::c::CreateUserEvent>(context.raw())) {}

CLEF_INLINE void UserEvent::complete() const {
    detail::end_user_event(raw(), detail::to_c(CommandExecutionStatus::complete));
    detail::resume_gated_queues();
}

CLEF_COLD void UserEvent::fail(ErrorCode code) const {
    if (detail::to_c(code) >= 0) {
        detail::fail("clef::UserEvent::fail", ErrorCode::invalid_value, detail::to_c(code), " is not an error");
    }
    if (raw() && detail::has_quirk(detail::Quirk::breaks_on_failure_out_of_order, raw()) &&
        detail::holds_back_out_of_order_queue(raw())) {
        detail::fail("clef::UserEvent::fail", ErrorCode::invalid_operation, detail::driver_name(raw()),
                     " crashes or hangs if an event fails that an out-of-order queue waits for; complete() it, or use "
                     "an in-order queue");
    }
    detail::prepare_to_fail(raw());
    detail::end_user_event(raw(), detail::to_c(code));
    detail::note_failed_event(raw());
    detail::resume_gated_queues();
}

} // namespace clef
