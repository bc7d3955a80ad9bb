#include "operations.hpp"

#include <boost/compute/command_queue.hpp>

namespace calls {

void with_boost(const Measure& measure) {
    namespace compute = boost::compute;
    const compute::device device{some_handle<cl_device_id>()};
    const compute::context context{some_handle<cl_context>()};
    compute::command_queue queue{some_handle<cl_command_queue>()};
    compute::kernel kernel{some_handle<cl_kernel>()};
    const compute::buffer x{some_handle<cl_mem>()};
    const compute::buffer y{some_handle<cl_mem>()};
    const compute::event first{some_handle<cl_event>()};
    const compute::event second{some_handle<cl_event>()};
    const std::size_t n = unknown(std::size_t{1024});

    measure("scalar query", repeat([&] { use(device.compute_units()); }));
    measure("string query", repeat([&] { use(device.name().data()); }));
    measure("a context's devices", repeat([&] { use(context.get_devices().data()); }));
    // It has no typed launch.
    measure("four arguments and a launch", repeat([&] {
                kernel.set_args(2.0F, 3, x, y);
                queue.enqueue_1d_range_kernel(kernel, 0, n, 0);
            }));
    measure("launch after two events",
            repeat([&] { queue.enqueue_1d_range_kernel(kernel, 0, n, 0, {first, second}); }));
    measure("create and release a buffer", repeat([&] { const compute::buffer buffer{context, n * sizeof(float)}; }));
}

} // namespace calls
