// The idle driver's entry points that do more than succeed. Each replaces a weak one from write_sources.py.
#include "idle_driver.hpp"

#include <iterator>
#include <string_view>

namespace {

alignas(128) char host_memory[idle::memory_bytes];

cl_int give_event(cl_event* event) {
    if (event != nullptr) {
        *event = idle::new_handle<cl_event>();
    }
    return CL_SUCCESS;
}

template <class T>
T created(T result, cl_int* status) {
    if (status != nullptr) {
        *status = CL_SUCCESS;
    }
    return result;
}

template <class Handle>
cl_int list_handles(const Handle* all, cl_uint size, cl_uint room, Handle* handles, cl_uint* count) {
    for (cl_uint i = 0; i < size && i < room; ++i) {
        handles[i] = all[i];
    }
    if (count != nullptr) {
        *count = size;
    }
    return CL_SUCCESS;
}

} // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): the Reply writes through it.
cl_int idle::idle_driver_text(const char* text, std::size_t room, void* value, std::size_t* size) {
    return Reply{room, value, size}.bytes(text, std::strlen(text) + 1);
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    const cl_platform_id all[] = {idle::known<cl_platform_id>(idle::Known::platform),
                                  idle::known<cl_platform_id>(idle::Known::platform, idle::Tag::old)};
    return list_handles(all, idle::has_old_platform ? 2 : 1, room, platforms, count);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type, cl_uint room, cl_device_id* devices, cl_uint* count) {
    auto device = idle::known<cl_device_id>(idle::Known::device, idle::tag_of(platform));
    return list_handles(&device, 1, room, devices, count);
}

extern "C" cl_int clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue, cl_kernel, cl_uint dimensions, const size_t*,
                                                       const size_t*, size_t* local) {
    for (cl_uint i = 0; i < dimensions; ++i) {
        local[i] = 1;
    }
    return CL_SUCCESS;
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id, const char* name) {
    const bool is_offered = std::string_view{name} == "clGetKernelSuggestedLocalWorkSizeKHR";
    return is_offered ? reinterpret_cast<void*>(&clGetKernelSuggestedLocalWorkSizeKHR) : nullptr;
}

cl_kernel clCreateKernel(cl_program, const char* name, cl_int* status) {
    const bool is_saxpy = std::string_view{name} == "saxpy";
    return created(idle::new_handle<cl_kernel>(is_saxpy ? idle::Tag::plain : idle::Tag::every_kind_kernel), status);
}

cl_kernel clCloneKernel(cl_kernel kernel, cl_int* status) {
    return created(idle::new_handle<cl_kernel>(idle::tag_of(kernel)), status);
}

void* clSVMAlloc(cl_context, cl_svm_mem_flags, size_t, cl_uint) {
    // A copy between two allocations is refused if they overlap, so they take turns among many places.
    alignas(128) static char places[1021][idle::memory_bytes];
    static std::size_t allocations = 0;
    return places[allocations++ % std::size(places)];
}

void* clEnqueueMapBuffer(cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t, size_t, cl_uint, const cl_event*,
                         cl_event* event, cl_int* status) {
    give_event(event);
    return created(host_memory, status);
}

void* clEnqueueMapImage(cl_command_queue, cl_mem, cl_bool, cl_map_flags, const size_t*, const size_t*,
                        size_t* row_pitch, size_t* slice_pitch, cl_uint, const cl_event*, cl_event* event,
                        cl_int* status) {
    *row_pitch = idle::memory_bytes / idle::image_side;
    if (slice_pitch != nullptr) {
        *slice_pitch = 0;
    }
    give_event(event);
    return created(host_memory, status);
}

// Each callback runs at once, so that its closure is freed within the operation that made it.

cl_int clSetEventCallback(cl_event event, cl_int status, void(CL_CALLBACK* callback)(cl_event, cl_int, void*),
                          void* closure) {
    callback(event, status, closure);
    return CL_SUCCESS;
}

cl_int clSetMemObjectDestructorCallback(cl_mem memory, void(CL_CALLBACK* callback)(cl_mem, void*), void* closure) {
    callback(memory, closure);
    return CL_SUCCESS;
}

cl_int clSetContextDestructorCallback(cl_context context, void(CL_CALLBACK* callback)(cl_context, void*),
                                      void* closure) {
    callback(context, closure);
    return CL_SUCCESS;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
