#include "operations.hpp"

#include <clef/clef.hpp>

namespace calls {

void with_clef(const Measure& measure) {
    using Floats = clef::Buffer<float>;
    const auto device = clef::Device::adopt(some_handle<cl_device_id>());
    const auto context = clef::Context::adopt(some_handle<cl_context>());
    const auto queue = clef::Queue::adopt(some_handle<cl_command_queue>());
    const auto kernel = clef::Kernel::adopt(some_handle<cl_kernel>());
    const auto prepared = clef::Kernel::adopt(some_handle<cl_kernel>());
    const clef::TypedKernel<float, int, Floats, Floats> typed{clef::Kernel::adopt(some_handle<cl_kernel>())};
    const auto x = Floats::adopt(some_handle<cl_mem>());
    const auto y = Floats::adopt(some_handle<cl_mem>());
    const auto first = clef::Event::adopt(some_handle<cl_event>());
    const auto second = clef::Event::adopt(some_handle<cl_event>());
    const std::size_t n = unknown(std::size_t{1024});

    measure("scalar query", repeat([&] { use(device.max_compute_units()); }));
    measure("string query", repeat([&] { use(device.name().data()); }));
    measure("a context's devices", repeat([&] { use(context.devices().data()); }));
    measure("four arguments and a launch", repeat([&] { queue.launch(kernel, n, 2.0F, 3, x, y); }));
    measure("the same, typed", repeat([&] { queue.launch(typed, n, 2.0F, 3, x, y); }));
    measure("launch after two events", repeat([&] { queue.async(first, second).launch(prepared, n); }));
    measure("create and release a buffer", repeat([&] { const Floats buffer{context, n, clef::uninitialized}; }));
}

} // namespace calls
