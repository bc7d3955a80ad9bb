// A fake OpenCL library with one platform, which has no device and is named after the library's file.
// With WRAPPER it is like Google's for Pixels, and with NO_PLATFORM like a loader that finds no driver.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstring>

#include <dlfcn.h>

namespace {

char only_platform;

cl_int get_platform_ids([[maybe_unused]] cl_uint room, [[maybe_unused]] cl_platform_id* platforms,
                        [[maybe_unused]] cl_uint* count) {
#ifdef NO_PLATFORM
    constexpr cl_int platform_not_found = -1001;
    return platform_not_found;
#else
    if (room > 0) {
        *platforms = reinterpret_cast<cl_platform_id>(&only_platform);
    }
    if (count) {
        *count = 1;
    }
    return CL_SUCCESS;
#endif
}

cl_int get_platform_info(cl_platform_id /*platform*/, cl_uint query, size_t room, void* value, size_t* size) {
    Dl_info place{};
    dladdr(&only_platform, &place);
    const char* const text = query == CL_PLATFORM_NAME ? place.dli_fname : "OpenCL 1.2 fake";
    const size_t bytes = std::strlen(text) + 1;
    if (room >= bytes) {
        std::memcpy(value, text, bytes);
    }
    if (size) {
        *size = bytes;
    }
    return CL_SUCCESS;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are the vendors'.
#ifdef WRAPPER

static bool is_enabled = false;

extern "C" void enableOpenCL() { is_enabled = true; }

extern "C" void* loadOpenCLPointer(const char* name) {
    if (is_enabled && std::strcmp(name, "clGetPlatformIDs") == 0) {
        return reinterpret_cast<void*>(get_platform_ids);
    }
    return is_enabled && std::strcmp(name, "clGetPlatformInfo") == 0 ? reinterpret_cast<void*>(get_platform_info)
                                                                     : nullptr;
}

#else

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id* platforms, cl_uint* num_platforms) {
    return get_platform_ids(num_entries, platforms, num_platforms);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, size_t param_value_size,
                         void* param_value, size_t* param_value_size_ret) {
    return get_platform_info(platform, param_name, param_value_size, param_value, param_value_size_ret);
}

#endif
// NOLINTEND(readability-identifier-naming)
