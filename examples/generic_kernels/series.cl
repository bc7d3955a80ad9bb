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

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// Gives each sum as a half.
kernel void narrow(global const Series* all, global half* sums) {
    sums[get_global_id(0)] = (half)all[get_global_id(0)].sum;
}
#endif
