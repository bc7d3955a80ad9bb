// Reaches the C functions without Clef. Linking the loader would change how Clef finds it for the whole suite.
#pragma once

#include <clef/detail/base/khronos.hpp>

#include <cstddef>
#include <dlfcn.h>
#include <functional>
#include <stdexcept>
#include <string>

namespace getter_checks {

/// A preloaded library comes first, as it would for a linked program.
inline void* c_function(const char* name) {
    static void* const library =
        dlsym(RTLD_DEFAULT, "clGetPlatformIDs") ? RTLD_DEFAULT : dlopen("libOpenCL.so.1", RTLD_NOW);
    void* const function = dlsym(library, name);
    if (!function) {
        throw std::runtime_error{std::string{"the OpenCL library lacks "} + name};
    }
    return function;
}

/// The arguments' types must be exactly the parameters'.
template <class Returned = cl_int, class... Arguments>
Returned call(void* function, Arguments... arguments) {
    return reinterpret_cast<Returned(CL_API_CALL*)(Arguments...)>(function)(arguments...);
}

/// Calls a function whose last parameter receives its status.
template <class Handle, class... Arguments>
Handle create(void* function, Arguments... arguments) {
    cl_int status = 0;
    const auto handle = call<Handle>(function, arguments..., &status);
    if (status != 0) {
        throw std::runtime_error{"creating an object in C failed with " + std::to_string(status)};
    }
    return handle;
}

struct Request {
    cl_uint id;
    std::size_t input_size = 0;
    const void* input = nullptr;
};

/// An info command with its objects bound.
using Ask = std::function<cl_int(const Request&, std::size_t size, void* value, std::size_t* size_ret)>;

template <class... Objects>
Ask ask(void* function, Objects... objects) {
    return [=](const Request& request, std::size_t size, void* value, std::size_t* size_ret) {
        return call(function, objects..., request.id, size, value, size_ret);
    };
}

template <class... Objects>
Ask ask_with_input(void* function, Objects... objects) {
    return [=](const Request& request, std::size_t size, void* value, std::size_t* size_ret) {
        return call(function, objects..., request.id, request.input_size, request.input, size, value, size_ret);
    };
}

} // namespace getter_checks
