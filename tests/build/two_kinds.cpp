// One program of two files: this one with CLEF_COMPILED, and this one without. They share objects and the process's
// state.
#include <clef/clef.hpp>
#include <clef/profiler.hpp>

#include <cstdio>

/// These are in the file that includes the bodies.
clef::Kernel build_included(const clef::Context& context, const char* source);
void launch_included(const clef::Queue& queue, const clef::Kernel& kernel, const clef::Buffer<int>& buffer);
bool takes_resolver_included();

#ifdef CLEF_COMPILED

int main() { // NOLINT(bugprone-exception-escape)
    const clef::Profiler profiler;
    const clef::Context context{clef::default_device()};
    const clef::Queue queue{context};
    const clef::Buffer<int> buffer{context, std::vector{1}};
    const clef::Kernel kernel = build_included(context, "kernel void twice(global int* x) { *x *= 2; }");
    queue.launch(kernel, 1, buffer);
    launch_included(queue, kernel, buffer);
    std::printf("result: %d\n", queue.read(buffer).front());
    for (const clef::Profiler::Row& row : profiler.rows()) {
        if (row.name == "twice") {
            std::printf("launches seen: %d\n", static_cast<int>(row.calls));
        }
    }
    std::printf("late resolver: %s\n", takes_resolver_included() ? "taken" : "refused");
    try {
        build_included(context, "#error across");
    } catch (const clef::BuildError&) {
        std::puts("error: caught");
    }
}

#else

clef::Kernel build_included(const clef::Context& context, const char* source) {
    return clef::Program::build(context, source).kernel("twice");
}

void launch_included(const clef::Queue& queue, const clef::Kernel& kernel, const clef::Buffer<int>& buffer) {
    queue.launch(kernel, 1, buffer);
}

bool takes_resolver_included() {
    return clef::set_resolver([](const char*) -> void* { return nullptr; });
}

#endif
