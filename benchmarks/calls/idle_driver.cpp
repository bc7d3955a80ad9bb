// An OpenCL library that answers a few queries and otherwise does nothing, so that only a binding's own cost is left.
#include "operations.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <cstring>

namespace {

char the_object;
std::size_t call_count = 0;

cl_int succeed() {
    ++call_count;
    return CL_SUCCESS;
}

template <class Handle>
Handle handle() {
    return reinterpret_cast<Handle>(&the_object);
}

template <class Handle>
Handle created(cl_int* status) {
    *status = succeed();
    return handle<Handle>();
}

template <class T>
cl_int answer(const T& answer, void* value, std::size_t* size) {
    if (value != nullptr) {
        std::memcpy(value, &answer, sizeof(T[1]));
    }
    if (size != nullptr) {
        *size = sizeof(T[1]);
    }
    return succeed();
}

template <class Handle>
cl_int list_one(Handle* handles, cl_uint* count) {
    if (handles != nullptr) {
        *handles = handle<Handle>();
    }
    if (count != nullptr) {
        *count = 1;
    }
    return succeed();
}

} // namespace

extern "C" std::size_t idle_driver_calls() { return call_count; }

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name,
// readability-non-const-parameter)
cl_int clGetPlatformIDs(cl_uint, cl_platform_id* platforms, cl_uint* count) { return list_one(platforms, count); }
cl_int clGetDeviceIDs(cl_platform_id, cl_device_type, cl_uint, cl_device_id* devices, cl_uint* count) {
    return list_one(devices, count);
}

cl_int clGetPlatformInfo(cl_platform_id, cl_platform_info, size_t, void* value, size_t* size) {
    return answer("OpenCL 3.0 idle", value, size);
}

cl_int clGetDeviceInfo(cl_device_id, cl_device_info query, size_t, void* value, size_t* size) {
    if (query == CL_DEVICE_MAX_COMPUTE_UNITS) [[likely]] {
        return answer(cl_uint{8}, value, size);
    }
    switch (query) {
    case CL_DEVICE_PARENT_DEVICE:
        return answer(cl_device_id{}, value, size);
    case CL_DEVICE_PLATFORM:
        return answer(handle<cl_platform_id>(), value, size);
    case CL_DEVICE_TYPE:
        return answer(cl_device_type{CL_DEVICE_TYPE_GPU}, value, size);
    default:
        return answer("OpenCL 3.0 on a device that does nothing", value, size);
    }
}

cl_int clGetContextInfo(cl_context, cl_context_info, size_t, void* value, size_t* size) {
    return answer(handle<cl_device_id>(), value, size);
}

cl_int clGetKernelInfo(cl_kernel, cl_kernel_info query, size_t, void* value, size_t* size) {
    return query == CL_KERNEL_NUM_ARGS ? answer(cl_uint{4}, value, size) : answer(handle<cl_context>(), value, size);
}

cl_int clGetKernelArgInfo(cl_kernel, cl_uint, cl_kernel_arg_info, size_t, void*, size_t*) {
    return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
}

cl_mem clCreateBuffer(cl_context, cl_mem_flags, size_t, void*, cl_int* status) { return created<cl_mem>(status); }
cl_int clSetKernelArg(cl_kernel, cl_uint, size_t, const void*) { return succeed(); }

cl_int clEnqueueNDRangeKernel(cl_command_queue, cl_kernel, cl_uint, const size_t*, const size_t*, const size_t*,
                              cl_uint, const cl_event*, cl_event* event) {
    if (event != nullptr) {
        *event = handle<cl_event>();
    }
    return succeed();
}

cl_int clRetainDevice(cl_device_id) { return succeed(); }
cl_int clReleaseDevice(cl_device_id) { return succeed(); }
cl_int clRetainContext(cl_context) { return succeed(); }
cl_int clReleaseContext(cl_context) { return succeed(); }
cl_int clRetainCommandQueue(cl_command_queue) { return succeed(); }
cl_int clReleaseCommandQueue(cl_command_queue) { return succeed(); }
cl_int clRetainKernel(cl_kernel) { return succeed(); }
cl_int clReleaseKernel(cl_kernel) { return succeed(); }
cl_int clRetainMemObject(cl_mem) { return succeed(); }
cl_int clReleaseMemObject(cl_mem) { return succeed(); }
cl_int clRetainEvent(cl_event) { return succeed(); }
cl_int clReleaseEvent(cl_event) { return succeed(); }
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name,
// readability-non-const-parameter)
