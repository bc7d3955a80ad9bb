// Makes a blocking write end before it returns, so that other queues see its data.
#pragma once

#include <clef/detail/driver/known_drivers.hpp>
#include <clef/detail/object/sink.hpp>

#include <type_traits>

namespace clef::detail {

/// Submits a transfer between the host and a device, as submit() does any command.
///
/// Intel's CPU runtime returns early from a small blocking write that has no event. An event costs other drivers
/// microseconds, so only Intel's are asked for one.
template <class Command, class Sink, class... Arguments>
CLEF_INLINE Handle<cl_event> submit_transfer(Sink sink, bool has_items, Arguments... arguments) {
    if constexpr (std::is_same_v<Command, c::EnqueueReadBuffer> || std::is_same_v<Command, c::EnqueueReadBufferRect> ||
                  std::is_same_v<Command, c::EnqueueReadImage>) {
        return submit<Command>(sink, has_items, arguments...);
    } else {
        const bool must_wait = has_items && !sink.is_async && driver_of(sink.queue) == KnownDriver::intel;
        sink.is_async = sink.is_async || must_wait;
        Handle<cl_event> receipt = submit<Command>(sink, has_items, arguments...);
        if (must_wait) {
            call_or_throw<c::WaitForEvents>(1U, handles(&receipt));
        }
        return receipt;
    }
}

} // namespace clef::detail
