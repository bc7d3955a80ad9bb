// Records two steps of heat spreading round a ring as a command buffer, and replays them many times.
#include <clef/clef.hpp>
#include <clef/ext/command_buffer.hpp>

#include <cstdlib>
#include <exception>
#include <iostream>
#include <vector>

namespace {

constexpr int exit_skipped = 77;
constexpr int replays = 50;

constexpr const char* source = R"(
    kernel void spread(global const int* in, global int* out) {
        size_t i = get_global_id(0), n = get_global_size(0);
        out[i] = (in[(i + n - 1) % n] + 2 * in[i] + in[(i + 1) % n]) / 4;
    })";

std::vector<int> spread_on(const clef::Device& device, const std::vector<int>& heat) {
    clef::Context context{device};
    // Some devices record only for a queue with certain properties.
    clef::Queue queue{context, device, device.command_buffer_required_queue_properties_khr()};
    clef::Kernel spread = clef::Program::build(context, source).kernel("spread");
    clef::Buffer<int> even{context, heat};
    clef::Buffer<int> odd{context, heat.size()};

    // Each launch keeps the arguments that it was recorded with. Nothing runs yet.
    clef::CommandBuffer two_steps{queue};
    two_steps.launch(spread, heat.size(), even, odd);
    two_steps.launch(spread, heat.size(), odd, even);
    two_steps.finalize();

    for (int i = 0; i < replays; ++i) {
        two_steps.enqueue();
        queue.finish(); // not every device takes a command buffer again while it is pending
    }
    return queue.read(even);
}

std::vector<int> spread_on_host(std::vector<int> heat) {
    const std::size_t n = heat.size();
    for (int step = 0; step < 2 * replays; ++step) {
        const std::vector<int> before = heat;
        for (std::size_t i = 0; i < n; ++i) {
            heat[i] = (before[(i + n - 1) % n] + 2 * before[i] + before[(i + 1) % n]) / 4;
        }
    }
    return heat;
}

} // namespace

int main() try {
    const clef::Device device = clef::default_device();
    if (!device.has_extension("cl_khr_command_buffer")) {
        std::cout << "skipped: " << device.name() << " has no cl_khr_command_buffer\n";
        return exit_skipped;
    }

    std::vector<int> heat(256);
    heat.front() = 1'000'000;

    const bool correct = spread_on(device, heat) == spread_on_host(heat);
    std::cout << replays << " replays on " << device.name() << ": " << (correct ? "correct" : "WRONG") << '\n';
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
