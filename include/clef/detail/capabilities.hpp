// What a platform offers. The loader exports every function for all platforms, and jumps through a null pointer if one
// is called on a platform that is too old, so the classes ask here first.
#pragma once

#include <clef/api.hpp>
#include <clef/detail/parse_version.hpp>
#include <clef/detail/queries.hpp>

namespace clef::detail {

inline Result<cl_platform_id> platform_of(cl_platform_id platform) noexcept { return platform; }
inline Result<cl_platform_id> platform_of(cl_device_id device) { return peek<DeviceInfo::platform>(device); }

inline Result<cl_platform_id> platform_of(cl_context context) {
    const auto devices = peek<ContextInfo::devices>(context);
    if (!devices) {
        return Failure{devices.error()};
    }
    return platform_of(devices->size() > 0 ? (*devices)[0] : cl_device_id{});
}

template <auto Id, class Raw>
Result<cl_platform_id> platform_through(Raw raw) {
    const auto next = peek<Id>(raw);
    return next ? platform_of(*next) : Failure{next.error()};
}

inline Result<cl_platform_id> platform_of(cl_command_queue queue) {
    return platform_through<CommandQueueInfo::device>(queue);
}
inline Result<cl_platform_id> platform_of(cl_mem memory) { return platform_through<MemInfo::context>(memory); }
inline Result<cl_platform_id> platform_of(cl_program program) { return platform_through<ProgramInfo::context>(program); }
inline Result<cl_platform_id> platform_of(cl_kernel kernel) { return platform_through<KernelInfo::context>(kernel); }
inline Result<cl_platform_id> platform_of(cl_event event) { return platform_through<EventInfo::context>(event); }

inline Result<Version> platform_version(const Result<cl_platform_id>& platform) {
    if (!platform) {
        return Failure{platform.error()};
    }
    const Result<std::string> text = peek<PlatformInfo::version>(*platform);
    if (!text) {
        return Failure{text.error()};
    }
    return parse_version(*text);
}

CLEF_COLD inline Failure too_old(const char* call, Version needed, Version found) {
    return refusal(call, ErrorCode::invalid_operation, "it needs OpenCL %u.%u, and the platform is OpenCL %u.%u",
                   needed.major_version(), needed.minor_version(), found.major_version(), found.minor_version());
}

/// Whether a function of clef::api can be called on the platform that `raw` belongs to.
template <auto Function, class Raw>
Result<bool> offers(Raw raw) {
    const Result<Version> version = platform_version(platform_of(raw));
    if (!version) {
        return Failure{version.error()};
    }
    return *version >= Since<Function>::version && has_entry<typename Since<Function>::Command>();
}

/// Fails unless the platform that `raw` belongs to is new enough for a function of clef::api.
template <auto Function, class Raw>
inline Result<void> require([[maybe_unused]] Raw raw) {
    if constexpr (requires { typename Since<Function>::Command; }) {
        const Result<Version> version = platform_version(platform_of(raw));
        if (!version) {
            return Failure{version.error()};
        }
        if (*version < Since<Function>::version) {
            return too_old(Since<Function>::Command::name, Since<Function>::version, *version);
        }
    }
    return {};
}

/// Calls a function of clef::api if the platform of its first argument is new enough.
template <auto Function, class Raw, class... Arguments>
inline auto call(Raw raw, const Arguments&... arguments) -> decltype(Function(raw, arguments...)) {
    if (const Result<void> allowed = require<Function>(raw); !allowed) {
        return Failure{allowed.error()};
    }
    return Function(raw, arguments...);
}

} // namespace clef::detail
