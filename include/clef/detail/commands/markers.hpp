// Markers and barriers.
#pragma once

#include <clef/detail/commands/submit.hpp>

namespace clef::detail {

/// With Quirk::ignores_order_commands, runs the commands that a marker or a barrier in an out-of-order queue stands
/// behind. Throws if they wait for a user event.
void run_commands_in_front(const char* action, const QueueSink& sink);

template <class Command, class Sink>
auto submit_marker(const Sink& sink) {
    if constexpr (std::is_base_of_v<QueueSink, Sink>) {
        // A marker with a wait list is an ordinary command.
        const bool orders_queue = sink.waits.empty() || std::is_same_v<Command, c::EnqueueBarrierWithWaitList>;
        if (orders_queue && sink.queue && has_quirk(Quirk::ignores_order_commands, sink.queue)) [[unlikely]] {
            run_commands_in_front(Command::name, sink);
        }
    }
    return submit<Command>(sink, true);
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/markers.hpp>
#endif
