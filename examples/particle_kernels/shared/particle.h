// The types that the host and the kernels share. It is both C++ and OpenCL C.
#pragma once

#ifdef __OPENCL_VERSION__
typedef float2 Vector;
#define ALIGNED_8
#else
#include <clef/clef.hpp>
using Vector = cl_float2;
// The device aligns a vector to its size, which MSVC doesn't do for cl_float2.
#define ALIGNED_8 alignas(8)
#endif

struct Particle {
    float mass;
    ALIGNED_8 Vector position;
    ALIGNED_8 Vector velocity;
};

/// A spring ties each particle to the anchor, with a stiffness for each axis.
struct Spring {
    ALIGNED_8 Vector anchor;
    ALIGNED_8 Vector stiffness;
};
