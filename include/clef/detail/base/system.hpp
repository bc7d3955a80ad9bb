// What Clef needs of the operating system: its dynamic loader and its environment.
#pragma once

#include <clef/detail/base/config.hpp>

namespace clef::detail {

/// The handle with which find_symbol() searches what the process has already loaded.
void* this_process() noexcept;

/// Loads a shared library. If that fails it gives null, and library_error() says why.
void* open_library(const char* name) noexcept;
const char* library_error() noexcept;

/// The address of a library's symbol, or null if it has none of that name.
void* find_symbol(void* library, const char* name) noexcept;

/// Keeps the shared library that holds the address from being unloaded.
void keep_loaded(void* address) noexcept;

/// Has the child of each later fork() call the function. Returns false if that can't be arranged.
bool call_in_forked_child(void (*function)() noexcept) noexcept;

/// Whether the system has already stopped the process's other threads, as Windows does before a DLL's destructors.
bool have_other_threads_ended() noexcept;

/// The size of a new thread's stack, unless its maker asks for another.
std::size_t default_stack_bytes() noexcept;

/// An environment variable's value, or null if it is unset or empty.
const char* environment(const char* name) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/base/system.hpp>
#endif
