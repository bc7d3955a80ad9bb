#include "particle.h"

#define GROUP_SIZE 32

// Writes the kinetic energy of each work-group's particles.
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void energy(global const Particle* particles, uint count, global real_t* sums) {
    local real_t shares[GROUP_SIZE];
    const size_t i = get_global_id(0);
    shares[get_local_id(0)] = i < count ? particles[i].mass * dot(particles[i].velocity, particles[i].velocity) / 2 : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (get_local_id(0) == 0) {
        real_t sum = 0;
        for (int k = 0; k < GROUP_SIZE; ++k) {
            sum += shares[k];
        }
        sums[get_group_id(0)] = sum;
    }
}
