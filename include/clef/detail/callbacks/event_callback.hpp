// Calls a closure once when an event reaches a status or fails, as the specification promises.
//
// Several drivers break that promise: they leave out the callback of a command that fails, of a status that an event
// skips or of an event that has ended, or they don't tell it of the failure. On those, Clef lists the callbacks that
// are owed, and makes any that is left out.
#pragma once

#include <clef/detail/callbacks/closure.hpp>
#include <clef/detail/handles/handle.hpp>
#include <clef/detail/query/ask.hpp>

namespace clef::detail {

/// Calls the closure with the status, and then destroys it.
using EventCallback = Callback<cl_event, cl_int, void*>;

/// Has `run(event, status, closure)` called once, unless the attempt fails. That may happen before this returns.
void call_at_status(Attempt& attempt, cl_event event, CommandExecutionStatus status, EventCallback run,
                    void* closure) noexcept;

/// Says that an event has failed, and so may others whose callbacks are owed.
void note_failed_event(cl_event event) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/callbacks/event_callback.hpp>
#endif
