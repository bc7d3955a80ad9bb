// Small launches: four arguments and 256 work-items. An iteration is 1000 of them and the wait, so ms reads as µs each.
#include "peers.hpp"

#include <clef/profiler.hpp>

#include <vector>

namespace device_benchmark {

struct Launches : Peers {
    static constexpr cl_uint size = 256;
    static constexpr cl_uint batch = 1000;

    clef::Program program = clef::Program::build(context, R"(
        kernel void axpy(uint n, uint a, global const uint* x, global uint* y) {
            size_t i = get_global_id(0);
            if (i < n) y[i] += a * x[i];
        })");
    clef::Buffer<cl_uint> x{context, std::vector<cl_uint>(size, 3)};
    clef::Buffer<cl_uint> y{context, size};

    clef::Kernel kernel = program.kernel("axpy");
    using Array = clef::Buffer<cl_uint>;
    clef::TypedKernel<cl_uint, cl_uint, Array, Array> typed{program.kernel("axpy")};

    cl::Kernel hpp_kernel{kernel.raw(), true};
    cl::KernelFunctor<cl_uint, cl_uint, const cl::Buffer&, const cl::Buffer&> functor{hpp_kernel};
    cl::Buffer hpp_x{x.raw(), true};
    cl::Buffer hpp_y{y.raw(), true};

    compute::kernel boost_kernel{kernel.raw()};
    compute::buffer boost_x{x.raw()};
    compute::buffer boost_y{y.raw()};

    Launches() {
        measure("c", [this, raw = kernel.raw(), raw_x = x.raw(), raw_y = y.raw()](cl_uint a) {
            const std::size_t global = size;
            check(clSetKernelArg(raw, 0, sizeof size, &size));
            check(clSetKernelArg(raw, 1, sizeof a, &a));
            check(clSetKernelArg(raw, 2, sizeof(cl_mem), &raw_x));
            check(clSetKernelArg(raw, 3, sizeof(cl_mem), &raw_y));
            check(clEnqueueNDRangeKernel(queue.raw(), raw, 1, nullptr, &global, nullptr, 0, nullptr, nullptr));
        });
        measure("opencl_hpp", [this](cl_uint a) {
            hpp_kernel.setArg(0, size);
            hpp_kernel.setArg(1, a);
            hpp_kernel.setArg(2, hpp_x);
            hpp_kernel.setArg(3, hpp_y);
            hpp_queue.enqueueNDRangeKernel(hpp_kernel, cl::NullRange, cl::NDRange{size});
        });
        measure("opencl_hpp_functor",
                [this](cl_uint a) { functor(cl::EnqueueArgs{hpp_queue, cl::NDRange{size}}, size, a, hpp_x, hpp_y); });
        measure("boost", [this](cl_uint a) {
            boost_kernel.set_args(size, a, boost_x, boost_y);
            boost_queue.enqueue_1d_range_kernel(boost_kernel, 0, size, 0);
        });
        measure("clef", [this](cl_uint a) { queue.launch(kernel, size, size, a, x, y); });
        measure("clef_typed", [this](cl_uint a) { queue.launch(typed, size, size, a, x, y); });
        add("launch_1000/clef_profiled", benchmark::kMillisecond, [this](benchmark::State& state) {
            const clef::Profiler profiler;
            const clef::Queue timed{context, device};
            for ([[maybe_unused]] auto iteration : state) {
                for (cl_uint i = 0; i < batch; ++i) {
                    timed.launch(kernel, size, size, 2U, x, y);
                }
                timed.finish();
            }
            verify(profiler.rows().at(0).calls == static_cast<std::uint64_t>(state.iterations()) * batch,
                   "the profiler");
        });
    }

    template <class Launch>
    void measure(const std::string& name, Launch launch) {
        add("launch_1000/" + name, benchmark::kMillisecond, [=, this](benchmark::State& state) {
            queue.fill(y, 0U);
            launch(0);
            queue.finish();
            for ([[maybe_unused]] auto iteration : state) {
                for (cl_uint i = 0; i < batch; ++i) {
                    launch(2);
                }
                queue.finish();
            }
            verify(queue.read(y) == std::vector(size, static_cast<cl_uint>(state.iterations()) * batch * 6), name);
        });
    }
};

} // namespace device_benchmark

int main(int argc, char** argv) { return device_benchmark::run<device_benchmark::Launches>(argc, argv); }
