// Tells whether a memory object that was set as a kernel's argument still exists, without keeping it alive.
//
// It ends when Clef releases its last reference. With Quirk::commands_hold_references a command may hold one too,
// and only a destructor callback can tell when that goes. Other drivers get no callback: on some, it makes a release
// wait for the running kernel.
#pragma once

#include <clef/detail/process/hooks.hpp>

namespace clef::detail {

/// Marks a watched object as ended, if the reference that Clef is about to release is its last.
void watch_release(cl_mem memory) noexcept;

/// Starts the watching as the program starts, if the program names it.
///
/// Only a launch that passes no arguments can use a dead one, but by then it is too late to start watching. So the
/// template of such a launch names this, and programs that have none pay nothing.
template <class... NoArguments>
CLEF_UNSHARED inline const bool arguments_are_watched = (before_memory_release = watch_release, true);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/arguments/memory_watch.hpp>
#endif
