// A row is one call of Clef's, beside what a careful C program does for the same effect. call_costs.py counts both.
#pragma once

#include "idle_driver.hpp"

#include <clef/clef.hpp>
#include <valgrind/callgrind.h>

#include <cstdlib>

namespace calls {

/// What the rows work on.
struct Objects {
    static constexpr std::size_t bytes = idle::memory_bytes;
    static constexpr std::size_t count = bytes / sizeof(float);
    static constexpr std::size_t side = idle::image_side;

    clef::Platform platform = clef::platforms().front();
    clef::Device device = platform.devices().front();
    clef::Context context = clef::Context::adopt(idle::known<cl_context>(idle::Known::context));
    clef::Queue queue = clef::Queue::adopt(idle::known<cl_command_queue>(idle::Known::queue));
    clef::Program program = clef::Program::adopt(idle::known<cl_program>(idle::Known::program));
    clef::Kernel saxpy = program.kernel("saxpy");
    clef::Buffer<float> x{context, count};
    clef::Buffer<float> y{context, count};
    clef::ImageFormat format{clef::ChannelOrder::rgba, clef::ChannelType::float_};
    clef::Image image{context, format, clef::image_2d(side, side)};
    clef::Sampler sampler{context, false, clef::AddressingMode::none, clef::FilterMode::nearest};
    clef::Pipe<int> pipe{context, count};
    clef::Svm<float> svm{queue, count};
    clef::Event first = queue.async().marker();
    clef::Event second = queue.async().marker();
    std::vector<float> host = std::vector<float>(count);
    std::size_t items = 1024;
    std::size_t local[1] = {64};

    /// The same objects, as C has them.
    struct Handles {
        cl_platform_id platform;
        cl_device_id device;
        cl_context context;
        cl_command_queue queue;
        cl_program program;
        cl_kernel saxpy;
        cl_mem x, y, image, pipe;
        cl_sampler sampler;
        cl_event first, second;
        float *svm, *host;
    } c{platform.raw(), device.raw(), context.raw(), queue.raw(), program.raw(), saxpy.raw(), x.raw(),    y.raw(),
        image.raw(),    pipe.raw(),   sampler.raw(), first.raw(), second.raw(),  svm.data(),  host.data()};
};

void command_rows(Objects& o);
void object_rows(Objects& o);
void query_rows(Objects& o);

/// Calls `run(operation)` once, and then dumps callgrind's counts for further calls.
void count_side(const char* name, const char* suffix, const char* side, void (*run)(const void*),
                const void* operation);

template <class InC, class InClef>
void row(const char* name, const InC& in_c, const InClef& in_clef, const char* suffix = "") {
    count_side(name, suffix, "C", [](const void* own) { (*static_cast<const InC*>(own))(); }, &in_c);
    count_side(name, suffix, "Clef", [](const void* own) { (*static_cast<const InClef*>(own))(); }, &in_clef);
}

/// Makes the compiler produce the value.
template <class T>
void produce(const T& value) {
    asm volatile("" : : "m"(value) : "memory");
}

/// Gives `make()`, and leaves it out of the counts. Both sides of a row must pause equally often.
///
/// Callgrind still counts a call made meanwhile, if the counted part makes it too from the same place. Such a row's
/// number of calls can be too high, but no instruction is added and a count of zero stays zero.
template <class Make>
auto uncounted(const Make& make) {
    struct Pause {
        Pause() { CALLGRIND_TOGGLE_COLLECT; }
        ~Pause() { CALLGRIND_TOGGLE_COLLECT; }
    } const pause;
    return make();
}

/// Counts `make()`, but not the destructor of what it gives.
template <class Make>
void without_destructor(const Make& make) {
    {
        [[maybe_unused]] const auto made = make();
        CALLGRIND_TOGGLE_COLLECT;
    }
    CALLGRIND_TOGGLE_COLLECT;
}

// The rest is for the C side. It is always inlined, so that C pays for no call that it wouldn't have written.

[[gnu::always_inline]] inline void ok(cl_int status) {
    if (status != CL_SUCCESS) {
        std::abort();
    }
}

[[gnu::always_inline]] inline void* allocate(std::size_t bytes) {
    void* const memory = std::malloc(bytes);
    ok(memory == nullptr ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS);
    return memory;
}

/// Calls a function whose last parameter takes its status.
template <class Function, class... Arguments>
[[gnu::always_inline]] inline auto create(Function function, Arguments... arguments) {
    cl_int status;
    const auto created = function(arguments..., &status);
    ok(status);
    return created;
}

template <class T, class Function, class... Arguments>
[[gnu::always_inline]] inline T ask(Function function, Arguments... arguments) {
    T value;
    ok(function(arguments..., sizeof(T[1]), &value, nullptr));
    return value;
}

template <class T>
[[gnu::always_inline]] inline void set_arg(cl_kernel kernel, cl_uint index, const T& value) {
    ok(clSetKernelArg(kernel, index, sizeof(T[1]), &value));
}

[[gnu::always_inline]] inline void set_saxpy_args(const Objects& o, cl_kernel kernel) {
    set_arg(kernel, 0, 2.0F);
    set_arg(kernel, 1, 3);
    set_arg(kernel, 2, o.c.x);
    set_arg(kernel, 3, o.c.y);
}

/// State for a callback, which frees it.
[[gnu::always_inline]] inline void* new_closure(Objects& o) {
    auto** const closure = static_cast<Objects**>(allocate(sizeof(Objects*)));
    *closure = &o;
    return closure;
}

template <class... Parameters>
void CL_CALLBACK free_closure(Parameters..., void* closure) {
    std::free(closure);
}

} // namespace calls
