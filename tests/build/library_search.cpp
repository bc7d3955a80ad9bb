// Prints the first platform's name, or why there is none. It is linked with --wrap=dlopen, so that the folder that is
// its argument stands for the whole file system, and `searched` in there for the dynamic linker's search path.
#include <clef/default_device.hpp>

#include <cstdio>
#include <string>

namespace {
const char* root = nullptr;
} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are the linker's.
extern "C" void* __real_dlopen(const char* name, int flags);

extern "C" void* __wrap_dlopen(const char* name, int flags) {
    return __real_dlopen((std::string{root} + (*name == '/' ? "" : "/searched/") + name).c_str(), flags);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

int main(int /*argc*/, char** argv) {
    root = argv[1];
    try {
        const auto platforms = clef::platforms();
        std::puts((platforms.empty() ? clef::default_device().name() : platforms[0].name()).c_str());
    } catch (const std::exception& error) {
        std::puts(error.what());
    }
}
