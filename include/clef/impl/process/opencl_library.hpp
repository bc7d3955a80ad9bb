#pragma once

#include <clef/detail/base/concat.hpp>
#include <clef/detail/process/instance.hpp>
#include <clef/detail/types/throw.hpp>
#include <clef/impl/process/library_search.hpp>

#include <mutex>

namespace clef::detail {

struct CLEF_SHARED LibraryChoice {
    std::mutex mutex;
    bool is_made = false;
    Library library;
};

/// The function whose presence shows that a library is OpenCL's.
inline constexpr const char* first_opencl_function = "clGetPlatformIDs";

CLEF_COLD bool try_library(Library& library, void* handle) noexcept {
    library.handle = handle;
    library.is_open = find_opencl_function(handle, first_opencl_function) != nullptr;
    return library.is_open;
}

CLEF_COLD bool try_library(Library& library, const char* name) noexcept {
    library.handle = open_opencl_library(name);
    return library.handle != nullptr && try_library(library, library.handle);
}

CLEF_COLD void choose_library(Library& library) {
    if (library.resolver) {
        library.problem = concat("the resolver given to clef::set_resolver has no ", first_opencl_function);
    } else if (const char* const named = environment("CLEF_OPENCL_LIBRARY")) {
        if (!try_library(library, named)) {
            library.problem =
                concat("CLEF_OPENCL_LIBRARY names ", named,
                       ", which can't be used: ", library.handle ? "it is not an OpenCL library" : library_error());
        }
    } else if (!try_library(library, this_process())) {
        for (const char* name : loader_names) {
            if (try_library(library, name)) {
                return;
            }
        }
        library.problem = concat("there is no OpenCL loader (", loader_names[0], "); ", loader_advice);
    }
}

CLEF_COLD const Library& library(void* (*resolver)(const char* name)) noexcept {
    auto& choice = process_wide<LibraryChoice>();
    const std::scoped_lock lock{choice.mutex};
    if (!choice.is_made) {
        choice.is_made = true;
        choice.library.resolver = resolver;
        ignore_exceptions([&choice] { choose_library(choice.library); });
    }
    return choice.library;
}

CLEF_COLD void* Library::find(const char* name) const noexcept {
    if (resolver) {
        return resolver(name);
    }
    return is_open ? find_opencl_function(handle, name) : nullptr;
}

CLEF_COLD const char* advice_on_drivers() noexcept { return driver_advice; }

} // namespace clef::detail
