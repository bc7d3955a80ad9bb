// Throws, or without exceptions prints the message and aborts.
//
// A program may have files of both kinds. Its linker keeps one body of each function, from either kind, so the body
// without exceptions must throw too if any file has them. Separate names for the two kinds would do as well, but then
// no object of Clef's could pass from one kind of file to the other.
#pragma once

#include <clef/detail/process/throw_hook.hpp>

#include <cstdio>
#include <cstdlib>

namespace clef::detail {

template <class E>
[[noreturn]] void throw_or_abort(const E& error) {
#if CLEF_EXCEPTIONS
    thrower<E>.raise(error);
#else
    if (throw_hook<E>) {
        throw_hook<E>(error);
    }
    std::fprintf(stderr, "%s\n", error.what());
    std::abort();
#endif
}

/// Calls the function, and returns whether it ended without an exception. It is for destructors and callbacks, which
/// have nobody to throw to.
template <class Function>
bool ignore_exceptions(const Function& function) noexcept {
#if CLEF_EXCEPTIONS
    try {
        function();
    } catch (...) {
        return false;
    }
#else
    function();
#endif
    return true;
}

} // namespace clef::detail

#define CLEF_THROW(error) ::clef::detail::throw_or_abort(error)
