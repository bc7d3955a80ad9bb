// What a platform offers. The loader exports every function for all platforms, and jumps through a null pointer if one
// is called on a platform that is too old, so the classes ask here first.
#pragma once

#include <clef/detail/inquiry.hpp>

#include <cstdio>

namespace clef::detail {

/// Reads "OpenCL 1.2 ..." as 120, the way that CL_TARGET_OPENCL_VERSION counts. Anything else is taken for 1.0.
CLEF_COLD inline unsigned parse_version(const char* text, const char* pattern = "OpenCL %2u.%1u") noexcept {
    unsigned major_part = 0;
    unsigned minor_part = 0;
    const bool is_valid = std::sscanf(text, pattern, &major_part, &minor_part) == 2 && major_part - 1 < 99;
    return is_valid ? major_part * 100 + minor_part * 10 : 100;
}

CLEF_COLD inline cl_device_id first_device(Inquiry& inquiry, cl_context context) noexcept {
    const auto devices = inquiry.get(about<ContextInfo::devices>, context);
    return devices.count > 0 ? devices.items[0] : nullptr;
}

template <class Raw>
CLEF_COLD cl_platform_id platform_of(Inquiry& inquiry, Raw raw) noexcept {
    if constexpr (std::is_same_v<Raw, cl_platform_id>) {
        return raw;
    } else if constexpr (std::is_same_v<Raw, cl_device_id>) {
        return inquiry.get(about<DeviceInfo::platform>, raw);
    } else if constexpr (std::is_same_v<Raw, cl_context>) {
        return platform_of(inquiry, first_device(inquiry, raw));
    } else if constexpr (std::is_same_v<Raw, cl_command_queue>) {
        return platform_of(inquiry, inquiry.get(about<CommandQueueInfo::device>, raw));
    } else if constexpr (std::is_same_v<Raw, cl_mem>) {
        return platform_of(inquiry, inquiry.get(about<MemInfo::context>, raw));
    } else if constexpr (std::is_same_v<Raw, cl_program>) {
        return platform_of(inquiry, inquiry.get(about<ProgramInfo::context>, raw));
    } else if constexpr (std::is_same_v<Raw, cl_kernel>) {
        return platform_of(inquiry, inquiry.get(about<KernelInfo::context>, raw));
    } else {
        return platform_of(inquiry, inquiry.get(about<EventInfo::context>, raw));
    }
}

CLEF_COLD inline bool platform_offers(Inquiry& inquiry, cl_platform_id platform, unsigned since, int slot) noexcept {
    return parse_version(inquiry.get(about<PlatformInfo::version>, platform)) >= since && find_address(slot) != nullptr;
}

template <class Command>
concept Versioned = requires { Command::since; };

/// Whether a function can be called on the platform that `raw` belongs to. False if the inquiry fails.
template <Versioned Command, class Raw>
CLEF_INLINE bool offers(Inquiry& inquiry, Raw raw) noexcept {
    return platform_offers(inquiry, platform_of(inquiry, raw), Command::since, Command::slot);
}

/// Why the platform is too old for a function, or null if it isn't or the inquiry fails.
CLEF_COLD inline const char* why_too_old(Inquiry& inquiry, cl_platform_id platform, unsigned needed) noexcept {
    const unsigned found = parse_version(inquiry.get(about<PlatformInfo::version>, platform));
    if (inquiry.failed() || found >= needed) {
        return nullptr;
    }
    return inquiry.format("it needs OpenCL %u.%u, and the platform is OpenCL %u.%u", needed / 100, needed / 10 % 10,
                          found / 100, found / 10 % 10);
}

template <class Raw>
CLEF_COLD void require_version(Raw raw, const char* call, unsigned needed) {
    Inquiry inquiry;
    if (const char* const cause = why_too_old(inquiry, platform_of(inquiry, raw), needed)) {
        fail(call, ErrorCode::invalid_operation, "%s", cause);
    }
    inquiry.throw_if_failed();
}

/// Throws unless the platform that `raw` belongs to is new enough for a function. Free for those of OpenCL 1.0.
template <class Command, class Raw>
CLEF_INLINE void require([[maybe_unused]] Raw raw) {
    if constexpr (Versioned<Command>) {
        require_version(raw, Command::name, Command::since);
    }
}

/// run() and create(), after require() on their first argument.
template <class Command, class Raw, class... Arguments>
CLEF_INLINE void run_if_offered(Raw raw, Arguments... arguments) {
    require<Command>(raw);
    run<Command>(raw, arguments...);
}

template <class Command, class Raw, class... Arguments>
CLEF_INLINE auto create_if_offered(Raw raw, Arguments... arguments) {
    require<Command>(raw);
    return create<Command>(raw, arguments...);
}

/// For the try_ forms: creates an object, and leaves a failure in the inquiry. Returns its cause, if Clef knows one.
template <class Command, class Created, class Raw, class... Arguments>
CLEF_INLINE const char* try_create(Inquiry& inquiry, Created& created, Raw raw, Arguments... arguments) {
    if constexpr (Versioned<Command>) {
        if (const char* const cause = why_too_old(inquiry, platform_of(inquiry, raw), Command::since)) {
            inquiry.record(Command::name, static_cast<cl_int>(ErrorCode::invalid_operation));
            return cause;
        }
    }
    if (!inquiry.failed()) {
        const auto function = CLEF_FIND(Command);
        cl_int status = function ? 0 : missing_entry_point;
        created = function ? function(raw, arguments..., &status) : nullptr;
        inquiry.record(Command::name, status);
    }
    return "";
}

} // namespace clef::detail
