// Records a command buffer on each platform named on the command line, and then runs them all twice, in turn.
#include <clef/ext/command_buffer.hpp>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

struct Recorded {
    clef::Queue queue;
    clef::Buffer<float> y;
    clef::CommandBuffer commands;
};

Recorded record(const clef::Device& device) {
    const clef::Context context{device};
    const clef::Queue queue{context, device};
    const clef::Program program = clef::Program::build(context, R"(
        kernel void saxpy(float a, global const float* x, global float* y) {
            size_t i = get_global_id(0);
            y[i] += a * x[i];
        })");
    const clef::Kernel saxpy = program.kernel("saxpy");
    const std::size_t n = 2;
    const clef::Buffer<float> x{context, {1.0f, 2.0f}};
    const clef::Buffer<float> y{context, n};

    clef::CommandBuffer commands{queue};
    commands.fill(y, 3.0f);
    commands.launch(saxpy, n, 2.0f, x, y);
    commands.finalize();
    return {queue, y, commands};
}

} // namespace

int main(int count, char** names) try {
    std::vector<Recorded> all;
    for (int i = 1; i < count; ++i) {
        for (const clef::Platform& platform : clef::platforms()) {
            if (platform.name().find(names[i]) != std::string::npos) {
                all.push_back(record(platform.devices().at(0)));
            }
        }
    }
    for (int round = 0; round < 2; ++round) {
        for (const auto& [queue, y, commands] : all) {
            queue.fill(y, 0.0f);
            commands.enqueue();
            const std::vector<float> result = queue.read(y);
            std::printf("%s: %g %g\n", clef::to_string(commands.revision()).c_str(), result[0], result[1]);
        }
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
}
