// The library that the OpenCL functions come from. Clef links to nothing.
#pragma once

#include <clef/detail/base/config.hpp>

#include <string>

namespace clef::detail {

/// The process's OpenCL library. It is never closed: drivers don't survive being unloaded.
struct Library {
    /// The user's function for finding the others, or null.
    void* (*resolver)(const char* name) = nullptr;
    void* handle = nullptr;
    bool is_open = false;
    /// What to tell the user if there turn out to be no functions.
    std::string problem;

    /// The address of a function, or null if there is none.
    [[nodiscard]] void* find(const char* name) const noexcept;
};

/// Opens the library that the environment names, or else the system's, unless there is a resolver.
void choose_library(Library& library);

/// The first call chooses the library, and a later call's resolver is ignored.
const Library& library(void* (*resolver)(const char* name) = nullptr) noexcept;

/// What to install if the library has no driver.
const char* advice_on_drivers() noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/process/opencl_library.hpp>
#endif
