// With PLUGIN, a shared library that hands Clef a resolver. Without, a program that uses Clef after unloading it.
#include <clef/clef.hpp>

#include <dlfcn.h>

#ifdef PLUGIN

extern "C" bool hand_over() {
    return clef::set_resolver([](const char* name) { return dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), name); });
}

#else

int main(int /*argc*/, char** argv) { // NOLINT(bugprone-exception-escape)
    void* const plugin = dlopen(argv[1], RTLD_NOW);
    const bool is_taken = reinterpret_cast<bool (*)()>(dlsym(plugin, "hand_over"))();
    dlclose(plugin);
    std::printf("resolver: %s\nplatforms: %zu\n", is_taken ? "taken" : "refused", clef::platforms().size());
}

#endif
