// Keeps commands moving, and their number bounded, in a program that never flushes or waits.
//
// A driver may hold commands back until a flush, and keeps their memory until they have ended. So Clef flushes a queue
// when anything depends on one of its events. It also counts each queue's work, and at regular checkpoints flushes
// the queue and waits for the checkpoint before.
#pragma once

#include <clef/detail/driver/call.hpp>
#include <clef/list.hpp>

namespace clef::detail {

/// Counts a command that has no wait list, and returns true, unless it needs prepare_command(). Nearly none does.
bool count_routine_command(cl_command_queue queue) noexcept;

/// Whether a blocking command needs nothing but its flag, here and now. It is false until that is known.
bool blocks_plainly(cl_command_queue queue) noexcept;

/// Counts a command that is about to be queued, and flushes the other queues that it waits for. Fails the attempt if
/// one of the events is empty, or has failed on a driver that would overlook that. Returns whether the command is
/// behind a user event whose failure the driver would mishandle. It must then give an event, for keep_gated_event(),
/// and until that call its wait list may be replaced by the user event.
bool prepare_command(Attempt& attempt, const char* action, cl_command_queue queue, List<cl_event>& waits) noexcept;

/// Keeps what must be known of such a command when a user event in front of it fails. A refused one has no event.
void keep_gated_event(cl_command_queue queue, List<cl_event>& waits, cl_event event) noexcept;

/// With Quirk::mishandles_failure, whether the failure of a user event would end each command behind it properly. If
/// so, the caller must fail it.
bool allow_failure(cl_event user_event);

/// Sends the queue's commands to the device. It doesn't block behind a user event.
void flush_queue(Attempt& attempt, cl_command_queue queue) noexcept;

/// Flushes an event's queue, unless its command is on its way already.
void flush_for_event(cl_event event) noexcept;

/// Whether the queue runs its commands in order.
bool is_in_order(Attempt& attempt, cl_command_queue queue) noexcept;

/// Throws for a call that would block inside a callback.
[[noreturn]] void refuse_to_block(const char* action);

/// Throws likewise, unless the events are known to have ended.
void check_wait_in_callback(List<cl_event> events);

/// Fails the attempt in the child of a process that had a queue, since a driver's threads don't survive fork().
void refuse_after_fork(Attempt& attempt, const char* action) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/progress.hpp>
#endif
