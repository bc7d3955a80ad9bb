// How Clef is being compiled, and the few things that compilers spell differently.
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

// Whether headers include their bodies from impl/. With CLEF_COMPILED only src/clef.cpp does.
#ifndef CLEF_DEFINE_BODIES
#ifdef CLEF_COMPILED
#define CLEF_DEFINE_BODIES 0
#else
#define CLEF_DEFINE_BODIES 1
#endif
#endif

// One of these stands before each body in impl/. CLEF_COLD is for set-up and diagnosis, whose run time is the driver's.
// Where the bodies are included, such code is left unoptimized, since every file of the program compiles it anew.
#ifdef CLEF_COMPILED
#define CLEF_INLINE
#else
#define CLEF_INLINE inline
#endif

#if defined(CLEF_COMPILED) && defined(__GNUC__)
#define CLEF_COLD [[gnu::cold]]
#elif !defined(CLEF_COMPILED) && defined(__clang__)
#define CLEF_COLD [[clang::optnone]] inline
#elif !defined(CLEF_COMPILED) && defined(__GNUC__) && !defined(CLEF_MODULE) // GCC's modules refuse this attribute.
#define CLEF_COLD [[gnu::optimize("O0")]] inline
#else
#define CLEF_COLD CLEF_INLINE
#endif

// CLEF_ALWAYS_INLINE is for a few short functions on the path of every command, where a call costs as much as the body.
// GCC stops inlining once a file has grown by a fixed share, which src/clef.cpp does. Where the bodies are included,
// it forces nothing, since that would lengthen the compilation of the cold code.
#if defined(CLEF_COMPILED) && defined(__GNUC__)
#define CLEF_ALWAYS_INLINE [[gnu::always_inline]] inline
#else
#define CLEF_ALWAYS_INLINE inline
#endif

// CLEF_CLEAR_PADDING(pointer) zeroes the padding of an object. It is defined only if the compiler can do that.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 11
#define CLEF_CLEAR_PADDING __builtin_clear_padding
#endif

// CLEF_UNCHECKED_CALLS marks a function that may call a driver through an older revision's signature.
#ifdef __clang__
#define CLEF_UNCHECKED_CALLS [[clang::no_sanitize("function", "cfi-icall")]]
#else
#define CLEF_UNCHECKED_CALLS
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
