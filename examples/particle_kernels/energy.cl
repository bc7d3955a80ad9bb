#include "forces.h"

kernel void energy(global const struct Particle* particles, struct Spring spring, global float* energies) {
    const struct Particle particle = particles[get_global_id(0)];
    const float kinetic = 0.5f * particle.mass * dot(particle.velocity, particle.velocity);
    energies[get_global_id(0)] = kinetic + spring_energy(spring, particle.position);
}
