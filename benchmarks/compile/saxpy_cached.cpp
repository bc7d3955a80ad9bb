// saxpy_clef.cpp with its kernel in a file and its program in a cache, which are the two heaviest opt-in headers.
#include <clef/clef.hpp>
#include <clef/program_cache.hpp>
#include <clef/source.hpp>

int main() { // NOLINT(bugprone-exception-escape)
    clef::Device device = clef::default_device();
    clef::Context context{device};
    clef::Queue queue{context, device};

    const clef::ProgramCache cache;
    clef::Program program = cache.build(context, clef::load_source("saxpy.cl"));
    clef::Kernel saxpy = program.kernel("saxpy");

    std::vector<float> host(1024, 1.0f);
    clef::Buffer<float> x{context, host};
    clef::Buffer<float> y{context, host.size()};
    queue.fill(y, 3.0f);
    queue.launch(saxpy, host.size(), 2.0f, x, y);
    std::vector<float> result = queue.read(y);
    return result.front() == 5.0f ? 0 : 1;
}
