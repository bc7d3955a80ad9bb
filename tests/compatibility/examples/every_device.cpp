// Splits one job, counting Collatz steps, over every device of every platform. Faster devices take more of its tiles.
// Usage: every_device [NUMBERS_PER_TILE]
#include <clef/clef.hpp>

#include <atomic>
#include <cstdlib>
#include <exception>
#include <future>
#include <iostream>
#include <span>
#include <vector>

namespace {

constexpr std::size_t tiles_per_device = 8;

constexpr const char* source = R"(
    kernel void count_steps(ulong first, global uint* steps) {
        uint count = 0;
        for (ulong n = first + get_global_id(0); n > 1; ++count) {
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        }
        steps[get_global_id(0)] = count;
    })";

cl_uint count_steps_on_host(cl_ulong n) {
    cl_uint count = 0;
    for (; n > 1; ++count) {
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    }
    return count;
}

struct Job {
    std::size_t tile_size;
    std::vector<cl_uint> steps; // each tile is written by one thread
    std::atomic<std::size_t> next_tile;
};

// Takes tiles until none is left, and returns how many. Platforms can't share objects, so each device has its own.
int work(const clef::Device& device, std::size_t first_tile, Job& job) {
    clef::Context context{device};
    clef::Queue queue{context, device};
    clef::Kernel kernel = clef::Program::build(context, source).kernel("count_steps");
    clef::Buffer<cl_uint> steps{context, job.tile_size};

    int done = 0;
    for (std::size_t tile = first_tile; tile * job.tile_size < job.steps.size(); tile = job.next_tile++) {
        const std::size_t first = tile * job.tile_size;
        queue.launch(kernel, job.tile_size, cl_ulong{first}, steps);
        queue.read(steps, std::span{job.steps}.subspan(first, job.tile_size));
        ++done;
    }
    return done;
}

std::vector<clef::Device> usable_devices() {
    std::vector<clef::Device> devices = clef::devices();
    std::erase_if(devices,
                  [](const clef::Device& device) { return !device.available() || !device.compiler_available(); });
    return devices;
}

} // namespace

int main(int argc, char** argv) try {
    const int requested = argc > 1 ? std::atoi(argv[1]) : 1 << 16;
    if (requested <= 0) {
        std::cerr << "usage: every_device [NUMBERS_PER_TILE], which must be a positive number\n";
        return EXIT_FAILURE;
    }
    const std::vector<clef::Device> devices = usable_devices();
    if (devices.empty()) {
        std::cerr << "no OpenCL device is available\n";
        return EXIT_FAILURE;
    }

    // Each device starts with a tile of its own, and then they compete for the rest.
    const auto tile_size = static_cast<std::size_t>(requested);
    Job job{tile_size, std::vector<cl_uint>(devices.size() * tiles_per_device * tile_size), devices.size()};
    std::vector<std::future<int>> workers;
    workers.reserve(devices.size());
    for (std::size_t i = 0; i < devices.size(); ++i) {
        workers.push_back(std::async(std::launch::async, [&, i] { return work(devices[i], i, job); }));
    }
    for (std::size_t i = 0; i < devices.size(); ++i) {
        const int tiles = workers[i].get(); // throws what the worker threw
        std::cout << devices[i].platform().name() << ", " << devices[i].name() << ": " << tiles << " of "
                  << devices.size() * tiles_per_device << " tiles\n";
    }

    bool correct = true;
    for (std::size_t n = 0; n < job.steps.size(); ++n) {
        correct = correct && job.steps[n] == count_steps_on_host(n);
    }
    std::cout << "steps of " << job.steps.size() << " numbers: " << (correct ? "correct" : "WRONG") << '\n';
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
