// Where commands go. Each command is written once, in queue.hpp, and hands its C arguments to a sink, which has:
//
//   queue                           the C handle of the queue that the command is for
//   submit<Command>(attempt, ...)   makes the call, and gives a receipt: an event or a sync point
//   skip(attempt)                   gives the receipt of a command that has nothing to do
//
// QueueSink serves a Queue's async(), and PlainSink the Queue itself. A command buffer has a sink that records.
#pragma once

#include <clef/detail/commands/failed_events.hpp>
#include <clef/detail/handles/handle.hpp>
#include <clef/detail/process/observer.hpp>
#include <clef/detail/query/ask.hpp>
#include <clef/list.hpp>

#include <type_traits>

namespace clef::detail {

/// Sends commands to a queue. It puts the queue before a command's arguments, and the wait list and event behind.
struct QueueSink {
    cl_command_queue queue;
    List<cl_event> waits{};
    /// Whether the command gives an event. If it doesn't, the receipt is empty, unless a Profiler needs one.
    bool is_async = false;
    /// Whether a Profiler hears of each call. It is false for the parts of a command that is reported as a whole.
    bool is_reported = true;

    /// Calls any function that ends in a wait list and an event, and returns what it returns.
    template <class Command, class... Arguments>
    CLEF_OLD_INLINE auto enqueue(Attempt& attempt, Handle<cl_event>& event, Arguments... arguments) const noexcept {
        refuse_empty(attempt, Command::name, waits);
        if (!waits.empty() && has_seen_failed_event.load()) [[unlikely]] {
            refuse_failed(attempt, Command::name, waits);
        }
        const Observer* const observer = current_observer.load();
        cl_event* const wanted = is_async || observer ? &Access::raw(event) : nullptr;
        if constexpr (std::is_void_v<typename Command::Created>) {
            call<Command>(attempt, arguments..., waits.count(), waits.data(), wanted);
            report(observer, Command::name, event, arguments...);
        } else {
            const auto created = call<Command>(attempt, arguments..., waits.count(), waits.data(), wanted);
            report(observer, Command::name, event, arguments...);
            return created;
        }
    }

    /// Tells the observer, if there is one, of the command that gave `event`. A failed call gave none.
    template <class... Arguments>
    CLEF_OLD_INLINE void report(const Observer* observer, const char* function, const Handle<cl_event>& event,
                                Arguments... arguments) const noexcept {
        if (observer && is_reported && event.raw()) [[unlikely]] {
            const std::uintptr_t words[] = {as_word(arguments)...};
            observer->add_command({queue, function, {words, sizeof...(arguments)}, {handles(&event), 1}});
        }
    }

    template <class Command, class... Arguments>
    CLEF_OLD_INLINE Handle<cl_event> submit(Attempt& attempt, Arguments... arguments) const noexcept {
        Handle<cl_event> event;
        enqueue<Command>(attempt, event, queue, arguments...);
        return event;
    }

    /// An empty command still gives an event that waits for the list.
    CLEF_OLD_INLINE Handle<cl_event> skip(Attempt& attempt) const noexcept {
        check_queue(attempt);
        return is_async ? mark(attempt) : Handle<cl_event>{};
    }

    /// Fails the attempt if the queue is empty.
    CLEF_OLD_INLINE void check_queue(Attempt& attempt) const noexcept {
        if (!queue) [[unlikely]] {
            refuse_empty(attempt, "queueing a command", HandleKind::queue);
        }
    }

    /// Queues a command that does nothing, and waits for what any other would. A plain marker waits for more in an
    /// out-of-order queue: with no wait list, for every earlier command, and on PoCL even with one.
    CLEF_NOINLINE Handle<cl_event> mark(Attempt& attempt) const noexcept {
        QueueSink own = *this;
        Handle<cl_event> ended;
        if (has(ask_lent<CommandQueueInfo::properties>(attempt, queue),
                CommandQueueProperties::out_of_order_exec_mode_enable)) {
            cl_context context = ask_lent<CommandQueueInfo::context>(attempt, queue);
            if (driver_of(queue) == KnownDriver::pocl) {
                const std::size_t size = 1;
                const char zero = 0;
                const Handle<cl_mem> spare{Adopt{}, call<c::CreateBuffer>(attempt, context, 0U, size, nullptr)};
                own.is_reported = false;
                return own.submit<c::EnqueueFillBuffer>(attempt, spare.raw(), &zero, size, 0U, size);
            }
            if (waits.empty()) {
                ended = {Adopt{}, call<c::CreateUserEvent>(attempt, context)};
                call<c::SetUserEventStatus>(attempt, ended.raw(), to_c(CommandExecutionStatus::complete));
                own.waits = ended;
            }
        }
        return own.submit<c::EnqueueMarkerWithWaitList>(attempt);
    }
};

/// The sink of commands that give no event. As a type of its own, it spares a program without async() compiling mark().
struct PlainSink : QueueSink {
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
    CLEF_OLD_INLINE Handle<cl_event> skip(Attempt& attempt) const noexcept {
        check_queue(attempt);
        return {};
    }
};

/// Submits a command, and throws if that fails. OpenCL refuses a command over no items, so that one is skipped.
template <class Command, class Sink, class... Arguments>
CLEF_OLD_INLINE auto submit(Sink sink, bool has_items, Arguments... arguments) {
    Attempt attempt;
    auto receipt = has_items ? sink.template submit<Command>(attempt, arguments...) : sink.skip(attempt);
    attempt.throw_if_failed();
    return receipt;
}

/// Turns a receipt into what the command returns: nothing, an Event, a Transfer or a sync point.
template <class Completion, class Receipt>
// NOLINTNEXTLINE(performance-unnecessary-value-param): it takes the receipt over, if only to drop it.
CLEF_OLD_INLINE Completion to_completion([[maybe_unused]] Receipt receipt) noexcept {
    if constexpr (std::is_same_v<Completion, Receipt>) {
        return receipt;
    } else if constexpr (!std::is_void_v<Completion>) {
        return {Adopt{}, Access::disown(receipt)};
    }
}

} // namespace clef::detail
