// Hooke's law, for both kernel files.
#pragma once

#include <particle.h>

float2 spring_force(struct Spring spring, float2 position) {
    return spring.stiffness * (spring.anchor - position);
}

float spring_energy(struct Spring spring, float2 position) {
    const float2 stretch = position - spring.anchor;
    return 0.5f * dot(spring.stiffness * stretch, stretch);
}
