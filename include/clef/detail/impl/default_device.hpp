#pragma once

#include <clef/default_device.hpp>

#include <cstring>

namespace clef {
namespace detail {

CLEF_COLD inline const char* lower_case(Scratch& scratch, const char* text) {
    char* const lowered = scratch.copy(text);
    for (char* letter = lowered; *letter != '\0'; ++letter) {
        *letter = static_cast<char>(*letter >= 'A' && *letter <= 'Z' ? *letter - 'A' + 'a' : *letter);
    }
    return lowered;
}

/// Whether a device is the `wanted` one: "gpu", "cpu", its index, or a part of `names` in lower case.
CLEF_COLD inline bool is_wanted(Attempt& attempt, cl_device_id device, unsigned index, const char* names,
                                const char* wanted) {
    // A longer number is a model's, such as 4090.
    if (const std::size_t digits = std::strspn(wanted, "0123456789"); digits <= 2 && wanted[digits] == '\0') {
        return std::strtoul(wanted, nullptr, 10) == index;
    }
    const bool wants_gpu = std::strcmp(wanted, "gpu") == 0;
    if (wants_gpu || std::strcmp(wanted, "cpu") == 0) {
        return has(ask<DeviceInfo::type>(attempt, device), wants_gpu ? DeviceType::gpu : DeviceType::cpu);
    }
    return std::strstr(lower_case(attempt, names), wanted) != nullptr;
}

/// Why a platform has listed no device: the attempt's failure, or else that it has none.
CLEF_COLD inline const char* why_no_device(Attempt& attempt) {
    if (!attempt.failed()) {
        return "no device";
    }
    return attempt.format("%s from %s", name_of_value(attempt, value_names<ErrorCode>, to_c(attempt.code())),
                          attempt.action());
}

/// The device that `text` asks for. If it is empty, CLEF_DEVICE takes its place.
CLEF_COLD inline cl_device_id find_default_device(const char* text) {
    const char* const action = "clef::default_device";
    Attempt attempt;
    const List<cl_platform_id> platforms = attempt.value(discover_platforms(attempt));
    if (!exported_address(c::GetPlatformIDs::entry)) {
        fail(action, ErrorCode::platform_not_found_khr, "%s", library().problem);
    }
    if (platforms.empty()) {
        fail(action, ErrorCode::platform_not_found_khr, "the OpenCL loader found no driver; %s", driver_advice);
    }
    const char* const asked = *text != '\0' ? text : environment("CLEF_DEVICE");
    const char* const wanted = asked ? lower_case(attempt, asked) : "gpu";
    const char* seen = "";
    cl_device_id first = nullptr;
    unsigned index = 0;
    for (cl_platform_id platform : platforms) {
        const char* const platform_name = ask<PlatformInfo::name>(attempt, platform);
        const List<cl_device_id> devices = list_devices(attempt, platform);
        if (devices.empty()) {
            seen = attempt.format("%s\n  %s: %s", seen, platform_name, why_no_device(attempt));
            // A platform that fails must not hide the others.
            attempt.forget_failure();
        }
        for (cl_device_id device : devices) {
            const char* const names = attempt.format("%s: %s", platform_name, ask<DeviceInfo::name>(attempt, device));
            const bool is_available = ask<DeviceInfo::available>(attempt, device);
            if (is_available && is_wanted(attempt, device, index, names, wanted)) {
                return device;
            }
            attempt.throw_if_failed();
            first = first || !is_available ? first : device;
            seen = attempt.format("%s\n  [%u] %s%s", seen, index++, names, is_available ? "" : " (not available)");
        }
    }
    if (!first) {
        fail(action, ErrorCode::device_not_found, "no driver has a device; %s. Found:%s", driver_advice, seen);
    }
    if (asked) {
        fail(action, ErrorCode::device_not_found, "no device matches %s. Found:%s",
             asked == text ? attempt.format("'%s'", text) : attempt.format("CLEF_DEVICE=%s", asked), seen);
    }
    return first;
}

} // namespace detail

inline Device default_device() { return {detail::Adopt{}, detail::find_default_device("")}; }

inline Device default_device(std::string_view text) {
    detail::Scratch scratch;
    return {detail::Adopt{}, detail::find_default_device(scratch.copy(text))};
}

} // namespace clef
