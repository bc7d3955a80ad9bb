// The few things that compilers spell differently.
#pragma once

#ifndef __cpp_concepts
#error "Clef needs C++20: compile with -std=c++20, or /std:c++20"
// A missing file is the one error that stops every compiler, before thousands more bury the first.
#include "Clef needs C++20"
#endif

#include <clef/detail/base/khronos.hpp>
#include <clef/library_version.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

// CLEF_COLD marks set-up and diagnosis, and compiles them without optimization. Their run time is the driver's, and
// optimizing them would add a fifth to what a small program costs to compile. It must stay off every path that a loop
// takes. CLEF_INLINE marks the thin templates and accessors that cold code uses everywhere: each would otherwise be
// compiled as an optimized function of its own.
#if defined(__clang__)
#define CLEF_COLD [[clang::optnone]]
#define CLEF_INLINE [[gnu::always_inline]] inline
#elif defined(__GNUC__) && defined(CLEF_MODULE)
// GCC's modules don't take the optimize attribute.
#define CLEF_COLD [[gnu::noinline]]
#define CLEF_INLINE [[gnu::always_inline]] inline
#elif defined(__GNUC__)
#define CLEF_COLD [[gnu::noinline, gnu::optimize("O0")]]
#define CLEF_INLINE [[gnu::always_inline, gnu::optimize("O0")]] inline
#else
#define CLEF_COLD __declspec(noinline)
#define CLEF_INLINE __forceinline
#endif

// CLEF_NOINLINE marks a function that every call goes through, so that a program compiles it once and not at each call.
#ifdef __GNUC__
#define CLEF_NOINLINE [[gnu::noinline]]
#else
#define CLEF_NOINLINE __declspec(noinline)
#endif

// CLEF_CALLED_FROM_COLD marks a function that CLEF_INLINE ones call all over the cold code. Clang would optimize a copy
// of it for each of them. GCC inlines it only into code that it optimizes.
#ifdef __clang__
#define CLEF_CALLED_FROM_COLD CLEF_NOINLINE
#else
#define CLEF_CALLED_FROM_COLD
#endif

// CLEF_UNCHECKED_CALLS marks a function that may call a driver through an older revision's signature.
#ifdef __clang__
#define CLEF_UNCHECKED_CALLS [[clang::no_sanitize("function", "cfi-icall")]]
#else
#define CLEF_UNCHECKED_CALLS
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define CLEF_PRINTF(format_index) [[gnu::format(gnu_printf, format_index, (format_index) + 1)]]
#elif defined(__GNUC__) || defined(__clang__)
#define CLEF_PRINTF(format_index) [[gnu::format(printf, format_index, (format_index) + 1)]]
#else
#define CLEF_PRINTF(format_index)
#endif

// Whatever the build's default, CLEF_SHARED is one thing in the process, and CLEF_UNSHARED one in each shared library.
#ifdef _WIN32
#define CLEF_SHARED
#define CLEF_UNSHARED
#else
#define CLEF_SHARED [[gnu::visibility("default")]]
#define CLEF_UNSHARED [[gnu::visibility("hidden")]]
#endif

// MSVC gives each empty base after the first a byte of its own, unless told otherwise.
#ifdef _MSC_VER
#define CLEF_EMPTY_BASES __declspec(empty_bases)
#else
#define CLEF_EMPTY_BASES
#endif

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define CLEF_EXCEPTIONS 1
#else
#define CLEF_EXCEPTIONS 0
#endif

namespace clef::detail {

/// The classes befriend this, so that Clef's shared code can reach what users can't.
struct Access;

/// The tag of the constructors that take over a reference to a C handle.
struct Adopt {};

/// The type of a driver's callback.
template <class... Parameters>
using Callback = void(CL_CALLBACK*)(Parameters...);

} // namespace clef::detail
