#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define TERMS 64

typedef struct {
    REAL ratio;
    REAL sum;
} Series;

// Sums the first TERMS powers of each ratio.
kernel void sum_powers(global Series* all) {
    global Series* own = &all[get_global_id(0)];
    REAL power = 1;
    own->sum = 0;
    for (int i = 0; i < TERMS; ++i) {
        own->sum += power;
        power *= own->ratio;
    }
}

#if defined(cl_khr_fp64) && !defined(NO_TOTAL)
// Adds the sums up in double, whatever REAL is.
kernel void total(global const Series* all, uint count, global double* result) {
    *result = 0;
    for (uint i = 0; i < count; ++i) {
        *result += all[i].sum;
    }
}
#endif
