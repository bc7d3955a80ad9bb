typedef float real_t;
typedef enum { slow, quick } Pace;
typedef struct {
    float3 position;
    real_t mass;
} Particle;
typedef struct __attribute__((packed)) {
    char tag;
    int number;
} Packed;

kernel void step(global float* x, real_t dt) {}

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void grouped(global float* x, local float* shared) {}

kernel void values(uint count, float4 vector, Pace pace, Particle particle, constant Packed* packed, global void* any) {}

kernel void pictures(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {}
