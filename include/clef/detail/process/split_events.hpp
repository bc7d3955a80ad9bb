// Lets the event of a launch in several parts give the times of the whole.
//
// The user gets the last part's event, and an Event is nothing but its handle. So a table leads from each part's event
// to that of the part before, and the first has the times up to the start. An entry lasts as long as any object of Clef
// holds its event. That also spares the drivers that abort when a command fails whose event nobody holds.
//
// No driver is called under the table's lock, so a callback may use these functions.
#pragma once

#include <clef/info.hpp>

namespace clef::detail {

/// Links an event that has one holder to that of the part before. It takes over a reference to `earlier`, unless it
/// returns false for lack of memory.
bool link_split_event(cl_event event, cl_event earlier) noexcept;

/// Counts one more holder of an event.
void hold_split_event(cl_event event) noexcept;

/// Counts one holder fewer. After the last, it returns the earlier part's event for the caller to release.
[[nodiscard]] cl_event let_go_of_split_event(cl_event event) noexcept;

/// The event that has the start of the command: that of its first part, or else `event`, which the caller must hold.
[[nodiscard]] cl_event first_part_of(cl_event event) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/process/split_events.hpp>
#endif
