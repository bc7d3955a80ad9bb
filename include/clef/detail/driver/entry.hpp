// The rows of the dispatch table. The generated dispatch.hpp has one for each core function.
#pragma once

#include <clef/detail/base/config.hpp>

#include <atomic>

namespace clef::detail {

/// How many platforms Clef keeps facts about. Any beyond these work too, and are asked on each call.
inline constexpr std::size_t most_known_platforms = 16;

/// The extension's function that a core function was promoted from. It serves platforms too old for the core's.
struct Fallback {
    const char* extension;
    const char* name;
    /// Its address on each known platform, once that has been found.
    std::atomic<void*> addresses[most_known_platforms]{};
};

/// Where a C function gives its status.
enum class StatusIs { returned, parameter, none };

/// One core function. Its addresses are found on first use.
struct Entry {
    const char* name;
    /// The version of OpenCL that brought the function, as CL_TARGET_OPENCL_VERSION counts: 120 is 1.2.
    cl_uint since;
    Fallback* fallback = nullptr;
    /// The address in the OpenCL library.
    std::atomic<void*> exported{};
    /// The same address, if every platform is new enough for the function. A call then needs no version check.
    std::atomic<void*> unchecked{};
};

} // namespace clef::detail
