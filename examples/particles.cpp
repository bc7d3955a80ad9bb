// Swings particles on springs, with kernels in two files that share their headers and structs with this one.
// It checks the positions against the exact solution, and that the energy is conserved.
//
//     particles [FOLDER]    FOLDER holds the kernels
#include "particle_kernels/shared/particle.h"

#include <clef/clef.hpp>
#include <clef/source.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <iostream>
#include <numeric>
#include <vector>

#ifndef KERNEL_FOLDER
#define KERNEL_FOLDER "examples/particle_kernels"
#endif

namespace {

constexpr Spring spring{.anchor = {{1.0f, -2.0f}}, .stiffness = {{4.0f, 2.0f}}};
constexpr int step_count = 50;
constexpr float step = 0.02f;

class Simulation {
public:
    Simulation(const clef::Device& device, const std::filesystem::path& folder, const std::vector<Particle>& start)
        : context_(device), queue_(context_, device),
          program_(clef::Program::build(
              context_, clef::load_source({folder / "move.cl", folder / "energy.cl"}, {folder / "shared"}))),
          move_(program_.kernel("move")), energy_(program_.kernel("energy")), particles_(context_, start),
          energies_(context_, start.size()) {}

    void advance() { queue_.launch(move_, particles_.size(), particles_, spring, step); }

    double energy() {
        queue_.launch(energy_, particles_.size(), particles_, spring, energies_);
        const std::vector<float> energies = queue_.read(energies_);
        return std::accumulate(energies.begin(), energies.end(), 0.0);
    }

    std::vector<Particle> particles() { return queue_.read(particles_); }

private:
    clef::Context context_;
    clef::Queue queue_;
    clef::Program program_;
    clef::Kernel move_;
    clef::Kernel energy_;
    clef::Buffer<Particle> particles_;
    clef::Buffer<float> energies_;
};

/// Whether a particle that started at rest is where a harmonic oscillator would be.
bool is_on_course(const Particle& start, const Particle& end) {
    const auto error = [&](int axis) {
        const float swing = std::cos(std::sqrt(spring.stiffness.s[axis] / start.mass) * step * step_count);
        return end.position.s[axis] - std::lerp(spring.anchor.s[axis], start.position.s[axis], swing);
    };
    return std::hypot(error(0), error(1)) < 0.005f;
}

} // namespace

int main(int argc, char** argv) try {
    std::vector<Particle> start;
    for (int i = 0; i < 64; ++i) {
        const auto angle = static_cast<float>(i);
        start.push_back({.mass = 1 + angle / 16, .position = {{std::cos(angle), std::sin(angle)}}, .velocity = {}});
    }

    const clef::Device device = clef::default_device();
    Simulation simulation{device, argc > 1 ? argv[1] : KERNEL_FOLDER, start};
    const double before = simulation.energy();
    for (int i = 0; i < step_count; ++i) {
        simulation.advance();
    }
    const double after = simulation.energy();
    const std::vector<Particle> end = simulation.particles();

    const bool correct =
        std::abs(after / before - 1) < 0.001 && std::equal(start.begin(), start.end(), end.begin(), is_on_course);
    std::cout << start.size() << " particles on " << device.name() << ", energy " << before << " then " << after << ": "
              << (correct ? "correct" : "WRONG") << '\n';
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
