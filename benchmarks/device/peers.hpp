// One device and context, as each of the four bindings sees it. CLEF_DEVICE picks the device.
#pragma once

// Boost.Compute knows no later version.
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#ifndef CL_HPP_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#endif
#ifndef CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_ENABLE_EXCEPTIONS
#endif

#include <clef/clef.hpp>

#include <CL/opencl.hpp>
#include <benchmark/benchmark.h>
#include <boost/compute/core.hpp>

#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>

namespace device_benchmark {

namespace compute = boost::compute;

inline void check(cl_int status) {
    if (status != CL_SUCCESS) {
        throw std::runtime_error("OpenCL error " + std::to_string(status));
    }
}

/// A benchmark that computes the wrong thing ends the program.
inline void verify(bool is_right, const std::string& name) {
    if (!is_right) {
        throw std::runtime_error(name + " gave a wrong result");
    }
}

struct Peers {
    clef::Device device = clef::default_device();
    clef::Context context{device};
    clef::Queue queue{context, device};

    cl::Context hpp_context{context.raw(), true};
    cl::CommandQueue hpp_queue{queue.raw(), true};

    compute::context boost_context{context.raw()};
    compute::command_queue boost_queue{queue.raw()};
};

/// Registers `body(state)`, timed by the wall clock, since the work is on other threads or on the device.
template <class Body>
benchmark::internal::Benchmark* add(const std::string& name, benchmark::TimeUnit unit, const Body& body) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it.
    return benchmark::RegisterBenchmark(name.c_str(), body)->Unit(unit)->UseRealTime();
}

/// `Suite` registers its benchmarks in its constructor.
template <class Suite>
int run(int argc, char** argv) try {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
        return EXIT_FAILURE;
    }
    Suite suite;
    benchmark::AddCustomContext("device", suite.device.name() + ", driver " + suite.device.driver_version());
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}

} // namespace device_benchmark
