// Streams an array through the device in chunks: one goes up while the last is computed and the one before comes down.
// Usage: overlap [ELEMENTS_PER_CHUNK]
#include <clef/clef.hpp>
#include <clef/pinned.hpp>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <numeric>
#include <span>
#include <vector>

namespace {

constexpr std::size_t chunks = 8;

constexpr const char* source = R"(
    kernel void square(global uint* numbers) {
        size_t i = get_global_id(0);
        numbers[i] *= numbers[i];
    })";

struct Stages {
    clef::Queue upload;
    clef::Queue compute;
    clef::Queue download;
};

void stream(const Stages& stages, clef::Kernel& kernel, const std::vector<clef::Buffer<cl_uint>>& buffers,
            std::span<const cl_uint> in, std::span<cl_uint> out) {
    // A Transfer waits in its destructor, so one that ended with the loop's body would undo the overlap.
    std::vector<clef::Transfer> uploads;
    std::vector<clef::Transfer> downloads;

    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
        // The buffers take turns. Each is free once its previous chunk has come down.
        const clef::Buffer<cl_uint>& buffer = buffers[chunk % buffers.size()];
        if (chunk >= buffers.size()) {
            downloads[chunk - buffers.size()].wait();
        }

        const std::size_t size = buffer.size();
        uploads.push_back(stages.upload.async().write(buffer, in.subspan(chunk * size, size)));
        const clef::Event computed = stages.compute.async(uploads.back()).launch(kernel, size, buffer);
        downloads.push_back(stages.download.async(computed).read(buffer, out.subspan(chunk * size, size)));
        stages.download.flush(); // nothing waits for it yet, so a driver might hold it back
    }
    clef::Event::wait_all(downloads); // throws if one failed, which a destructor can't
}

} // namespace

int main(int argc, char** argv) try {
    const int chunk_size = argc > 1 ? std::atoi(argv[1]) : 1 << 20;
    if (chunk_size <= 0) {
        std::cerr << "usage: overlap [ELEMENTS_PER_CHUNK], which must be a positive number\n";
        return EXIT_FAILURE;
    }

    const clef::Device device = clef::default_device();
    clef::Context context{device};
    clef::Kernel kernel = clef::Program::build(context, source).kernel("square");
    const std::vector<clef::Buffer<cl_uint>> buffers{
        {context, chunk_size}, {context, chunk_size}, {context, chunk_size}};

    // A GPU transfers in the background only from and to pinned memory.
    clef::PinnedArray<cl_uint> in{context, chunks * buffers.front().size()};
    clef::PinnedArray<cl_uint> out{context, in.size()};
    std::iota(in.begin(), in.end(), 1U);

    bool correct = true;
    const auto measure = [&](const char* name, const Stages& stages) {
        std::fill(out.begin(), out.end(), 0U);
        const auto start = std::chrono::steady_clock::now();
        stream(stages, kernel, buffers, in, out);
        const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
        std::cout << name << ": " << time.count() << " ms\n";
        correct =
            correct && std::equal(in.begin(), in.end(), out.begin(), [](cl_uint x, cl_uint y) { return x * x == y; });
    };
    const clef::Queue only{context};
    measure("warming up", {only, only, only});
    measure("one queue", {only, only, only});
    measure("three queues", {clef::Queue{context}, clef::Queue{context}, clef::Queue{context}});

    std::cout << in.size() << " squares on " << device.name() << ": " << (correct ? "correct" : "WRONG") << '\n';
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
