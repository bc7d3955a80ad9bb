#ifndef SHAPES_H
#define SHAPES_H

#if defined(cl_khr_fp64) && defined(PRECISE)
typedef double real_t;
#else
typedef float real_t;
#endif

#ifndef SLOW
#define SLOW 7
#endif
enum mode { fast, slow = SLOW };

#ifndef TAG
#define TAG int
#endif
typedef struct {
    char id;
    float3 position;
    TAG tag;
    long class;
    struct { short x; } corners[2];
} Body;

#endif
