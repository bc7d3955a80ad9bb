// Each command is written once, as a member of a mixin, and hands its C arguments to a sink. The sink adds the queue
// in front, and the wait list and the event behind. A sink has:
//
//   queue                   the C handle of the queue that the command is for
//   blocking                whether a transfer has ended when its call returns
//   submit<Function>(...)   runs an enqueue function of clef::api, and gives a Result of the sink's ticket
//   skip()                  gives a ticket for a command that has nothing to do
//   guard(ticket)           turns the ticket of a transfer into what keeps its host memory safe
#pragma once

#include <clef/detail/access.hpp>
#include <clef/detail/capabilities.hpp>

#include <utility>

namespace clef::detail {

/// The sink of a plain Queue: no wait list, no event, and nothing to return.
struct QueueSink {
    static constexpr bool blocking = true;

    cl_command_queue queue;

    template <auto Function, class... Arguments>
    Result<void> submit(const Arguments&... arguments) const {
        return call<Function>(queue, arguments..., List<cl_event>{}, nullptr);
    }

    static Result<void> skip() noexcept { return {}; }
    static void guard(Result<void>&& ticket) { std::move(ticket).value(); }
};

/// The sink behind a mixin of `Self`.
template <class Self, class Mixin>
inline decltype(auto) sink_of(const Mixin* mixin) noexcept {
    return Access::sink(static_cast<const Self&>(*mixin));
}

/// Submits a command over `count` elements. OpenCL refuses an empty one, so that is skipped.
template <auto Function, class Sink, class... Arguments>
inline auto submit_unless_empty(const Sink& sink, std::size_t count, const Arguments&... arguments) {
    return count == 0 ? sink.skip() : sink.template submit<Function>(arguments...);
}

} // namespace clef::detail
