#include "particle.h"

// Advances each particle by one step of `dt`.
kernel void move(global Particle* particles, real_t dt) {
    global Particle* own = &particles[get_global_id(0)];
    own->position += own->velocity * (float)dt;
}
