// Keeps a command from being queued behind an event that has already failed.
//
// Such a command should fail too. PoCL 3.1 never ends it, and PoCL 7.1 runs it. Asking every event would cost each
// command a call, so that starts only when Clef has seen a failure.
#pragma once

#include <clef/detail/process/hooks.hpp>
#include <clef/detail/query/ask.hpp>
#include <clef/list.hpp>

#include <atomic>

namespace clef::detail {

/// Fails the attempt if an event of a wait list has failed, and its driver would overlook that.
CLEF_OLD_COLD inline void refuse_failed(Attempt& attempt, const char* action, List<cl_event> waits) noexcept {
    for (cl_event event : waits) {
        if (attempt.failed() || driver_of(event) != KnownDriver::pocl) {
            return;
        }
        if (const cl_int ending = to_c(ask_lent<EventInfo::command_execution_status>(attempt, event)); ending < 0) {
            attempt.refuse_printf(action, ErrorCode::exec_status_error_for_events_in_wait_list,
                                  "an event that it waits for has already ended with %s (%d)",
                                  name_of_value(attempt, value_names(ErrorCode{}), ending), ending);
        }
    }
}

} // namespace clef::detail
