// Compares the generated layout of random structs with what a driver computes.
#pragma once

#include "check.hpp"
#include "random_structs.hpp"

template <class T>
const T& plain(const T& value) {
    return value;
}

template <class T>
T plain(const clef::Unaligned<T>& value) {
    return value;
}

template <class T>
T second(const clef::Queue& queue, const clef::Buffer<T>& buffer) {
    T both[2];
    queue.read(buffer, both);
    return both[1];
}

inline void check_layouts(const clef::Context& context, const clef::Queue& queue) {
    const random_structs::Kernels kernels{context};
    const clef::Buffer<cl_ulong> out{context, 10000};
    queue.launch(kernels.measure, 1, clef::Buffer<cl_uchar>{context, 1}, out);
    const std::vector<cl_ulong> measures = queue.read(out);
    const cl_ulong* measured = measures.data();
#include "random_structs.inc"
}
