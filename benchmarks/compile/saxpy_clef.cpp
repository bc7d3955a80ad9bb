// The same program as saxpy_opencl_hpp.cpp; the two are compared by the time they take to compile.
#include <clef/clef.hpp>

int main() { // NOLINT(bugprone-exception-escape)
    clef::Device device = clef::default_device();
    clef::Context context{device};
    clef::Queue queue{context, device};

    clef::Program program = clef::Program::build(context, R"(
        kernel void saxpy(float a, global const float* x, global float* y) {
            size_t i = get_global_id(0);
            y[i] += a * x[i];
        })");
    clef::Kernel saxpy = program.kernel("saxpy");

    std::vector<float> host(1024, 1.0f);
    clef::Buffer<float> x{context, host};
    clef::Buffer<float> y{context, host.size()};
    queue.fill(y, 3.0f);
    queue.launch(saxpy, host.size(), 2.0f, x, y);
    std::vector<float> result = queue.read(y);
    return result.front() == 5.0f ? 0 : 1;
}
