// Calls the core functions through the dispatch table, binding each on first use.
#pragma once

#include <clef/detail/dispatch.hpp>
#include <clef/detail/failure.hpp>
#include <clef/loader.hpp>

#include <type_traits>

#if !defined(__GNUC__) && !defined(__clang__)
#include <intrin.h>
#endif

namespace clef::detail {

// <atomic> would add a tenth to what Clef costs to compile.
#if defined(__GNUC__) || defined(__clang__)
CLEF_INLINE void* load_slot(void** slot) noexcept { return __atomic_load_n(slot, __ATOMIC_ACQUIRE); }
CLEF_INLINE void store_slot(void** slot, void* address) noexcept { __atomic_store_n(slot, address, __ATOMIC_RELEASE); }
CLEF_INLINE void* exchange_slot(void** slot, void* address) noexcept {
    return __atomic_exchange_n(slot, address, __ATOMIC_ACQ_REL);
}
#else
CLEF_INLINE void* exchange_slot(void* volatile* slot, void* address) noexcept {
    return _InterlockedExchangePointer(slot, address);
}
CLEF_INLINE void* load_slot(void* volatile* slot) noexcept { return *slot; }
CLEF_INLINE void store_slot(void* volatile* slot, void* address) noexcept { *slot = address; }
#endif

CLEF_COLD inline void* bind_slot(void** slot, const char* name) noexcept {
    void* const address = library().find(name);
    store_slot(slot, address);
    return address;
}

CLEF_COLD inline void* bind_slot_or_fail(void** slot, const char* name) {
    void* const address = bind_slot(slot, name);
    check(name, address ? 0 : missing_entry_point);
    return address;
}

inline void* find_address(void** slot, const char* name) noexcept {
    if (void* const address = load_slot(slot)) [[likely]] {
        return address;
    }
    return bind_slot(slot, name);
}

inline void* address_or_fail(void** slot, const char* name) {
    if (void* const address = load_slot(slot)) [[likely]] {
        return address;
    }
    return bind_slot_or_fail(slot, name);
}

/// Null if the library lacks the function.
template <class Command>
CLEF_INLINE typename Command::Type find_entry() noexcept {
    return reinterpret_cast<typename Command::Type>(find_address(&slots[Command::slot], Command::name));
}

/// Throws if the library lacks the function.
template <class Command>
CLEF_INLINE typename Command::Type entry() {
    return reinterpret_cast<typename Command::Type>(address_or_fail(&slots[Command::slot], Command::name));
}

/// Calls a function that returns its status, and throws if it fails.
template <class Command, class... Arguments>
CLEF_INLINE void run(Arguments... arguments) {
    check(Command::name, entry<Command>()(arguments...));
}

/// Calls a function that returns a handle or a pointer, and throws if it fails.
template <class Command, class... Arguments>
CLEF_INLINE auto create(Arguments... arguments) {
    cl_int status = 0;
    const auto created = entry<Command>()(arguments..., &status);
    check(Command::name, status);
    return created;
}

/// An enum or a set of flags as the C function takes it.
template <class Enum>
CLEF_INLINE constexpr auto to_c(Enum value) noexcept {
    return static_cast<std::underlying_type_t<Enum>>(value);
}

} // namespace clef::detail
