// With PLUGIN, a shared library that uses the opt-in headers. Without, a program that uses Clef after unloading it.
#include <clef/clef.hpp>

#ifdef PLUGIN
#include <clef/pool.hpp>
#include <clef/program_cache.hpp>
#endif

#include <dlfcn.h>

namespace {

/// Launches a kernel of a program from binaries, whose parameters Intel's runtime leaves for Clef to describe.
int launch_from_binaries(const clef::Queue& queue, const clef::Buffer<int>& result) {
    const clef::Context context = queue.context();
    const clef::Program first = clef::Program::build(context, "kernel void set(global int* x) { *x = 7; }");
    const clef::Program second = clef::Program::from_binaries(context, first.devices(), first.binaries()).build();
    queue.launch(second.kernel("set"), 1, result);
    return queue.read(result).front();
}

} // namespace

#ifdef PLUGIN

extern "C" int work(const clef::Queue* queue) {
    clef::BufferPool pool{*queue};
    return launch_from_binaries(*queue, pool.acquire<int>(1));
}

#else

int main(int /*argc*/, char** argv) { // NOLINT(bugprone-exception-escape)
    const clef::Context context{clef::default_device()};
    const clef::Queue queue{context};
    void* const plugin = dlopen(argv[1], RTLD_NOW);
    std::printf("in the plugin: %d\n", reinterpret_cast<int (*)(const clef::Queue*)>(dlsym(plugin, "work"))(&queue));
    dlclose(plugin);
    std::printf("plugin: %s\n", dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD) ? "loaded" : "unloaded");
    std::printf("in the host: %d\n", launch_from_binaries(queue, clef::Buffer<int>{context, 1}));
}

#endif
