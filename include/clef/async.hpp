#pragma once

#include <clef/detail/commands/queue_commands.hpp>
#include <clef/transfer.hpp>

#include <type_traits>
#include <utility>

namespace clef {
namespace detail {

/// The sink of async(): it waits for a list of events and gives a new one.
struct EventSink {
    struct Receipt {
        cl_int status;
        cl_event event;
    };

    static constexpr bool blocking = false;

    cl_command_queue queue;
    List<cl_event> waits;

    template <class Command, class... Arguments>
    CLEF_INLINE Receipt submit(Arguments... arguments) const {
        require<Command>(queue);
        cl_event event = nullptr;
        const cl_int status = enqueue_entry<Command>()(queue, arguments..., waits.count(), waits.data(), &event);
        return {status, event};
    }

    /// Whoever waits for the event must still wait for the list.
    template <class = void>
    [[nodiscard]] CLEF_INLINE Receipt skip() const {
        return mark(queue, waits.count(), waits.data());
    }

    template <class = void>
    CLEF_COLD static Receipt mark(cl_command_queue queue, cl_uint count, const cl_event* events) {
        return EventSink{queue, {events, count}}.submit<c::EnqueueMarkerWithWaitList>();
    }

    static Event ticket(Receipt receipt) noexcept { return {Adopt{}, receipt.event}; }
    static Transfer guard(Receipt receipt) noexcept { return Transfer{ticket(receipt)}; }
};

/// An Event or a Transfer.
template <class T>
concept Awaitable = std::is_class_v<std::remove_cvref_t<T>> && StandsFor<T, cl_event>;

/// Holds a reference to a temporary event, which a stored async() would otherwise outlive.
inline Handle<cl_event> keep(Event&& temporary) noexcept { return {Adopt{}, Access::disown(temporary)}; }

template <class Other>
Handle<cl_event> keep(Other&& event) {
    return retained(std::is_lvalue_reference_v<Other> ? nullptr : event.raw());
}

/// Events given one by one, as the array that OpenCL reads. Variables are borrowed, and cost no retain.
template <std::size_t Size>
struct BorrowedWaits {
    cl_event raw[Size > 0 ? Size : 1];

    operator List<cl_event>() const noexcept { return {raw, Size}; }
};

template <std::size_t Size>
struct KeptWaits : BorrowedWaits<Size> {
    Handle<cl_event> kept[Size];
};

template <class... Events>
CLEF_INLINE auto fixed_waits(Events&&... events) {
    if constexpr ((std::is_lvalue_reference_v<Events> && ...)) {
        return BorrowedWaits<sizeof...(Events)>{{events.raw()...}};
    } else {
        return KeptWaits<sizeof...(Events)>{{{events.raw()...}}, {keep(std::forward<Events>(events))...}};
    }
}

} // namespace detail

/// A queue's commands, each of which waits for a list of events and returns an Event, or a Transfer if it uses host
/// memory. It borrows the queue.
template <class Waits>
class [[nodiscard]] Async : public detail::QueueCommands<Async<Waits>> {
public:
    /// The list is made in place.
    template <class MakeWaits>
    CLEF_INLINE Async(cl_command_queue queue, const MakeWaits& make_waits) : queue_(queue), waits_(make_waits()) {}

private:
    friend detail::Access;

    [[nodiscard]] detail::EventSink sink() const noexcept { return {queue_, waits_}; }

    cl_command_queue queue_;
    Waits waits_;
};

} // namespace clef
