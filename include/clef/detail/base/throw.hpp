// Throws, or without exceptions prints the message and aborts.
//
// A program may have files of both kinds. Its linker keeps one body of each inline function, from either kind, so the
// body without exceptions must throw too if any file has them. Separate names for the two kinds would do as well, but
// then no object of Clef's could pass from one kind of file to the other.
#pragma once

#include <clef/detail/base/config.hpp>

namespace clef::detail {

/// A function that throws an E. It is null unless a file with exceptions is loaded.
template <class E>
CLEF_SHARED inline void (*lent_throw)(const E&) = nullptr;

#if CLEF_EXCEPTIONS

/// Lends such a function for as long as its own shared library stays loaded.
template <class E>
struct CLEF_UNSHARED ThrowLender {
    [[noreturn]] CLEF_COLD static void throw_it(const E& error) { throw error; }

    CLEF_INLINE ThrowLender() noexcept { lent_throw<E> = lent_throw<E> ? lent_throw<E> : throw_it; }
    ThrowLender(const ThrowLender&) = delete;
    CLEF_COLD ~ThrowLender() { lent_throw<E> = lent_throw<E> == throw_it ? nullptr : lent_throw<E>; }
};

template <class E>
CLEF_UNSHARED inline const ThrowLender<E> throw_lender;

template <class E>
[[noreturn]] CLEF_INLINE void throw_or_abort(const E& error) {
    throw_lender<E>.throw_it(error);
}

#else

template <class E>
[[noreturn]] CLEF_COLD void throw_or_abort(const E& error) {
    if (lent_throw<E>) {
        lent_throw<E>(error);
    }
    std::fprintf(stderr, "%s\n", error.what());
    std::abort();
}

#endif

} // namespace clef::detail

#define CLEF_THROW(error) ::clef::detail::throw_or_abort(error)
