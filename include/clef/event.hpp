#pragma once

#include <clef/context.hpp>
#include <clef/views.hpp>

namespace clef {
namespace detail {

/// The wait only says that some command failed; the events say which, and how.
template <class = void>
CLEF_COLD void wait_for(const cl_event* events, cl_uint count) {
    const cl_int status = entry<c::WaitForEvents>()(count, events);
    for (cl_uint i = 0; i < count && status != 0; ++i) {
        Inquiry inquiry;
        const auto type = static_cast<long long>(inquiry.get(about<EventInfo::command_type>, events[i]));
        const auto ending = static_cast<cl_int>(inquiry.get(about<EventInfo::command_execution_status>, events[i]));
        if (ending < 0) {
            fail(c::WaitForEvents::name, code_of(status), "%s ended with %s (%d)",
                 name_of_value(inquiry, value_names<CommandType>, type),
                 name_of_value(inquiry, value_names<ErrorCode>, ending), ending);
        }
    }
    check(c::WaitForEvents::name, status);
}

} // namespace detail

/// The progress of one command; Queue::async gives them. It has a getter for each EventInfo.
class CLEF_EMPTY_BASES Event : public detail::Handle<cl_event>,
                               public detail::FromRaw<Event>,
                               public detail::EventInfoGetters<detail::Queries<Event, EventInfo>> {
public:
    using Handle::Handle;

    /// Blocks until the command has ended, and throws if it failed.
    template <class = void>
    void wait() const {
        detail::wait_for(detail::handles(this), 1);
    }

    /// Blocks until all have ended: a braced list or a range, of events or transfers. Throws if any failed.
    template <class = void>
    static void wait_all(List<cl_event> events) {
        if (!events.empty()) {
            detail::wait_for(events.data(), events.count());
        }
    }

    template <detail::StandsFor<cl_event>... Events>
        requires(sizeof...(Events) > 1)
    static void wait_all(const Events&... events) {
        wait_all({events.raw()...});
    }

    /// Calls `function(CommandExecutionStatus)` or `function()` once, on any thread, when the command gets that far or
    /// fails. A negative status is an ErrorCode. The function must not call anything that blocks.
    template <class Function>
    void on_status(CommandExecutionStatus status, Function function) const {
        static_assert(std::is_invocable_v<Function&> || std::is_invocable_v<Function&, CommandExecutionStatus>,
                      "the callback must take a CommandExecutionStatus, or nothing");
        auto adapted = [own = std::move(function)](cl_event, [[maybe_unused]] cl_int reached) mutable {
            if constexpr (std::is_invocable_v<Function&>) {
                own();
            } else {
                own(static_cast<CommandExecutionStatus>(reached));
            }
        };
        detail::call_back_once<detail::c::SetEventCallback, cl_event, cl_int>(std::move(adapted), raw(),
                                                                              detail::to_c(status));
    }

    template <class Function>
    void on_complete(Function function) const {
        on_status(CommandExecutionStatus::complete, std::move(function));
    }

    /// The command's times in nanoseconds, once it has ended. Its queue must have profiling enabled.
    template <class = void>
    [[nodiscard]] ProfilingInfoView profiling() const {
        return ProfilingInfoView{raw()};
    }

    /// From the start of profiling() to its end.
    template <class Self = Event>
    [[nodiscard]] cl_ulong duration_ns() const {
        const auto times = static_cast<const Self&>(*this).profiling();
        return times.end() - times.start();
    }
};

} // namespace clef
