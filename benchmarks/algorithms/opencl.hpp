// What the two OpenCL libraries share: a case's buffers.
#pragma once

#include "cases.hpp"

#include <clef/clef.hpp>

#include <span>

namespace algorithms_benchmark {

/// A case's input, and two buffers as large to work in.
template <class T>
struct Buffers {
    Buffers(const clef::Queue& on, const Case& timed, const void* host)
        : queue(on), input(on.context(), std::span{static_cast<const T*>(host), timed.size()}),
          output(on.context(), timed.size()), values(on.context(), timed.size()) {}

    /// Times `run`. A sort works in place, so `output` is first filled with the input.
    template <class Run>
    double time(bool is_in_place, const Run& run) const {
        const auto prepare = [&] {
            if (is_in_place) {
                queue.copy(input, output);
                queue.finish();
            }
        };
        return median_us(prepare, run);
    }

    clef::Queue queue;
    clef::Buffer<T> input;
    clef::Buffer<T> output;
    clef::Buffer<T> values;
};

double time_boost(const clef::Queue& queue, const Case& timed);

} // namespace algorithms_benchmark
