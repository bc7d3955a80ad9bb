// Finds the OpenCL functions. Clef links to nothing.
#pragma once

#include <clef/detail/base/opencl_library.hpp>

#include <cstdio>

namespace clef {

/// Gives the address of a core OpenCL function, or null if there is none.
using Resolver = void* (*)(const char* name);

namespace detail {

/// Where the functions come from. It is never closed: drivers don't survive being unloaded.
struct CLEF_SHARED Library {
    CLEF_COLD explicit Library(Resolver given) noexcept : resolver(given) {
        const char* const named = environment("CLEF_OPENCL_LIBRARY");
        if (given) {
            std::snprintf(problem, sizeof problem, "the resolver given to clef::set_resolver has no %s",
                          first_function);
        } else if (named) {
            if (!open(named)) {
                std::snprintf(problem, sizeof problem, "CLEF_OPENCL_LIBRARY names %s, which can't be used: %s", named,
                              handle ? "it is not an OpenCL library" : library_error());
            }
        } else {
            handle = this_process();
            is_open = find_opencl_function(handle, first_function) != nullptr;
            for (const char* name : loader_names) {
                is_open = is_open || open(name);
            }
            std::snprintf(problem, sizeof problem, "there is no OpenCL loader (%s); %s", loader_names[0],
                          loader_advice);
        }
    }

    CLEF_COLD bool open(const char* name) noexcept {
        handle = open_opencl_library(name);
        is_open = handle != nullptr && find_opencl_function(handle, first_function) != nullptr;
        return is_open;
    }

    [[nodiscard]] CLEF_COLD void* find(const char* name) const noexcept {
        if (resolver) {
            return resolver(name);
        }
        return is_open ? find_opencl_function(handle, name) : nullptr;
    }

    static constexpr const char* first_function = "clGetPlatformIDs";

    Resolver resolver;
    void* handle = nullptr;
    bool is_open = false;
    /// What to tell the user if there turn out to be no functions.
    char problem[512] = {};
};

/// The process's OpenCL library. The first call chooses it, and a later call's resolver is ignored.
CLEF_SHARED CLEF_COLD inline const Library& library(Resolver resolver = nullptr) noexcept {
    static const Library found{resolver};
    return found;
}

} // namespace detail

/// Takes the OpenCL functions from `resolver`. Returns false, and changes nothing, once Clef has called OpenCL. A
/// shared library that holds the resolver stays loaded from then on.
[[nodiscard]] inline bool set_resolver(Resolver resolver) noexcept {
    if (resolver == nullptr || detail::library(resolver).resolver != resolver) {
        return false;
    }
    detail::keep_loaded(reinterpret_cast<void*>(resolver));
    return true;
}

} // namespace clef
