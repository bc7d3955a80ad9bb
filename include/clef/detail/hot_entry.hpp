// For the few functions that programs call in their inner loops: an address that is always callable, so that a call
// costs what it does in C. Each needs a stub of its own, which is why the other functions share a test for null.
#pragma once

#include <clef/detail/entry.hpp>

#include <type_traits>

namespace clef::detail {

template <class Command, class Function = typename Command::Type>
struct HotEntry;

template <class Command, class Returned, class... Parameters>
struct HotEntry<Command, Returned(CL_API_CALL*)(Parameters...)> {
    using Function = typename Command::Type;

    /// Binds the function and calls it.
    CLEF_UNSHARED CLEF_COLD static Returned CL_API_CALL first_call(Parameters... arguments) noexcept {
        if (const auto function = CLEF_FIND(Command)) {
            CLEF_STORE(address, function);
            return function(arguments...);
        }
        if constexpr (std::is_same_v<Returned, cl_int>) {
            return missing_entry_point;
        } else {
            return nullptr;
        }
    }

    CLEF_UNSHARED static inline Function address = first_call;
};

/// If the library lacks the function, the call gives missing_entry_point, or null if it should create an object.
template <class Command>
CLEF_INLINE typename Command::Type hot_entry() noexcept {
    return CLEF_LOAD(HotEntry<Command>::address);
}

} // namespace clef::detail
