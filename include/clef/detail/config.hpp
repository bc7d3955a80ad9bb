// The few things that compilers spell differently.
#pragma once

#ifndef __cpp_concepts
#error "Clef needs C++20: compile with -std=c++20, or /std:c++20"
// A missing file is the one error that stops every compiler, before thousands more bury the first.
#include "Clef needs C++20"
#endif

#include <clef/detail/khronos.hpp>
#include <clef/library_version.hpp>

#include <cstddef>
#include <cstdint>

// CLEF_COLD marks set-up and diagnosis, whose run time is the driver's. Optimizing that code would be most of what Clef
// costs to compile. Nothing is inlined into it but CLEF_INLINE, so it keeps to plain functions and C strings.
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

/// The type of a driver's callback.
template <class... Parameters>
using Callback = void(CL_CALLBACK*)(Parameters...);

} // namespace clef::detail
