// Which event has a command's times.
#pragma once

#include <clef/detail/query/ask.hpp>

namespace clef::detail {

/// Whether the event will have times once it has ended. A user event has no queue, and never has any.
bool is_profiled(cl_event event) noexcept;

/// Whether a command's start and end are what a driver with Quirk::makes_up_times gives in place of a measurement.
bool are_made_up(cl_event event, cl_ulong start, cl_ulong end) noexcept;

/// The event to ask for one of a command's times: a split launch has them in two. It fails the attempt if the queue
/// has no profiling or the driver no clock, and the driver would answer all the same.
cl_event timed_event(Attempt& attempt, cl_event event, ProfilingInfo time) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/handles/event_times.hpp>
#endif
