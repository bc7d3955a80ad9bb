#pragma once

#include <clef/platform.hpp>

#include <cstring>

namespace clef {
namespace detail {

CLEF_COLD inline const char* lower_case(Scratch& scratch, const char* text) {
    char* const lowered = scratch.copy(text, std::strlen(text));
    for (char* letter = lowered; *letter != '\0'; ++letter) {
        *letter = static_cast<char>(*letter >= 'A' && *letter <= 'Z' ? *letter - 'A' + 'a' : *letter);
    }
    return lowered;
}

CLEF_INLINE bool is_wanted(Inquiry& inquiry, cl_device_id device, const char* names, const char* wanted) {
    const bool wants_gpu = std::strcmp(wanted, "gpu") == 0;
    if (wants_gpu || std::strcmp(wanted, "cpu") == 0) {
        return (inquiry.get(about<DeviceInfo::type>, device) &
                static_cast<cl_ulong>(wants_gpu ? DeviceType::gpu : DeviceType::cpu)) != 0;
    }
    return std::strstr(lower_case(inquiry, names), wanted) != nullptr;
}

CLEF_COLD inline cl_device_id find_default_device() {
    const char* const call = "clef::default_device";
    Inquiry inquiry;
    const Items<cl_platform_id> platforms = platform_ids(inquiry);
    inquiry.throw_if_failed();
    if (!CLEF_FIND(c::GetPlatformIDs)) {
        fail(call, ErrorCode::platform_not_found_khr, "%s", library().problem);
    }
    if (platforms.count == 0) {
        fail(call, ErrorCode::platform_not_found_khr, "the OpenCL loader found no driver; %s", driver_advice);
    }

    const char* const asked = environment("CLEF_DEVICE");
    const char* const wanted = asked ? lower_case(inquiry, asked) : "gpu";
    const char* seen = "";
    cl_device_id first = nullptr;
    for (std::size_t p = 0; p < platforms.count; ++p) {
        const char* const platform = inquiry.get(about<PlatformInfo::name>, platforms.items[p]);
        const Items<cl_device_id> devices = device_ids(inquiry, platforms.items[p], DeviceType::all);
        if (devices.count == 0) {
            // A platform that fails must not hide the others.
            const char* const problem =
                name_of_value(inquiry, value_names<ErrorCode>, static_cast<cl_int>(inquiry.code()));
            seen = inquiry.format("%s\n  %s: %s", seen, platform, inquiry.failed() ? problem : "no device");
            inquiry.forget_failure();
        }
        for (std::size_t d = 0; d < devices.count; ++d) {
            const char* const names =
                inquiry.format("%s: %s", platform, inquiry.get(about<DeviceInfo::name>, devices.items[d]));
            if (is_wanted(inquiry, devices.items[d], names, wanted)) {
                return devices.items[d];
            }
            inquiry.throw_if_failed();
            first = first ? first : devices.items[d];
            seen = inquiry.format("%s\n  %s", seen, names);
        }
    }
    if (!first) {
        fail(call, ErrorCode::device_not_found, "no driver has a device; %s. Found:%s", driver_advice, seen);
    }
    if (asked) {
        fail(call, ErrorCode::device_not_found, "no device matches CLEF_DEVICE=%s. Found:%s", asked, seen);
    }
    return first;
}

} // namespace detail

/// The first GPU, else the first device. CLEF_DEVICE overrides that: `gpu`, `cpu`, or part of a platform's or a
/// device's name, in any case. Throws if there is none, saying what is there and what to install.
[[nodiscard]] inline Device default_device() { return {detail::Adopt{}, detail::find_default_device()}; }

} // namespace clef
