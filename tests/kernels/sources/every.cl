#include "shapes.h"

#ifndef GROUP
#define GROUP 4
#endif
#ifndef COUNT
#define COUNT uint
#endif

kernel void values(global float* out, char c, COUNT count, real_t r, int3 v, enum mode m, Body body) {
    out[0] = c, out[1] = count, out[2] = r, out[3] = v.z, out[4] = m;
    out[5] = body.position.y, out[6] = body.class;
}

kernel void delete(global int* this, constant int* class, local int* scratch) {
    scratch[0] = class ? class[0] : -1;
    this[get_global_id(0)] = scratch[0];
}

kernel __attribute__((reqd_work_group_size(GROUP, 2, 1))) void group(global uint* out) {
    out[0] = get_local_size(0) * 10 + get_local_size(1);
}

kernel void halves(global const half* in, global void* out) {
    *(global float*)out = vload_half(0, in);
}

struct Unknown;
kernel void opaque(global struct Unknown* one) { *(global int*)one = 5; }

// A quote ", a backslash \ and )" and */ stay text.
kernel void text(global char* out) {
    constant char* words = "\"\\é";
    for (int i = 0; i < 5; ++i) out[i] = words[i];
}
