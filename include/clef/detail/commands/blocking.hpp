// Makes the calls that should block do so, on the drivers that return from them early.
//
// Intel's CPU runtime returns early from a small blocking write that has no event. rusticl 22.3 waits only for the
// commands that nobody has flushed yet, in clFinish and in every blocking command. Both wait for an event properly. One
// costs other drivers microseconds, so only these are asked for it.
#pragma once

#include <clef/detail/commands/sink.hpp>
#include <clef/detail/query/ask.hpp>

#include <type_traits>

namespace clef::detail {

template <class Command>
inline constexpr bool writes_to_device =
    std::is_same_v<Command, c::EnqueueWriteBuffer> || std::is_same_v<Command, c::EnqueueWriteBufferRect> ||
    std::is_same_v<Command, c::EnqueueWriteImage> || std::is_same_v<Command, c::EnqueueSVMMemcpy>;

/// Whether the driver may return from this blocking command before it has ended.
template <class Command>
CLEF_OLD_INLINE bool returns_early(cl_command_queue queue) noexcept {
    const KnownDriver driver = driver_of(queue);
    return driver == KnownDriver::rusticl || (writes_to_device<Command> && driver == KnownDriver::intel);
}

/// Submits a transfer between the host and a device, as submit() does any command. Unless the sink is async, the
/// transfer has ended when this returns.
template <class Command, class Sink, class... Arguments>
CLEF_OLD_INLINE Handle<cl_event> submit_transfer(Sink sink, bool has_items, Arguments... arguments) {
    const bool must_wait = has_items && !sink.is_async && returns_early<Command>(sink.queue);
    sink.is_async = sink.is_async || must_wait;
    Handle<cl_event> receipt = submit<Command>(sink, has_items, arguments...);
    if (must_wait) {
        call_or_throw<c::WaitForEvents>(1U, handles(&receipt));
    }
    return receipt;
}

/// Queues a marker and waits for it. Like clFinish, it doesn't report a command that has failed.
CLEF_NOINLINE inline void await_marker(Attempt& attempt, cl_command_queue queue) noexcept {
    Handle<cl_event> marker;
    call<c::EnqueueMarkerWithWaitList>(attempt, queue, 0U, nullptr, &Access::raw(marker));
    if (!attempt.failed()) {
        Attempt ignored;
        call<c::WaitForEvents>(ignored, 1U, handles(&marker));
    }
}

/// Blocks until every command in the queue has ended.
inline void finish_queue(Attempt& attempt, cl_command_queue queue) noexcept {
    call<c::Finish>(attempt, queue);
    // The marker comes second, so that it is flushed alone: among commands that are flushed together, rusticl may
    // report the last one's end before that of the others.
    if (!attempt.failed() && driver_of(queue) == KnownDriver::rusticl) {
        await_marker(attempt, queue);
    }
}

} // namespace clef::detail
