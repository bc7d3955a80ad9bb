// Where each system keeps its OpenCL library, and what to tell a user who has none.
#pragma once

#include <clef/detail/base/system.hpp>

namespace clef::detail {

#if defined(_WIN32)

inline constexpr const char* loader_names[] = {"OpenCL.dll"};
inline constexpr const char* loader_advice = "install your GPU's driver, which brings OpenCL.dll";
inline constexpr const char* driver_advice = "install your GPU's driver, or a CPU runtime";

#elif defined(__APPLE__)

#define CLEF_FRAMEWORK "/System/Library/Frameworks/OpenCL.framework/OpenCL"
inline constexpr const char* loader_names[] = {"libOpenCL.1.dylib", CLEF_FRAMEWORK};
inline constexpr const char* loader_advice =
    "Apple's OpenCL framework did not load either, so install a loader (with Homebrew, opencl-icd-loader)";
// An ICD loader hides Apple's driver, which is no ICD.
inline constexpr const char* driver_advice =
    "for Apple's own driver set CLEF_OPENCL_LIBRARY=" CLEF_FRAMEWORK ", or install PoCL (with Homebrew, pocl)";
#undef CLEF_FRAMEWORK

#elif defined(__ANDROID__)

#ifdef __LP64__
#define CLEF_LIB "/lib64/"
#else
#define CLEF_LIB "/lib/"
#endif
// Bare names come first: an app may open only those, while a program run from a shell needs the paths.
inline constexpr const char* loader_names[] = {
    "libOpenCL.so",
    "libOpenCL.so.1",
    "libOpenCL-pixel.so",
    "libOpenCL-car.so",
    "libGLES_mali.so",
    "libmali.so",
    "libPVROCL.so",
    "/vendor" CLEF_LIB "libOpenCL.so",
    "/system/vendor" CLEF_LIB "libOpenCL.so",
    "/system" CLEF_LIB "libOpenCL.so",
    "/vendor" CLEF_LIB "egl/libGLES_mali.so",
    "/system/vendor" CLEF_LIB "egl/libGLES_mali.so",
    "/system" CLEF_LIB "egl/libGLES_mali.so",
    "/vendor" CLEF_LIB "libPVROCL.so",
    "/system/vendor" CLEF_LIB "libPVROCL.so",
};
#undef CLEF_LIB
inline constexpr const char* loader_advice =
    "only a device's vendor can supply one, and from Android 12 an app must name it in its manifest: "
    "<uses-native-library android:name=\"libOpenCL.so\" android:required=\"false\"/>";
inline constexpr const char* driver_advice =
    "if the app has an ICD loader of its own, leave it out or set CLEF_OPENCL_LIBRARY to the vendor's library";

#else

inline constexpr const char* loader_names[] = {"libOpenCL.so.1", "libOpenCL.so"};
inline constexpr const char* loader_advice =
    "install an ICD loader (ocl-icd-libopencl1 on Debian and Ubuntu, ocl-icd on Fedora and Arch)";
inline constexpr const char* driver_advice =
    "install your GPU's driver, or PoCL for the CPU (pocl-opencl-icd on Debian and Ubuntu, pocl on Fedora and Arch)";

#endif

#ifdef __ANDROID__

/// Google's libraries for Pixels and cars wrap the vendor's, and must be switched on.
inline void* open_opencl_library(const char* name) noexcept {
    void* const library = open_library(name);
    if (void* const enable = library ? find_symbol(library, "enableOpenCL") : nullptr) {
        reinterpret_cast<void (*)()>(enable)();
    }
    return library;
}

/// Those wrappers hand out the functions through one of their own.
inline void* find_opencl_function(void* library, const char* name) noexcept {
    void* const look_up = library == this_process() ? nullptr : find_symbol(library, "loadOpenCLPointer");
    return look_up ? reinterpret_cast<void* (*)(const char*)>(look_up)(name) : find_symbol(library, name);
}

#else

inline void* open_opencl_library(const char* name) noexcept { return open_library(name); }
inline void* find_opencl_function(void* library, const char* name) noexcept { return find_symbol(library, name); }

#endif

} // namespace clef::detail
