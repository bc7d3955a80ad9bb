#include "operations.hpp"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

namespace calls {

void with_opencl_hpp(const Measure& measure) {
    const cl::Device device{some_handle<cl_device_id>()};
    const cl::Context context{some_handle<cl_context>()};
    cl::CommandQueue queue{some_handle<cl_command_queue>()};
    cl::Kernel kernel{some_handle<cl_kernel>()};
    cl::KernelFunctor<float, int, cl::Buffer, cl::Buffer> typed{kernel};
    const cl::Buffer x{some_handle<cl_mem>()};
    const cl::Buffer y{some_handle<cl_mem>()};
    const cl::Event first{some_handle<cl_event>()};
    const cl::Event second{some_handle<cl_event>()};
    const std::size_t n = unknown(std::size_t{1024});

    measure("scalar query", repeat([&] { use(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()); }));
    measure("string query", repeat([&] { use(device.getInfo<CL_DEVICE_NAME>().data()); }));
    measure("a context's devices", repeat([&] { use(context.getInfo<CL_CONTEXT_DEVICES>().data()); }));
    measure("four arguments and a launch", repeat([&] {
                kernel.setArg(0, 2.0F);
                kernel.setArg(1, 3);
                kernel.setArg(2, x);
                kernel.setArg(3, y);
                queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange{n});
            }));
    measure("the same, typed", repeat([&] { typed(cl::EnqueueArgs{queue, cl::NDRange{n}}, 2.0F, 3, x, y); }));
    measure("launch after two events", repeat([&] {
                const std::vector<cl::Event> waits{first, second};
                cl::Event done;
                queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange{n}, cl::NullRange, &waits, &done);
            }));
    measure("create and release a buffer",
            repeat([&] { const cl::Buffer buffer{context, CL_MEM_READ_WRITE, n * sizeof(float)}; }));
}

} // namespace calls
