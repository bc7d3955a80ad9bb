// Where commands go. Each command is written once, and hands its C arguments to a sink, which has:
//
//   queue                           the C handle of the queue that the command is for
//   submit<Command>(attempt, ...)   makes the call, and gives a receipt: an event or a sync point
//   skip(attempt)                   gives the receipt of a command that has nothing to do
//
// QueueSink serves a Queue and its async(). A command buffer has a sink that records.
#pragma once

#include <clef/detail/commands/progress.hpp>
#include <clef/detail/handles/handle.hpp>
#include <clef/detail/process/hooks.hpp>
#include <clef/detail/process/observer.hpp>
#include <clef/detail/query/ask.hpp>
#include <clef/list.hpp>

#include <type_traits>

namespace clef::detail {

/// Sends commands to a queue. It puts the queue before a command's arguments, and the wait list and event behind.
struct QueueSink {
    cl_command_queue queue;
    /// prepare_command() may replace it for the length of one call.
    mutable List<cl_event> waits{};
    /// Whether the command gives an event. If it doesn't, the receipt is empty, unless Clef needs one.
    bool is_async = false;
    /// Whether a Profiler hears of each call. It is false for Clef's own commands, and for the parts of a command that
    /// is reported as a whole.
    bool is_reported = true;

    /// Calls any function that ends in a wait list and an event, and returns what it returns. Every command that Clef
    /// puts in a user's queue passes through here.
    template <class Command, class... Arguments>
    CLEF_ALWAYS_INLINE typename Command::Created enqueue(Attempt& attempt, Handle<cl_event>& event,
                                                         Arguments... arguments) const noexcept {
        if (Command::is_core && waits.empty() && !current_observer.load() && count_routine_command(queue)) [[likely]] {
            return call<Command>(attempt, arguments..., 0U, nullptr, is_async ? &Access::raw(event) : nullptr);
        }
        return enqueue_in_full<Command>(attempt, event, arguments...);
    }

    template <class Command, class... Arguments>
    CLEF_ALWAYS_INLINE Handle<cl_event> submit(Attempt& attempt, Arguments... arguments) const noexcept {
        Handle<cl_event> event;
        enqueue<Command>(attempt, event, queue, arguments...);
        return event;
    }

    /// Through async(), a command that has nothing to do still gives an event that waits for the list.
    Handle<cl_event> skip(Attempt& attempt) const noexcept;

private:
    /// What enqueue() does for a command that has a wait list or an observer, or whose queue needs attention.
    template <class Command, class... Arguments>
    typename Command::Created enqueue_in_full(Attempt& attempt, Handle<cl_event>& event,
                                              Arguments... arguments) const noexcept {
        const bool is_kept = prepare_command(attempt, Command::name, queue, waits);
        const Observer* const observer = current_observer.load();
        cl_event* const wanted = is_async || observer || is_kept ? &Access::raw(event) : nullptr;
        if constexpr (std::is_void_v<typename Command::Created>) {
            call<Command>(attempt, arguments..., waits.count(), waits.data(), wanted);
            keep(is_kept, event);
            report(observer, Command::name, event, arguments...);
            if constexpr (!Command::is_core) {
                tell_sanitizer(&SanitizerHooks::add_extension_command, queue, Command::name);
            }
        } else {
            const auto created = call<Command>(attempt, arguments..., waits.count(), waits.data(), wanted);
            keep(is_kept, event);
            report(observer, Command::name, event, arguments...);
            return created;
        }
    }

    void keep(bool is_kept, const Handle<cl_event>& event) const noexcept {
        if (is_kept) [[unlikely]] {
            keep_gated_event(queue, waits, event.raw());
        }
    }

    /// Tells the observer, if there is one, of the command that gave `event`. A failed call gave none.
    template <class... Arguments>
    void report(const Observer* observer, const char* function, const Handle<cl_event>& event,
                Arguments... arguments) const noexcept {
        if (observer && is_reported && event.raw()) [[unlikely]] {
            const std::uintptr_t words[] = {as_word(arguments)...};
            observer->add_command({queue, function, {words, sizeof...(arguments)}, {handles(&event), 1}});
        }
    }
};

/// Turns a receipt into what the command returns: nothing, an Event, a Transfer or a sync point.
template <class Completion, class Receipt>
// NOLINTNEXTLINE(performance-unnecessary-value-param): it takes the receipt over, if only to drop it.
Completion to_completion([[maybe_unused]] Receipt receipt) noexcept {
    if constexpr (std::is_same_v<Completion, Receipt>) {
        return receipt;
    } else if constexpr (!std::is_void_v<Completion>) {
        return {Adopt{}, Access::disown(receipt)};
    }
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/sink.hpp>
#endif
