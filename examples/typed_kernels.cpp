// Moves particles with kernels that were checked and typed while this program was built. clef_add_kernels writes
// sim.hpp from the files in typed_kernels/, and a launch that doesn't match its kernel fails to compile.
#include "sim.hpp"

#include <cstdlib>
#include <exception>
#include <iostream>
#include <numeric>
#include <vector>

int main() try {
    const clef::Device device = clef::default_device();
    const clef::Context context{device};
    const clef::Queue queue{context, device};
    const sim::Kernels kernels{context};

    // These numbers are exact in a float, so the results can be compared with ==.
    const std::size_t count = 1000;
    const sim::Particle start{.position = {{1, 1, 1}}, .velocity = {{2, 0, -4}}, .mass = 3};
    const clef::Buffer<sim::Particle> particles{context, std::vector(count, start)};
    for (int step = 0; step < 4; ++step) {
        queue.launch(kernels.move, count, particles, 0.25);
    }

    // The kernel's reqd_work_group_size is not repeated here.
    const clef::NDRange range = kernels.energy.rounded_up(count);
    const clef::Buffer<sim::real_t> sums{context, range.global_sizes()[0] / range.local_sizes()[0]};
    queue.launch(kernels.energy, range, particles, count, sums);

    const std::vector<sim::real_t> shares = queue.read(sums);
    const sim::real_t energy = std::accumulate(shares.begin(), shares.end(), sim::real_t{0});
    const cl_float3 last = queue.read(particles).back().position;
    const bool correct = energy == 30000 && last.s[0] == 3 && last.s[1] == 1 && last.s[2] == -3;
    std::cout << count << " particles with an energy of " << energy << " on " << device.name() << ": "
              << (correct ? "correct" : "WRONG") << '\n';
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
