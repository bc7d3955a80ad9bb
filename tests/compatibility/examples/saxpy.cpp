// Lists the OpenCL devices, then computes y = a * x + y on the default one and checks the result.
#include <clef/clef.hpp>

#include <cstdlib>
#include <exception>
#include <iostream>
#include <vector>

namespace {

void print_devices() {
    for (const clef::Platform& platform : clef::platforms()) {
        std::cout << platform.name() << '\n';
        const std::vector<clef::Device> devices = platform.devices();
        for (const clef::Device& device : devices) {
            std::cout << "    " << device.name() << '\n';
        }
        if (devices.empty()) {
            std::cout << "    (no device)\n";
        }
    }
}

std::vector<float> run_saxpy(const clef::Device& device, const std::vector<float>& host) {
    clef::Context context{device};
    clef::Queue queue{context, device};

    clef::Program program = clef::Program::build(context, R"(
        kernel void saxpy(float a, global const float* x, global float* y) {
            size_t i = get_global_id(0);
            y[i] += a * x[i];
        })");
    clef::Kernel saxpy = program.kernel("saxpy");

    clef::Buffer<float> x{context, host};        // copies the range
    clef::Buffer<float> y{context, host.size()}; // sizes count elements
    queue.fill(y, 3.0f);
    queue.launch(saxpy, host.size(), 2.0f, x, y);
    return queue.read(y);
}

} // namespace

int main() try {
    print_devices();

    // Small whole numbers are exact in a float, so the results can be compared with ==.
    std::vector<float> x;
    std::vector<float> expected;
    for (int i = 0; i < 1024; ++i) {
        x.push_back(static_cast<float>(i));
        expected.push_back(static_cast<float>(2 * i + 3));
    }

    const clef::Device device = clef::default_device();
    const bool correct = run_saxpy(device, x) == expected;
    std::cout << "\nsaxpy of " << x.size() << " elements on " << device.name() << ": "
              << (correct ? "correct" : "WRONG") << '\n';
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
