#pragma once

#include <clef/detail/commands/queue_commands.hpp>
#include <clef/transfer.hpp>

#include <type_traits>
#include <utility>

namespace clef {
namespace detail {

/// The sink of async(): it waits for a list of events and gives a new one.
struct EventSink {
    static constexpr bool blocking = false;

    cl_command_queue queue;
    List<cl_event> waits;

    template <auto Function, class... Arguments>
    Result<Event> submit(const Arguments&... arguments) const {
        cl_event event = nullptr;
        if (const auto status = call<Function>(queue, arguments..., waits, &event); !status) [[unlikely]] {
            return Failure{status.error()};
        }
        return Event{Handle<cl_event>::adopt(event)};
    }

    /// Whoever waits for the event must still wait for the list.
    template <class = void>
    Result<Event> skip() const {
        return submit<api::enqueue_marker_with_wait_list>();
    }

    static Transfer guard(Result<Event>&& ticket) { return Transfer{std::move(ticket).value()}; }
};

/// An Event or a Transfer.
template <class T>
concept Awaitable = std::is_class_v<std::remove_cvref_t<T>> && StandsFor<T, cl_event>;

/// Events given one by one, as the array that OpenCL reads. Variables are borrowed; a temporary is kept alive.
template <class... Events>
class FixedWaits {
public:
    explicit FixedWaits(Events&&... events) : raw_{events.raw()..., nullptr} {
        if constexpr (temporaries > 0) {
            Handle<cl_event>* next = kept_.handles;
            (keep(next, std::forward<Events>(events)), ...);
        }
    }

    operator List<cl_event>() const noexcept { return {raw_, sizeof...(Events)}; }

private:
    static constexpr std::size_t temporaries = (0 + ... + (std::is_lvalue_reference_v<Events> ? 0 : 1));

    struct Kept {
        Handle<cl_event> handles[temporaries > 0 ? temporaries : 1];
    };
    struct Nothing {};

    static void keep(Handle<cl_event>*& next, Event&& event) noexcept { *next++ = std::move(Access::holder(event)); }

    template <class Other>
    static void keep(Handle<cl_event>*& next, Other&& event) {
        if constexpr (!std::is_lvalue_reference_v<Other>) {
            *next++ = Handle<cl_event>{event.raw()};
        }
    }

    cl_event raw_[sizeof...(Events) + 1];
    [[no_unique_address]] std::conditional_t<(temporaries > 0), Kept, Nothing> kept_;
};

} // namespace detail

/// A queue's commands, each of which waits for a list of events and returns an Event, or a Transfer if it uses host
/// memory. It borrows the queue.
template <class Waits>
class [[nodiscard]] Async : public detail::QueueCommands<Async<Waits>> {
public:
    Async(cl_command_queue queue, Waits&& waits) : queue_(queue), waits_(std::forward<Waits>(waits)) {}

private:
    friend detail::Access;

    [[nodiscard]] detail::EventSink sink() const noexcept { return {queue_, waits_}; }

    cl_command_queue queue_;
    Waits waits_;
};

} // namespace clef
