// An OpenCL library for CLEF_OPENCL_LIBRARY. Its device has the name in ODD_NAME, and answers of every wrong size.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstdlib>
#include <cstring>

namespace {

char broken_platform;
char odd_platform;
char odd_device;

struct Reply {
    size_t room;
    void* value;
    size_t* size_ret;

    cl_int bytes(const void* data, size_t size) const {
        if (value) {
            if (room < size) {
                return CL_INVALID_VALUE;
            }
            std::memcpy(value, data, size);
        }
        if (size_ret) {
            *size_ret = size;
        }
        return CL_SUCCESS;
    }

    cl_int text(const char* string) const { return bytes(string, std::strlen(string) + 1); }
};

template <class Handle>
cl_int list(Handle* handles, cl_uint* count_ret, void* first, void* second = nullptr) {
    if (handles) {
        handles[0] = static_cast<Handle>(first);
        if (second) {
            handles[1] = static_cast<Handle>(second);
        }
    }
    *count_ret = second ? 2 : 1;
    return CL_SUCCESS;
}

} // namespace

// The names and signatures are those of the C API.
// NOLINTBEGIN(readability-*)

cl_int clGetPlatformIDs(cl_uint /*room*/, cl_platform_id* platforms, cl_uint* count) {
    return list(platforms, count, &broken_platform, &odd_platform);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type /*type*/, cl_uint /*room*/, cl_device_id* devices,
                      cl_uint* count) {
    return static_cast<void*>(platform) == &odd_platform ? list(devices, count, &odd_device) : CL_OUT_OF_RESOURCES;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_uint query, size_t room, void* value, size_t* size_ret) {
    if (static_cast<void*>(platform) == &broken_platform) {
        return -9999;
    }
    return Reply{room, value, size_ret}.text(query == CL_PLATFORM_VERSION ? "OpenCL 1.2" : "odd");
}

cl_int clGetDeviceInfo(cl_device_id /*device*/, cl_uint query, size_t room, void* value, size_t* size_ret) {
    const Reply reply{room, value, size_ret};
    const cl_uint sevens[] = {7, 7, 7};
    switch (query) {
    case CL_DEVICE_NAME:
        return reply.text(std::getenv("ODD_NAME"));
    case CL_DEVICE_VERSION:
        return reply.text("OpenCL 1.2");
    case CL_DEVICE_EXTENSIONS:
        return reply.text("cl_khr_fp16 cl_khr_semaphore");
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return reply.bytes(sevens, 4);
    case CL_DEVICE_VENDOR_ID:
        return reply.bytes(sevens, 8);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return reply.bytes(sevens, 9);
    default:
        return CL_INVALID_VALUE;
    }
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id /*platform*/, const char* name) {
    return std::strcmp(name, "clRetainSemaphoreKHR") == 0 ? &odd_device : nullptr;
}

// NOLINTEND(readability-*)
