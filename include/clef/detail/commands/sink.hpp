// Each command is written once, as a member of a mixin, and hands its C arguments to a sink. The sink adds the queue
// in front, and the wait list and the event behind. A sink has:
//
//   queue                   the C handle of the queue that the command is for
//   waits                   the events that the command waits for
//   blocking                whether a transfer has ended when its call returns
//   submit<Command>(...)    calls a C enqueue function, and gives a receipt that has its `status`
//   skip()                  gives a receipt for a command that has nothing to do
//   ticket(receipt)         what a command returns: nothing, an event or a sync point
//   guard(receipt)          what a command that uses host memory returns
#pragma once

#include <clef/detail/access.hpp>
#include <clef/detail/capabilities.hpp>
#include <clef/detail/hot_entry.hpp>

namespace clef::detail {

template <class Command>
CLEF_INLINE typename Command::Type enqueue_entry() {
    if constexpr (std::is_same_v<Command, c::EnqueueNDRangeKernel>) {
        return hot_entry<Command>();
    } else {
        return CLEF_ENTRY(Command);
    }
}

/// The sink of a plain Queue: no wait list, no event, and nothing to return.
struct QueueSink {
    struct Receipt {
        cl_int status;
    };

    static constexpr bool blocking = true;
    static constexpr List<cl_event> waits{};

    cl_command_queue queue;

    template <class Command, class... Arguments>
    CLEF_INLINE Receipt submit(Arguments... arguments) const {
        if constexpr (Versioned<Command>) {
            require_version(queue, Command::name, Command::since);
        }
        return {enqueue_entry<Command>()(queue, arguments..., 0, nullptr, nullptr)};
    }

    CLEF_INLINE static Receipt skip() noexcept { return {}; }
    CLEF_INLINE static void ticket(Receipt /*receipt*/) noexcept {}
    CLEF_INLINE static void guard(Receipt /*receipt*/) noexcept {}
};

template <class Sink>
inline constexpr bool is_blocking = std::remove_cvref_t<Sink>::blocking;

/// The sink behind a mixin of `Self`.
template <class Self, class Mixin>
CLEF_INLINE decltype(auto) sink_of(const Mixin* mixin) noexcept {
    return Access::sink(static_cast<const Self&>(*mixin));
}

/// Submits a command over `count` items, and throws if that fails. OpenCL refuses an empty one, so that is skipped.
/// A launch, which programs repeat far more often, goes to the sink itself.
template <class Command, class Sink, class... Arguments>
CLEF_COLD auto submit(const Sink& sink, std::size_t count, Arguments... arguments) {
    const auto receipt = count == 0 ? sink.skip() : sink.template submit<Command>(arguments...);
    check(Command::name, receipt.status);
    return receipt;
}

} // namespace clef::detail
