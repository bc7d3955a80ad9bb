#include "sample.clh"

/// Adds up the members of each sample.
kernel void total(global const Sample* samples, global float* out, float bias) {
    const Sample sample = samples[get_global_id(0)];
    out[get_global_id(0)] = SCALE * (sample.low + sample.high + sample.words[1].value) + bias;
}

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void reverse_groups(global float* x, local float* shared) {
    shared[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = shared[3 - get_local_id(0)];
}

struct Opaque;
kernel void untyped(global struct Opaque* any, global float* out) { out[0] = -1; }
