// Prints what Clef finds. With an argument, it goes through a resolver that lacks the function of that name.
#include <clef/clef.hpp>

#include <cstdio>
#include <cstring>

#include <dlfcn.h>

namespace {

const char* withheld = nullptr;

void* resolve(const char* name) {
    static void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    return std::strcmp(name, withheld) == 0 ? nullptr : dlsym(loader, name);
}

void report() {
    std::printf("platforms: %zu\n", clef::platforms().size());
    std::fflush(stdout);
    const clef::Device device = clef::default_device();
    std::printf("platform: %s\n", device.platform().name().c_str());
    std::printf("device: %s\n", device.name().c_str());
    std::printf("type: %s\n", clef::to_string(device.type()).c_str());
    std::printf("unknown query: %s\n", device.try_get_raw<cl_uint>(0x7777) ? "answered" : "refused");
    std::printf("late resolver: %s\n",
                clef::set_resolver([](const char*) -> void* { return nullptr; }) ? "taken" : "refused");
    clef::Queue{clef::Context{device}}.finish();
}

} // namespace

int main(int argc, char** argv) {
    if (argc > 1) {
        withheld = argv[1];
        std::printf("resolver: %s\n", clef::set_resolver(resolve) ? "taken" : "refused");
    }
#ifdef __cpp_exceptions
    try {
        report();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
#else
    report();
#endif
}
