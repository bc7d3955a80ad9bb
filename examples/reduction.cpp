// Sums an array in two passes through local memory, and times each pass on the device's own clock.
#include <clef/clef.hpp>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <numeric>
#include <vector>

namespace {

// Each work-group leaves one sum. Its size must be a power of two; `count` can be anything.
constexpr const char* source = R"(
    kernel void sum(global const int* values, ulong count, local int* scratch, global int* sums) {
        size_t id = get_local_id(0);
        scratch[id] = 0;
        for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
            scratch[id] += values[i];
        }
        for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (id < stride) {
                scratch[id] += scratch[id + stride];
            }
        }
        if (id == 0) {
            sums[get_group_id(0)] = scratch[0];
        }
    })";

void print_time(const char* name, const clef::Event& event) {
    const auto times = event.profiling();
    // Not every driver measures times.
    if (const auto start = times.try_get<clef::ProfilingInfo::start>(); !start) {
        std::cout << name << ": " << start.error().what() << '\n';
        return;
    }
    std::cout << name << ": waited " << times.start() - times.queued() << " ns, ran " << event.duration_ns() << " ns\n";
}

int sum(const clef::Device& device, const std::vector<int>& host) {
    clef::Context context{device};
    clef::Queue queue{context, device, clef::CommandQueueProperties::profiling_enable};
    clef::Kernel kernel = clef::Program::build(context, source).kernel("sum");

    // A kernel's limit can be lower than its device's.
    const std::size_t limit = kernel.work_group_info(device).work_group_size();
    const std::size_t group_size = std::bit_floor(std::min<std::size_t>(limit, 256));
    const std::size_t groups = 32;

    clef::Buffer<int> values{context, host};
    clef::Buffer<int> partial_sums{context, groups};
    clef::Buffer<int> total{context, 1};
    const clef::Local<int> scratch{group_size};

    // async() gives each launch an event, which holds its times.
    const clef::Event first = queue.async().launch(kernel, clef::NDRange{groups * group_size}.local(group_size), values,
                                                   cl_ulong{values.size()}, scratch, partial_sums);
    const clef::Event second = queue.async().launch(kernel, clef::NDRange{group_size}.local(group_size), partial_sums,
                                                    cl_ulong{groups}, scratch, total);
    second.wait();
    print_time("first pass", first);
    print_time("second pass", second);
    return queue.read(total).front();
}

} // namespace

int main() try {
    std::vector<int> values(50'000);
    std::iota(values.begin(), values.end(), 1);

    const clef::Device device = clef::default_device();
    const bool correct = sum(device, values) == std::accumulate(values.begin(), values.end(), 0);
    std::cout << "sum of " << values.size() << " numbers on " << device.name() << ": "
              << (correct ? "correct" : "WRONG") << '\n';
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
