// The address of each core function, bound on its first call.
#pragma once

#include <clef/detail/failure.hpp>
#include <clef/loader.hpp>

#include <type_traits>

namespace clef::detail {

// <atomic> would add a third to what Clef costs to compile.
#if defined(__GNUC__) || defined(__clang__)
#define CLEF_ATOMIC_LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_ACQUIRE)
#define CLEF_ATOMIC_STORE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELEASE)
#else
#define CLEF_ATOMIC_LOAD(variable) static_cast<volatile decltype(variable)&>(variable)
#define CLEF_ATOMIC_STORE(variable, value) (CLEF_ATOMIC_LOAD(variable) = (value))
#endif

inline void report_missing(...) noexcept {}
inline void report_missing(cl_int* status) noexcept {
    if (status) {
        *status = missing_entry_point;
    }
}

template <class Command, class Function = typename Command::Type>
struct Entry;

/// `address` is always callable, so no call has to test it. Until it is bound, it leads to `first_call`.
template <class Command, class Returned, class... Parameters>
struct Entry<Command, Returned(CL_API_CALL*)(Parameters...)> {
    /// Fails in the way that the real function would report failure.
    static Returned CL_API_CALL missing(Parameters... arguments) noexcept {
        if constexpr (std::is_same_v<Returned, cl_int>) {
            ((void)arguments, ...);
            return missing_entry_point;
        } else {
            (report_missing(arguments), ...);
            return Returned();
        }
    }

    static typename Command::Type bind() noexcept {
        void* const found = library().find(Command::name);
        const auto function = found ? reinterpret_cast<typename Command::Type>(found) : &missing;
        CLEF_ATOMIC_STORE(address, function);
        return function;
    }

    static Returned CL_API_CALL first_call(Parameters... arguments) noexcept { return bind()(arguments...); }

    static inline typename Command::Type address = &first_call;
};

template <class Command>
inline typename Command::Type entry() noexcept {
    return CLEF_ATOMIC_LOAD(Entry<Command>::address);
}

template <class Command>
bool has_entry() noexcept {
    const auto function = entry<Command>();
    return (function == &Entry<Command>::first_call ? Entry<Command>::bind() : function) != &Entry<Command>::missing;
}

#undef CLEF_ATOMIC_LOAD
#undef CLEF_ATOMIC_STORE

} // namespace clef::detail
