// Writes a trace of two queues to the file that the argument names, and prints the kernel's device time.
#include <clef/profiler.hpp>

#include <iostream>

int main(int /*argc*/, char** argv) { // NOLINT(bugprone-exception-escape)
    const clef::Profiler profiler;
    const clef::Context context{clef::default_device()};
    const clef::Queue in_order{context};
    const clef::Queue any_order{context, clef::CommandQueueProperties::out_of_order_exec_mode_enable};
    const clef::Kernel kernel = clef::Program::build(context, R"(
        kernel void größe(global float* x) {
            for (int i = 0; i < 20000; ++i) x[get_global_id(0) + 4 * get_global_id(1)] += 1;
        })")
                                    .kernel("größe");

    std::vector<clef::Buffer<float>> buffers(8);
    for (clef::Buffer<float>& buffer : buffers) {
        buffer = {context, 12};
        in_order.fill(buffer, 0.0f);
    }
    in_order.finish();
    for (const clef::Buffer<float>& buffer : buffers) {
        any_order.launch(kernel, clef::NDRange{4, 3}.local(4, 3), buffer);
    }
    any_order.finish();

    profiler.write_trace(argv[1]);
    for (const clef::Profiler::Row& row : profiler.rows()) {
        std::cout << row.name << ": " << row.device_ns << '\n';
    }
}
