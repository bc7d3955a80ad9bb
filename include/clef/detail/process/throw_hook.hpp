// Lets code that was compiled without exceptions throw, in a program that has them elsewhere.
#pragma once

#include <clef/detail/base/config.hpp>

namespace clef::detail {

/// A function that throws an E. It is null unless a file with exceptions is loaded.
template <class E>
CLEF_SHARED inline void (*throw_hook)(const E&) = nullptr;

#if CLEF_EXCEPTIONS

/// Sets the hook, unless another shared library has, for as long as its own stays loaded.
template <class E>
struct CLEF_UNSHARED Thrower {
    [[noreturn]] static void raise(const E& error) { throw error; }

    Thrower() noexcept { throw_hook<E> = throw_hook<E> ? throw_hook<E> : raise; }
    Thrower(const Thrower&) = delete;
    ~Thrower() { throw_hook<E> = throw_hook<E> == raise ? nullptr : throw_hook<E>; }
};

template <class E>
CLEF_UNSHARED inline const Thrower<E> thrower;

#endif

} // namespace clef::detail
