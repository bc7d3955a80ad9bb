#include "operations.hpp"

#include <cstdlib>

namespace calls {
namespace {

void check(cl_int status) {
    if (status != CL_SUCCESS) {
        std::abort();
    }
}

template <class Handle, class Function>
void read_all(Function function, Handle handle, cl_uint query) {
    std::size_t size = 0;
    check(function(handle, query, 0, nullptr, &size));
    void* const value = std::malloc(size);
    check(value == nullptr ? CL_OUT_OF_HOST_MEMORY : function(handle, query, size, value, nullptr));
    use(value);
    std::free(value);
}

} // namespace

void with_c(const Measure& measure) {
    auto device = some_handle<cl_device_id>();
    auto context = some_handle<cl_context>();
    auto queue = some_handle<cl_command_queue>();
    auto kernel = some_handle<cl_kernel>();
    auto x = some_handle<cl_mem>();
    auto y = some_handle<cl_mem>();
    auto first = some_handle<cl_event>();
    auto second = some_handle<cl_event>();
    const std::size_t n = unknown(std::size_t{1024});

    measure("scalar query", repeat([&] {
                cl_uint units;
                check(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, nullptr));
                use(units);
            }));
    measure("string query", repeat([&] { read_all(clGetDeviceInfo, device, CL_DEVICE_NAME); }));
    measure("a context's devices", repeat([&] { read_all(clGetContextInfo, context, CL_CONTEXT_DEVICES); }));
    const Loop launch = repeat([&] {
        const float a = 2.0F;
        const int b = 3;
        const std::size_t global = n;
        check(clSetKernelArg(kernel, 0, sizeof a, &a));
        check(clSetKernelArg(kernel, 1, sizeof b, &b));
        check(clSetKernelArg(kernel, 2, sizeof(cl_mem), &x));
        check(clSetKernelArg(kernel, 3, sizeof(cl_mem), &y));
        check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, nullptr, 0, nullptr, nullptr));
    });
    measure("four arguments and a launch", launch);
    measure("the same, typed", launch);
    measure("launch after two events", repeat([&] {
                const cl_event waits[] = {first, second};
                const std::size_t global = n;
                cl_event done = nullptr;
                check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, nullptr, 2, waits, &done));
                check(clReleaseEvent(done));
            }));
    measure("create and release a buffer", repeat([&] {
                cl_int status = CL_SUCCESS;
                cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, n * sizeof(float), nullptr, &status);
                check(status);
                check(clReleaseMemObject(buffer));
            }));
}

} // namespace calls
