// Launches over ranges whose width has no good divisor, with no local size. An iteration is ten of them and the wait.
#include "peers.hpp"

#include <algorithm>
#include <vector>

namespace device_benchmark {

struct UnluckySizes : Peers {
    static constexpr cl_uint batch = 10;

    // Only a rounded-up launch needs the guards, but with them every contender runs the same kernel.
    clef::Program program = clef::Program::build(context, R"(
        kernel void add(global const float* in, global float* out, int width, int height) {
            int x = get_global_id(0), y = get_global_id(1);
            if (x < width && y < height) out[y * width + x] = 2 * in[y * width + x] - out[y * width + x];
        }
        kernel void blur(global const float* in, global float* out, int width, int height) {
            int x = get_global_id(0), y = get_global_id(1);
            if (x >= width || y >= height) return;
            float sum = 0;
            for (int j = -2; j <= 2; ++j)
                for (int i = -2; i <= 2; ++i)
                    sum += in[clamp(y + j, 0, height - 1) * width + clamp(x + i, 0, width - 1)];
            out[y * width + x] = sum * 2 / 25;
        })");
    clef::Kernel add_kernel = program.kernel("add");
    clef::Kernel blur_kernel = program.kernel("blur");

    UnluckySizes() {
        for (const cl_int width :
             {10'007, 13'001, 100'003, 1'000'003, 10'000'019, 9'999'998, 64 * 156'253, 10'000'000}) {
            compare(add_kernel, width, 1);
        }
        for (const auto& [width, height] : {std::pair{1279, 853},
                                            {1366, 768},
                                            {2683, 2003},
                                            {4001, 3001},
                                            {8209, 509},
                                            {521, 20'011},
                                            {37, 300'007}}) {
            compare(blur_kernel, width, height);
        }
    }

    void compare(const clef::Kernel& kernel, cl_int width, cl_int height) {
        const clef::NDRange range = clef::Extent{width, height};
        const auto measure = [&](const char* contender, auto launch) {
            const std::string name =
                kernel.function_name() + '_' + std::to_string(width) + 'x' + std::to_string(height) + '/' + contender;
            add(name, benchmark::kMicrosecond, [=, this](benchmark::State& state) {
                time(state, name, static_cast<std::size_t>(width) * static_cast<std::size_t>(height), launch);
            });
        };
        using Array = clef::Buffer<float>;
        measure("c", [=, this, raw = kernel.raw()](const Array& in, const Array& out) {
            const cl_mem memory[] = {in.raw(), out.raw()};
            check(clSetKernelArg(raw, 0, sizeof(cl_mem), &memory[0]));
            check(clSetKernelArg(raw, 1, sizeof(cl_mem), &memory[1]));
            check(clSetKernelArg(raw, 2, sizeof width, &width));
            check(clSetKernelArg(raw, 3, sizeof height, &height));
            check(clEnqueueNDRangeKernel(queue.raw(), raw, range.dimensions(), nullptr, range.global_sizes().data(),
                                         nullptr, 0, nullptr, nullptr));
        });
        measure("opencl_hpp", [=, this, raw = kernel.raw()](const Array& in, const Array& out) {
            cl::Kernel hpp_kernel{raw, true};
            hpp_kernel.setArg(0, cl::Buffer{in.raw(), true});
            hpp_kernel.setArg(1, cl::Buffer{out.raw(), true});
            hpp_kernel.setArg(2, width);
            hpp_kernel.setArg(3, height);
            const clef::List<std::size_t> sizes = range.global_sizes();
            hpp_queue.enqueueNDRangeKernel(hpp_kernel, cl::NullRange,
                                           height == 1 ? cl::NDRange{sizes[0]} : cl::NDRange{sizes[0], sizes[1]});
        });
        const auto launch_over = [&](const clef::NDRange& items) {
            return [=, this, &kernel](const Array& in, const Array& out) {
                queue.launch(kernel, items, in, out, width, height);
            };
        };
        measure("clef", launch_over(range));
        measure("rounded_up", launch_over((height == 1 ? range.local(256) : range.local(32, 8)).rounded_up()));
    }

    /// Gives the time of one launch as the counter "each". From ones and zeros, either kernel makes twos.
    template <class Launch>
    void time(benchmark::State& state, const std::string& name, std::size_t items, const Launch& launch) {
        const clef::Buffer<float> in{context, items};
        const clef::Buffer<float> out{context, items};
        queue.fill(in, 1.0F);
        queue.fill(out, 0.0F);
        launch(in, out);
        const std::vector<float> result = queue.read(out);
        verify(std::all_of(result.begin(), result.end(), [](float each) { return each > 1.99F && each < 2.01F; }),
               name);
        for ([[maybe_unused]] auto iteration : state) {
            for (cl_uint i = 0; i < batch; ++i) {
                launch(in, out);
            }
            queue.finish();
        }
        using benchmark::Counter;
        state.counters["each"] = Counter(batch, Counter::kIsIterationInvariantRate | Counter::kInvert);
    }
};

} // namespace device_benchmark

int main(int argc, char** argv) { return device_benchmark::run<device_benchmark::UnluckySizes>(argc, argv); }
