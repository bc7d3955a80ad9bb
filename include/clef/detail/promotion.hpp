// Finds a core function, or else the extension's function that it was promoted from.
#pragma once

#include <clef/detail/capabilities.hpp>
#include <clef/detail/discovery.hpp>
#include <clef/detail/words.hpp>

namespace clef::detail {

/// Whether the platform, or any of its devices, lists the extension.
template <class = void>
CLEF_COLD bool advertises(Inquiry& inquiry, cl_platform_id platform, const char* extension) {
    bool found = has_word(inquiry.get(about<PlatformInfo::extensions>, platform), extension);
    const auto devices = inquiry.failed() ? Items<cl_device_id>{} : device_ids(inquiry, platform, DeviceType::all);
    for (std::size_t i = 0; i < devices.count && !found; ++i) {
        found = has_word(inquiry.get(about<DeviceInfo::extensions>, devices.items[i]), extension);
    }
    return found;
}

/// Null if the driver lacks it. The platform must advertise its extension.
template <class = void>
CLEF_COLD void* extension_address(Inquiry& inquiry, cl_platform_id platform, const char* name) {
    if (offers<c::GetExtensionFunctionAddressForPlatform>(inquiry, platform)) {
        return find_entry<c::GetExtensionFunctionAddressForPlatform>()(platform, name);
    }
    const auto for_any_platform = find_entry<c::GetExtensionFunctionAddress>();
    return for_any_platform && !inquiry.failed() ? for_any_platform(name) : nullptr;
}

/// Null if the platform has neither, or the inquiry fails.
template <class Command, class Raw>
CLEF_COLD typename Command::Type find_promoted(Inquiry& inquiry, Raw raw) {
    cl_platform_id platform = platform_of(inquiry, raw);
    if (offers<Command>(inquiry, platform)) {
        return find_entry<Command>();
    }
    const bool has_extension = advertises(inquiry, platform, Command::extension);
    return reinterpret_cast<typename Command::Type>(
        has_extension ? extension_address(inquiry, platform, Command::extension_name) : nullptr);
}

/// Throws if the platform has neither.
template <class Command, class Raw>
CLEF_COLD typename Command::Type promoted_entry(Raw raw) {
    Inquiry inquiry;
    const auto function = find_promoted<Command>(inquiry, raw);
    inquiry.throw_if_failed();
    if (!function) {
        fail(Command::name, ErrorCode::invalid_operation, "it needs OpenCL %u.%u in the platform and the loader, or %s",
             Command::since / 100, Command::since / 10 % 10, Command::extension);
    }
    return function;
}

} // namespace clef::detail
