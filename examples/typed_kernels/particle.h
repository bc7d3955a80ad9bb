#pragma once

typedef REAL real_t;

// On the device a float3 takes 16 bytes, so this takes 48.
typedef struct {
    float3 position;
    float3 velocity;
    real_t mass;
} Particle;
