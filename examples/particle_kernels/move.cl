#include "forces.h"

// One step of velocity Verlet.
kernel void move(global struct Particle* particles, struct Spring spring, float step) {
    struct Particle particle = particles[get_global_id(0)];
    const float kick = 0.5f * step / particle.mass;
    particle.velocity += kick * spring_force(spring, particle.position);
    particle.position += step * particle.velocity;
    particle.velocity += kick * spring_force(spring, particle.position);
    particles[get_global_id(0)] = particle;
}
