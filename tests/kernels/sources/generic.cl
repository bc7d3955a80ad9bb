#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#include "points.h"

#define TILE (2 * 4)
#define POINT_SIZE sizeof(Point)
constant float gravity = 9.81f;
constant real third = (real)1 / 3;
#ifndef STEP
#define STEP 1
#endif
#define TWO_STEPS (2 * STEP)

kernel void shift(global Point* points, global real* by, Span span, Way way) {
    const int i = get_global_id(0);
    if (i >= span.count) return;
    points[span.first + i].x += way * STEP * by[i];
}

#if __has_include("absent.h") || !__has_include("../sources/points.h")
#error The device must find just what Clang found.
#endif

#ifdef cl_khr_fp64
typedef struct { double sum; } Totals;
typedef struct { double low, high; } Unused;
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void total(global Totals* out) { out->sum = third; }
#endif

#ifndef OTHER
kernel void either(global Span* out) { out->first = __LINE__; }
#elif OTHER == 1
kernel void either(global Span* out) { out->first = __LINE__; }
#elif OTHER == 2
kernel void either(global Point* out) {}
#elif OTHER == 3
#define DISGUISED(start, end) kernel void start##end(global Point* out) {}
DISGUISED(eit, her)
#endif

kernel void last_line(global int* out) { *out = __LINE__; }
