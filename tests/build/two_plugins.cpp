// With PLUGIN, a shared library that links Clef. Without, a program that loads two of them, and says what they share.
#include <cstdio>

#include <dlfcn.h>

struct Plugin {
    void (*make_a_call)();
    bool (*takes_resolver)();
    void (*start_profiler)();
    bool (*sees_profiler)();
    const void* dispatch_row;
};

#ifdef PLUGIN

#include <clef/clef.hpp>
#include <clef/profiler.hpp>

extern "C" const Plugin* plugin() {
    static const Plugin functions{
        [] { static_cast<void>(clef::platforms()); },
        [] { return clef::set_resolver([](const char*) -> void* { return nullptr; }); },
        [] { static const clef::Profiler profiler; },
        [] { return clef::detail::current_observer != nullptr; },
        &clef::detail::c::Finish::entry,
    };
    return &functions;
}

#else

namespace {

const Plugin& load(const char* path, int scope) {
    return *reinterpret_cast<const Plugin* (*)()>(dlsym(dlopen(path, RTLD_NOW | scope), "plugin"))();
}

void report(const char* state, bool is_shared) { std::printf("%s: %s\n", state, is_shared ? "shared" : "apart"); }

} // namespace

int main(int /*argc*/, char** argv) {
    const int scope = *argv[1] == 'g' ? RTLD_GLOBAL : RTLD_LOCAL;
    const Plugin& first = load(argv[2], scope);
    const Plugin& second = load(argv[3], scope);
    first.make_a_call();
    report("OpenCL library", !second.takes_resolver());
    first.start_profiler();
    report("profiler", second.sees_profiler());
    report("dispatch table", first.dispatch_row == second.dispatch_row);
}

#endif
