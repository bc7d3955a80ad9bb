// The same program as saxpy_clef.cpp; the two are compared by the time they take to compile.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

int main() { // NOLINT(bugprone-exception-escape)
    cl::Device device = cl::Device::getDefault();
    cl::Context context{device};
    cl::CommandQueue queue{context, device};

    cl::Program program{context, R"(
        kernel void saxpy(float a, global const float* x, global float* y) {
            size_t i = get_global_id(0);
            y[i] += a * x[i];
        })"};
    program.build();
    cl::Kernel saxpy{program, "saxpy"};

    std::vector<float> host(1024, 1.0f);
    const std::size_t bytes = host.size() * sizeof(float);
    cl::Buffer x{context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, host.data()};
    cl::Buffer y{context, CL_MEM_READ_WRITE, bytes};
    queue.enqueueFillBuffer(y, 3.0f, 0, bytes);
    saxpy.setArg(0, 2.0f);
    saxpy.setArg(1, x);
    saxpy.setArg(2, y);
    queue.enqueueNDRangeKernel(saxpy, cl::NullRange, cl::NDRange{host.size()});
    std::vector<float> result(host.size());
    queue.enqueueReadBuffer(y, CL_TRUE, 0, bytes, result.data());
    return result.front() == 5.0f ? 0 : 1;
}
