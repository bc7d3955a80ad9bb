// Counts each particle's neighbours on a grid, and checks the counts against the host's.
//
// The particles are sorted by cell, so a kernel need look only at the 27 cells round each. clef::Algorithms does all
// but that kernel: it has no reduction, scan or sort of its own.
#include "grid.hpp"

#include <clef/algorithms.hpp>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <vector>

namespace {

constexpr std::size_t particle_count = 3000;
constexpr cl_int side = 12;
/// Positions are whole numbers, so that the host and the device agree on every distance.
constexpr cl_int cell_size = 100;

std::vector<cl_uint> count_on_host(const std::vector<grid::Particle>& particles) {
    std::vector<cl_uint> counts(particles.size());
    for (const grid::Particle& one : particles) {
        for (const grid::Particle& other : particles) {
            const cl_int x = one.position.s[0] - other.position.s[0];
            const cl_int y = one.position.s[1] - other.position.s[1];
            const cl_int z = one.position.s[2] - other.position.s[2];
            counts[one.id] += one.id != other.id && x * x + y * y + z * z <= cell_size * cell_size ? 1U : 0U;
        }
    }
    return counts;
}

} // namespace

int main() try {
    const clef::Context context{clef::default_device()};
    const clef::Queue queue{context};
    const clef::Algorithms gpu{queue};
    const grid::Kernels kernels{context};

    // Scatter the particles over the box.
    const clef::Buffer<cl_uint4> noise{context, particle_count};
    const clef::Buffer<cl_uint> ids{context, particle_count};
    const clef::Buffer<grid::Particle> particles{context, particle_count};
    gpu.random_uniform(noise, 42);
    gpu.iota(ids);
    gpu.transform(noise, ids, particles,
                  clef::expr("(Particle){convert_int4(a % box), b}").with("box", cl_uint{side * cell_size}));

    // Sort them by cell, and find where each cell's start.
    const clef::Buffer<cl_uint> cells{context, particle_count};
    const clef::Buffer<cl_uint> starts{context, side * side * side + 1};
    gpu.transform(particles, cells,
                  clef::expr("(x.position.z / size * side + x.position.y / size) * side + x.position.x / size")
                      .with("size", cell_size)
                      .with("side", side));
    gpu.sort_by_key(cells, particles);
    gpu.histogram(cells, starts);
    gpu.exclusive_scan(starts, starts);

    const clef::Buffer<cl_uint> counts{context, particle_count};
    queue.launch(kernels.count_neighbours, particle_count, particles, starts, side, cell_size, counts);
    const cl_uint pairs = gpu.reduce(counts) / 2;
    const std::size_t busiest = gpu.max_element(counts);
    std::cout << pairs << " pairs of neighbours; particle " << busiest << " has the most\n";

    const std::vector<cl_uint> expected = count_on_host(queue.read(particles));
    const bool is_right = queue.read(counts) == expected && pairs > 0 &&
                          2 * pairs == std::accumulate(expected.begin(), expected.end(), 0U) &&
                          expected[busiest] == *std::max_element(expected.begin(), expected.end());
    std::cout << (is_right ? "The host agrees.\n" : "The host disagrees!\n");
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
