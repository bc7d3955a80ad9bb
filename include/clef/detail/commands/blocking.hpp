// The calls that block. Some drivers return from them early, but do wait for an event properly. An event costs other
// drivers microseconds, so only those with such a quirk are asked for one.
#pragma once

#include <clef/detail/commands/submit.hpp>

namespace clef::detail {

/// Whether the driver may return from this blocking command before it has ended.
template <class Command>
bool returns_early(cl_command_queue queue) noexcept {
    return has_quirk(Quirk::waits_only_for_unflushed, queue) ||
           (writes_to_device<Command> && has_quirk(Quirk::small_write_returns_early, queue));
}

/// The `blocking` argument of a transfer or a map.
inline cl_uint blocking_flag(const QueueSink& sink) noexcept { return sink.is_async ? 0 : 1; }

/// Blocks until the commands of an out-of-order queue have ended, which gave no event for a blocking command to wait
/// for. Throws if the driver refuses, or this is a callback.
void prepare_to_block(const char* action, cl_command_queue queue);

/// Submits a blocking command that needs more than its flag.
template <class Command, class Sink, class... Arguments>
Handle<cl_event> submit_and_wait(Sink sink, Arguments... arguments) {
    prepare_to_block(Command::name, sink.queue);
    sink.is_async = returns_early<Command>(sink.queue);
    Handle<cl_event> receipt = submit<Command>(sink, true, arguments...);
    if (sink.is_async) {
        call_or_throw<c::WaitForEvents>(1U, handles(&receipt));
    }
    return receipt;
}

/// Submits a transfer or a map, as submit() does any command. Unless the sink is async, it has ended when this returns.
/// Every blocking command passes through here.
template <class Command, class Sink, class... Arguments>
inline Handle<cl_event> submit_transfer(const Sink& sink, bool has_items, Arguments... arguments) {
    if (has_items && !sink.is_async && !blocks_plainly(sink.queue)) [[unlikely]] {
        return submit_and_wait<Command>(sink, arguments...);
    }
    return submit<Command>(sink, has_items, arguments...);
}

/// Blocks until every command in the queue has ended.
void finish_queue(Attempt& attempt, cl_command_queue queue) noexcept;

/// Returns once the event's command no longer uses the host's memory. It is for destructors, so it reports nothing.
void outlast_transfer(cl_event event) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/blocking.hpp>
#endif
