// Boost.Compute knows no later version.
#define CL_TARGET_OPENCL_VERSION 120

#include "opencl.hpp"

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/sort_by_key.hpp>
#include <boost/compute/lambda.hpp>

namespace algorithms_benchmark {

namespace compute = boost::compute;

/// Times `call(queue, first, last, output, values)`. In place, the first two are the output's.
template <class T, class Call>
double time_boost_on(const clef::Queue& on, const Case& timed, const void* host, bool is_in_place, const Call& call) {
    const Buffers<T> buffers{on, timed, host};
    compute::command_queue queue{on.raw()};
    const compute::buffer input{is_in_place ? buffers.output.raw() : buffers.input.raw()};
    const compute::buffer output{buffers.output.raw()};
    const compute::buffer values{buffers.values.raw()};
    const auto start_of = [&](const compute::buffer& buffer) {
        return compute::make_buffer_iterator<T>(buffer, timed.offset);
    };
    return buffers.time(is_in_place, [&] {
        call(queue, start_of(input), compute::make_buffer_iterator<T>(input, timed.size()), start_of(output),
             start_of(values));
        queue.finish();
    });
}

double time_boost(const clef::Queue& queue, const Case& timed) {
    const auto sort = [](auto& on, const auto& first, const auto& last, const auto&, const auto&) {
        compute::sort(first, last, on);
    };
    switch (timed.algorithm) {
    case Algorithm::reduce:
        return time_boost_on<float>(queue, timed, timed.floats, false,
                                    [](auto& on, const auto& first, const auto& last, const auto& out, const auto&) {
                                        compute::reduce(first, last, out, on);
                                    });
    case Algorithm::exclusive_scan:
        return time_boost_on<cl_uint>(queue, timed, timed.words, false,
                                      [](auto& on, const auto& first, const auto& last, const auto& out, const auto&) {
                                          compute::exclusive_scan(first, last, out, on);
                                      });
    case Algorithm::copy_if:
        return time_boost_on<float>(queue, timed, timed.floats, false,
                                    [](auto& on, const auto& first, const auto& last, const auto& out, const auto&) {
                                        compute::copy_if(first, last, out, compute::lambda::_1 > 0.5F, on);
                                    });
    case Algorithm::sort:
        return time_boost_on<cl_uint>(queue, timed, timed.words, true, sort);
    case Algorithm::sort_64_bits:
        return time_boost_on<cl_ulong>(queue, timed, timed.words, true, sort);
    case Algorithm::sort_by_key:
        break;
    }
    return time_boost_on<cl_uint>(queue, timed, timed.words, true,
                                  [](auto& on, const auto& first, const auto& last, const auto&, const auto& values) {
                                      compute::sort_by_key(first, last, values, on);
                                  });
}

} // namespace algorithms_benchmark
