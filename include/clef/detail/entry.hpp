// Calls the core functions through the dispatch table, binding each on first use.
#pragma once

#include <clef/detail/dispatch.hpp> // If it isn't found, add Clef's folder generated/ to the include path.
#include <clef/detail/failure.hpp>
#include <clef/loader.hpp>

#include <cstring>
#include <type_traits>

#if !defined(__GNUC__) && !defined(__clang__)
#include <intrin.h>
#endif

namespace clef::detail {

// <atomic> would add a tenth to what Clef costs to compile.
#if defined(__GNUC__) || defined(__clang__)
#define CLEF_LOAD(pointer) __atomic_load_n(&(pointer), __ATOMIC_ACQUIRE)
#define CLEF_STORE(pointer, value) __atomic_store_n(&(pointer), value, __ATOMIC_RELEASE)
inline void* exchange_slot(void** slot, void* value) noexcept {
    return __atomic_exchange_n(slot, value, __ATOMIC_ACQ_REL);
}
#else
#define CLEF_LOAD(pointer) (*static_cast<volatile std::remove_reference_t<decltype(pointer)>*>(&(pointer)))
#define CLEF_STORE(pointer, value) (CLEF_LOAD(pointer) = (value))
inline void* exchange_slot(void** slot, void* value) noexcept { return _InterlockedExchangePointer(slot, value); }
#endif

CLEF_COLD inline const char* slot_name(int slot) noexcept {
    const char* name = slot_names;
    for (; slot > 0; --slot) {
        name += std::strlen(name) + 1;
    }
    return name;
}

CLEF_COLD inline void* find_address(int slot) noexcept {
    void* address = CLEF_LOAD(slots[slot]);
    if (!address) {
        address = library().find(slot_name(slot));
        CLEF_STORE(slots[slot], address);
    }
    return address;
}

CLEF_COLD inline void* address_or_fail(int slot) {
    void* const address = find_address(slot);
    if (!address) {
        fail(slot_name(slot), missing_entry_point);
    }
    return address;
}

// find_entry() and entry() as macros, for the code that every program compiles: each function costs, however small.
#define CLEF_FIND(Command) reinterpret_cast<typename Command::Type>(find_address(Command::slot))
#define CLEF_ENTRY(Command) reinterpret_cast<typename Command::Type>(address_or_fail(Command::slot))

/// Null if the library lacks the function.
template <class Command>
CLEF_INLINE typename Command::Type find_entry() noexcept {
    return CLEF_FIND(Command);
}

/// Throws if the library lacks the function.
template <class Command>
CLEF_INLINE typename Command::Type entry() {
    return CLEF_ENTRY(Command);
}

/// Calls a function that returns its status, and throws if it fails.
template <class Command, class... Arguments>
CLEF_INLINE void run(Arguments... arguments) {
    check(Command::name, CLEF_ENTRY(Command)(arguments...));
}

/// Calls a function that returns a handle or a pointer, and throws if it fails.
template <class Command, class... Arguments>
CLEF_INLINE auto create(Arguments... arguments) {
    cl_int status = 0;
    const auto created = CLEF_ENTRY(Command)(arguments..., &status);
    check(Command::name, status);
    return created;
}

/// An enum or a set of flags as the C function takes it.
template <class Enum>
CLEF_INLINE constexpr auto to_c(Enum value) noexcept {
    return static_cast<std::underlying_type_t<Enum>>(value);
}

} // namespace clef::detail
