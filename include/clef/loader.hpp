// Finds the OpenCL functions. Clef links to nothing.
#pragma once

#include <clef/detail/shared_library.hpp>

#include <cstdio>

namespace clef {

/// Gives the address of a core OpenCL function, or null if there is none.
using Resolver = void* (*)(const char* name);

namespace detail {

/// Where the functions come from. It has no destructor and is never closed: drivers don't survive unloading.
struct CLEF_SHARED Library {
    Resolver resolver = nullptr;
    void* handle = nullptr;
    bool is_open = false;
    char problem[512] = "";

    [[nodiscard]] void* find(const char* name) const noexcept {
        if (resolver) {
            return resolver(name);
        }
        return is_open ? find_symbol(handle, name) : nullptr;
    }
};

inline bool take_library(Library& library, void* handle) noexcept {
    library.handle = handle;
    library.is_open = find_symbol(handle, "clGetPlatformIDs") != nullptr;
    return library.is_open;
}

CLEF_COLD inline Library find_library(Resolver resolver) noexcept {
    Library library;
    const auto blame = [&](const std::string& problem) {
        std::snprintf(library.problem, sizeof library.problem, "%s", problem.c_str());
    };
    if (resolver) {
        library.resolver = resolver;
        blame("the resolver given to clef::set_resolver has no clGetPlatformIDs");
    } else if (const char* named = environment("CLEF_OPENCL_LIBRARY")) {
        void* handle = open_library(named);
        if (!handle || !take_library(library, handle)) {
            const std::string cause = handle ? "it has no clGetPlatformIDs" : library_error();
            blame(format("CLEF_OPENCL_LIBRARY names %s, which can't be used: %s", named, cause.c_str()));
        }
    } else if (!take_library(library, this_process())) {
        for (const char* name : loader_names) {
            if (void* handle = open_library(name); handle && take_library(library, handle)) {
                return library;
            }
        }
        blame(format("there is no OpenCL loader (%s); %s", loader_names[0], loader_advice));
    }
    return library;
}

/// The first call decides, once for the process.
CLEF_SHARED inline const Library& library(Resolver resolver = nullptr) noexcept {
    static const Library found = find_library(resolver);
    return found;
}

} // namespace detail

/// Takes the OpenCL functions from `resolver`. Returns false, and changes nothing, once Clef has called OpenCL.
[[nodiscard]] inline bool set_resolver(Resolver resolver) noexcept {
    return resolver && detail::library(resolver).resolver == resolver;
}

} // namespace clef
