#pragma once

#include <clef/detail/query/ask.hpp>

#include <string_view>

namespace clef::detail {

inline constexpr std::string_view gl_sharing = "cl_khr_gl_sharing";

CLEF_COLD bool serves(Attempt& attempt, cl_platform_id platform, const char* extension) {
    // This other extension has all of OpenGL sharing's functions but clGetGLContextInfoKHR.
    return advertises(attempt, platform, extension) ||
           (extension == gl_sharing && advertises(attempt, platform, "cl_APPLE_gl_sharing"));
}

CLEF_COLD void check_extension(Attempt& attempt, ExtensionUser user, const char* extension, const Revisions& served) {
    if (user.device) {
        if (!has_word(ask<DeviceInfo::extensions>(attempt, user.device), extension)) {
            attempt.refuse(loading_extension, ErrorCode::invalid_operation, "the device ",
                           ask<DeviceInfo::name>(attempt, user.device), " doesn't have ", extension);
        }
        check_revision(attempt, user.device, extension, served);
        return;
    }
    if (!serves(attempt, user.platform, extension)) {
        attempt.refuse(loading_extension, ErrorCode::invalid_operation, "the platform ",
                       ask<PlatformInfo::name>(attempt, user.platform), " doesn't have ", extension);
    }
    for (cl_device_id device : list_devices(attempt, user.platform)) {
        check_revision(attempt, device, extension, served);
    }
}

CLEF_COLD void* find_extension_function(Attempt& attempt, cl_platform_id platform, const char* extension,
                                        const char* name) {
    if (!extension) {
        Attempt without_loader;
        return call<c::GetExtensionFunctionAddress>(without_loader, name);
    }
    if (void* const address = extension_address(attempt, platform, name)) {
        return intercepted(name, address);
    }
    // OpenGL's sharing functions have no suffix, and a driver may leave them to the loader's exports. No others are
    // safe to take from there: the loader exports more than a driver fills in.
    const std::string_view function = name;
    const bool is_exported = extension == gl_sharing && !function.ends_with("KHR") &&
                             (function != "clCreateFromGLTexture" || facts_about(attempt, platform).version >= 120);
    return is_exported ? library().find(name) : nullptr;
}

} // namespace clef::detail
