// The events that were given to async() one by one, as the array that OpenCL reads.
#pragma once

#include <clef/detail/object/handle.hpp>
#include <clef/list.hpp>

#include <type_traits>
#include <utility>

namespace clef::detail {

/// An Event or a Transfer.
template <class T>
concept Awaitable = std::is_class_v<std::remove_cvref_t<T>> && StandsFor<T, cl_event>;

/// A wait list of events that are all variables. It borrows them, so it costs no retain.
template <std::size_t Size>
struct BorrowedWaits {
    template <class... Events>
    explicit BorrowedWaits(const Events&... events) noexcept : raw{events.raw()...} {}

    operator List<cl_event>() const noexcept { return {raw, Size}; }

    cl_event raw[Size > 0 ? Size : 1];
};

/// A wait list with temporary events in it. It keeps those alive, since a stored async() would outlive them.
template <std::size_t Size>
struct KeptWaits : BorrowedWaits<Size> {
    template <class... Events>
    explicit KeptWaits(Events&&... events)
        : BorrowedWaits<Size>(events...), kept{keep(std::forward<Events>(events))...} {}

    Handle<cl_event> kept[Size];

private:
    template <class Given>
    static Handle<cl_event> keep(Given&& event) {
        if constexpr (std::is_lvalue_reference_v<Given>) {
            return {};
        } else if constexpr (std::is_same_v<Given, Event>) {
            return {Adopt{}, Access::disown(event)};
        } else {
            return retained(event.raw());
        }
    }
};

/// The wait list for these arguments, whose types are deduced from forwarding references.
template <class... Events>
using WaitsFor = std::conditional_t<(std::is_lvalue_reference_v<Events> && ...), BorrowedWaits<sizeof...(Events)>,
                                    KeptWaits<sizeof...(Events)>>;

} // namespace clef::detail
