#define FACTOR 3

typedef struct {
    REAL mass;
    int id;
} Weight;

kernel void scale(global Weight* weights) { weights[get_global_id(0)].mass *= FACTOR; }

#ifdef HAS_EXTRA
kernel void extra(global int* out) { *out = 1; }
#endif
