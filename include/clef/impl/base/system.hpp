#pragma once

#include <cstdlib>

#ifdef _WIN32
// Declared exactly as <windows.h> does, which would cost every user its macros and its compile time.
#ifdef NO_STRICT
#define CLEF_WINDOWS_MODULE void*
#else
#define CLEF_WINDOWS_MODULE struct HINSTANCE__*
#endif
#ifdef _WIN64
#define CLEF_WINDOWS_PROC_RESULT long long
#else
#define CLEF_WINDOWS_PROC_RESULT int
#endif
extern "C" {
__declspec(dllimport) CLEF_WINDOWS_MODULE __stdcall LoadLibraryA(const char*);
__declspec(dllimport) CLEF_WINDOWS_MODULE __stdcall GetModuleHandleA(const char*);
__declspec(dllimport) CLEF_WINDOWS_PROC_RESULT(__stdcall* __stdcall GetProcAddress(CLEF_WINDOWS_MODULE, const char*))();
__declspec(dllimport) unsigned long __stdcall GetLastError();
}
#undef CLEF_WINDOWS_MODULE
#undef CLEF_WINDOWS_PROC_RESULT
#else
#include <dlfcn.h>
#include <pthread.h>
#endif

namespace clef::detail {

#ifdef _WIN32

/// Windows has no symbols of the whole process, so this is the loader if the process has it already.
CLEF_COLD void* this_process() noexcept { return GetModuleHandleA("OpenCL.dll"); }
CLEF_COLD void* open_library(const char* name) noexcept { return LoadLibraryA(name); }
CLEF_COLD const char* library_error() noexcept {
    constexpr unsigned long module_not_found = 126;
    constexpr unsigned long bad_exe_format = 193;
    switch (GetLastError()) {
    case module_not_found:
        return "it, or a DLL that it needs, was not found";
    case bad_exe_format:
        return "it is no DLL, or is one for another architecture";
    default:
        return "Windows could not load it";
    }
}
CLEF_COLD void* find_symbol(void* library, const char* name) noexcept {
    using Module = decltype(LoadLibraryA(name));
    return library ? reinterpret_cast<void*>(GetProcAddress(static_cast<Module>(library), name)) : nullptr;
}
/// Each DLL has its own variables, so no other keeps a pointer into it.
CLEF_COLD void keep_loaded(void* /*address*/) noexcept {}
CLEF_COLD bool call_in_forked_child(void (* /*function*/)() noexcept) noexcept { return true; }
CLEF_COLD std::size_t default_stack_bytes() noexcept { return std::size_t{1} << 20U; }
CLEF_COLD bool have_other_threads_ended() noexcept {
    void* const query = find_symbol(GetModuleHandleA("ntdll.dll"), "RtlDllShutdownInProgress");
    return query != nullptr && reinterpret_cast<unsigned char(__stdcall*)()>(query)() != 0;
}

#else

CLEF_COLD void* this_process() noexcept { return RTLD_DEFAULT; }
CLEF_COLD void* open_library(const char* name) noexcept { return dlopen(name, RTLD_NOW | RTLD_LOCAL); }
CLEF_COLD const char* library_error() noexcept { return dlerror(); }
CLEF_COLD void* find_symbol(void* library, const char* name) noexcept { return dlsym(library, name); }
/// Opens the library once more, and never closes it.
CLEF_COLD void keep_loaded(void* address) noexcept {
    if (Dl_info place{}; dladdr(address, &place) != 0) {
        dlopen(place.dli_fname, RTLD_NOW | RTLD_NOLOAD);
    }
}
CLEF_COLD bool call_in_forked_child(void (*function)() noexcept) noexcept {
    return pthread_atfork(nullptr, nullptr, function) == 0;
}
CLEF_COLD std::size_t default_stack_bytes() noexcept {
    std::size_t bytes = 0;
    if (pthread_attr_t defaults; pthread_attr_init(&defaults) == 0) {
        pthread_attr_getstacksize(&defaults, &bytes);
        pthread_attr_destroy(&defaults);
    }
    return bytes;
}
CLEF_COLD bool have_other_threads_ended() noexcept { return false; }

#endif

/// A setuid program must not load a library that its caller names.
CLEF_COLD const char* environment(const char* name) noexcept {
#if defined(__GLIBC__) && defined(_GNU_SOURCE)
    const char* value = secure_getenv(name);
#else
#ifdef _MSC_VER
#pragma warning(suppress : 4996)
#endif
    const char* value = std::getenv(name);
#endif
    return value && *value != '\0' ? value : nullptr;
}

} // namespace clef::detail
