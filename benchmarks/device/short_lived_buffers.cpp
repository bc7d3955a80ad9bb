// Gets a buffer of 1 MiB, touches it with a small kernel and lets it go. An iteration is 1000 of these, so ms reads as
// µs each.
//
// NVIDIA's driver cuts such buffers from larger chunks, and is several times faster while a live chunk has room. One
// more buffer of the same size changes that, so each is measured alone, and beside such a neighbour.
#include "peers.hpp"

#include <clef/pool.hpp>

#include <optional>

namespace device_benchmark {

struct ShortLivedBuffers : Peers {
    static constexpr std::size_t bytes = 1 << 20;
    static constexpr std::size_t count = bytes / sizeof(cl_uint);
    static constexpr std::size_t items = 256;
    static constexpr cl_uint batch = 1000;

    clef::Kernel kernel = clef::Program::build(context, R"(
        kernel void touch(global volatile uint* scratch, global uint* total) {
            scratch[get_global_id(0)] = 1;
            if (get_global_id(0) == 0) *total += scratch[0];
        })")
                              .kernel("touch");
    clef::Buffer<cl_uint> total{context, 1};
    std::optional<clef::Buffer<cl_uint>> kept;
    clef::BufferPool pool{queue};

    cl::Kernel hpp_kernel{kernel.raw(), true};
    cl::Buffer hpp_total{total.raw(), true};
    compute::kernel boost_kernel{kernel.raw()};
    compute::buffer boost_total{total.raw()};

    ShortLivedBuffers() {
        measure("c", [this, raw_total = total.raw()] {
            cl_int status = CL_SUCCESS;
            cl_mem scratch = clCreateBuffer(context.raw(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
            check(status);
            check(clSetKernelArg(kernel.raw(), 0, sizeof(cl_mem), &scratch));
            check(clSetKernelArg(kernel.raw(), 1, sizeof(cl_mem), &raw_total));
            check(clEnqueueNDRangeKernel(queue.raw(), kernel.raw(), 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
            check(clReleaseMemObject(scratch));
        });
        measure("opencl_hpp", [this] {
            const cl::Buffer scratch{hpp_context, CL_MEM_READ_WRITE, bytes};
            hpp_kernel.setArg(0, scratch);
            hpp_kernel.setArg(1, hpp_total);
            hpp_queue.enqueueNDRangeKernel(hpp_kernel, cl::NullRange, cl::NDRange{items});
        });
        measure("boost", [this] {
            const compute::buffer scratch{boost_context, bytes};
            boost_kernel.set_args(scratch, boost_total);
            boost_queue.enqueue_1d_range_kernel(boost_kernel, 0, items, 0);
        });
        measure("clef", [this] { touch(clef::Buffer<cl_uint>{context, count, clef::uninitialized}); });
        measure("clef_pool", [this] { touch(pool.acquire<cl_uint>(count, clef::uninitialized)); });
        measure("clef_zeroed", [this] { touch(clef::Buffer<cl_uint>{context, count}); });
        measure("clef_pool_zeroed", [this] { touch(pool.acquire<cl_uint>(count)); });
        // The limit for any pool.
        repeat("buffers_1000_beside/kept_buffer", true, [this] { touch(*kept); });
    }

    void touch(const clef::Buffer<cl_uint>& scratch) const { queue.launch(kernel, items, scratch, total); }

    template <class Step>
    void measure(const std::string& name, Step step) {
        repeat("buffers_1000_alone/" + name, false, step);
        repeat("buffers_1000_beside/" + name, true, step);
    }

    template <class Step>
    void repeat(const std::string& name, bool has_neighbour, Step step) {
        add(name, benchmark::kMillisecond, [=, this](benchmark::State& state) {
            pool.clear();
            kept.reset();
            if (has_neighbour) {
                touch(kept.emplace(context, count));
            }
            queue.fill(total, 0U);
            step();
            queue.finish();
            for ([[maybe_unused]] auto iteration : state) {
                for (cl_uint i = 0; i < batch; ++i) {
                    step();
                }
                queue.finish();
            }
            verify(queue.read(total)[0] == static_cast<cl_uint>(state.iterations()) * batch + 1, name);
        });
    }
};

} // namespace device_benchmark

int main(int argc, char** argv) { return device_benchmark::run<device_benchmark::ShortLivedBuffers>(argc, argv); }
