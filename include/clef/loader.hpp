// Finds the OpenCL functions. Clef links to nothing.
#pragma once

#include <clef/detail/base/system.hpp>
#include <clef/detail/process/opencl_library.hpp>

namespace clef {

/// Gives the address of a core OpenCL function, or null if there is none.
using Resolver = void* (*)(const char* name);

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
