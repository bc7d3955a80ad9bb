#pragma once

#include <clef/context.hpp>
#include <clef/detail/callbacks/event_callback.hpp>
#include <clef/detail/commands/progress.hpp>
#include <clef/views.hpp>

#include <utility>

namespace clef {

/// The progress of one command; Queue::async gives them. It has a getter for each EventInfo.
///
/// Waiting for it, asking for its status, giving it a callback or naming it in a wait list all get the command started.
class Event : public detail::EventInfoGetters<detail::Object<Event, detail::Handle<cl_event>, EventInfo>> {
public:
    using EventInfoGetters::EventInfoGetters;

    /// Blocks until the command has ended. Throws Error if it failed.
    void wait() const { wait_all(*this); }

    /// Blocks until all have ended: a braced list or a range, of events or transfers. Throws Error if any failed.
    static void wait_all(List<cl_event> events);

    /// Blocks until all of two or more events and transfers have ended. Throws Error if any failed.
    template <detail::StandsFor<cl_event>... Events>
        requires(sizeof...(Events) > 1)
    static void wait_all(const Events&... events) {
        wait_all({events.raw()...});
    }

    /// Calls `function(CommandExecutionStatus)` or `function()` once, on any thread, when the command gets that far or
    /// fails. A negative status is an ErrorCode. The function must not call anything that blocks, but may own anything.
    template <class Function>
    void on_status(CommandExecutionStatus status, Function function) const;

    /// Calls the function as on_status() does, when the command has ended.
    template <class Function>
    void on_complete(Function function) const {
        on_status(CommandExecutionStatus::complete, std::move(function));
    }

    /// The command's times in nanoseconds, once it has ended. Its queue must have profiling enabled.
    [[nodiscard]] ProfilingInfoView profiling() const { return ProfilingInfoView{raw()}; }

    /// The nanoseconds from the command's start to its end. It blocks until the command has ended. Throws Error if the
    /// command failed, its queue has no profiling, or its driver measures no times.
    [[nodiscard]] cl_ulong duration_ns() const;

private:
    friend detail::Access;

    void flush() const noexcept { detail::flush_for_event(raw()); }
};

template <class Function>
void Event::on_status(CommandExecutionStatus status, Function function) const {
    static_assert(std::is_invocable_v<Function&> || std::is_invocable_v<Function&, CommandExecutionStatus>,
                  "the callback must take a CommandExecutionStatus, or nothing");
    auto adapted = [own = std::move(function)](cl_event, [[maybe_unused]] cl_int reached) mutable {
        if constexpr (std::is_invocable_v<Function&>) {
            own();
        } else {
            own(static_cast<CommandExecutionStatus>(reached));
        }
    };
    detail::Closure<decltype(adapted)> closure{std::move(adapted)};
    detail::Attempt attempt;
    detail::call_at_status(attempt, raw(), status, &detail::CalledOnce<decltype(adapted), cl_event, cl_int>::run,
                           closure.get());
    attempt.throw_if_failed();
    closure.hand_over();
    flush();
}

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/classes/event.hpp>
#endif
