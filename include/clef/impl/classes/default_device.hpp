#pragma once

#include <cstdlib>
#include <string>

namespace clef {
namespace detail {

CLEF_COLD std::string lower_case(std::string text) {
    for (char& letter : text) {
        letter = static_cast<char>(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    }
    return text;
}

/// Whether a device is the `wanted` one: "gpu", "cpu", its index, or a part of `names` in lower case.
CLEF_COLD bool is_wanted(Attempt& attempt, cl_device_id device, unsigned index, const std::string& names,
                         const std::string& wanted) {
    // A longer number is a model's, such as 4090.
    if (wanted.size() <= 2 && wanted.find_first_not_of("0123456789") == std::string::npos) {
        return std::strtoul(wanted.c_str(), nullptr, 10) == index;
    }
    if (wanted == "gpu" || wanted == "cpu") {
        return has(ask<DeviceInfo::type>(attempt, device), wanted == "gpu" ? DeviceType::gpu : DeviceType::cpu);
    }
    return lower_case(names).find(wanted) != std::string::npos;
}

/// Why a platform has listed no device: the attempt's failure, or else that it has none.
CLEF_COLD std::string why_no_device(const Attempt& attempt) {
    return attempt.failed() ? concat(c_name(attempt.code()), " from ", attempt.action()) : "no device";
}

/// The devices to fall back on. One is sound unless its driver cuts long loops short.
struct DeviceChoice {
    cl_device_id first = nullptr;
    cl_device_id first_sound = nullptr;
    cl_device_id first_match = nullptr;

    /// Notes an available device. Returns whether it ends the search, since it is both wanted and sound.
    bool consider(cl_device_id device, bool matches) noexcept {
        const bool is_sound = !has_quirk(Quirk::limits_loop_rounds, device);
        first = first ? first : device;
        first_sound = first_sound || !is_sound ? first_sound : device;
        first_match = first_match || !matches ? first_match : device;
        return matches && is_sound;
    }
};

/// The platforms of the process. Throws if there is none, saying what to install.
CLEF_COLD std::vector<cl_platform_id> platforms_or_advice(const char* action) {
    Attempt attempt;
    std::vector<cl_platform_id> platforms = attempt.value(list_platforms(attempt));
    if (!exported_address(c::GetPlatformIDs::entry)) {
        fail(action, ErrorCode::platform_not_found_khr, library().problem);
    }
    if (platforms.empty()) {
        fail(action, ErrorCode::platform_not_found_khr, "the OpenCL loader found no driver; ", advice_on_drivers());
    }
    return platforms;
}

CLEF_COLD std::string request_text(std::string_view argument, const std::string& asked) {
    return argument.empty() ? concat("CLEF_DEVICE=", asked) : concat("'", asked, "'");
}

/// The device that `text` asks for. If it is empty, CLEF_DEVICE takes its place.
CLEF_COLD cl_device_id find_default_device(std::string_view text) {
    const char* const action = "clef::default_device";
    learn_platforms();
    Attempt attempt;
    const std::string asked = text.empty() ? concat(environment("CLEF_DEVICE")) : concat(text);
    const std::string wanted = asked.empty() ? "gpu" : lower_case(asked);
    std::string seen;
    DeviceChoice choice;
    unsigned index = 0;
    for (cl_platform_id platform : platforms_or_advice(action)) {
        const std::string platform_name = ask<PlatformInfo::name>(attempt, platform);
        const std::vector<cl_device_id> devices = list_devices(attempt, platform);
        if (devices.empty()) {
            seen += concat("\n  ", platform_name, ": ", why_no_device(attempt));
            // A platform that fails must not hide the others.
            attempt.forget_failure();
        }
        for (cl_device_id device : devices) {
            const std::string names = concat(platform_name, ": ", ask<DeviceInfo::name>(attempt, device));
            const bool is_available = ask<DeviceInfo::available>(attempt, device);
            if (is_available && choice.consider(device, is_wanted(attempt, device, index, names, wanted))) {
                return device;
            }
            attempt.throw_if_failed();
            seen += concat("\n  [", index++, "] ", names, is_available ? "" : " (not available)");
        }
    }
    if (!choice.first) {
        fail(action, ErrorCode::device_not_found, "no driver has a device; ", advice_on_drivers(), ". Found:", seen);
    }
    if (asked.empty()) {
        return choice.first_sound ? choice.first_sound : choice.first;
    }
    if (!choice.first_match) {
        fail(action, ErrorCode::device_not_found, "no device matches ", request_text(text, asked), ". Found:", seen);
    }
    return choice.first_match;
}

} // namespace detail

CLEF_COLD Device default_device() { return default_device({}); }

CLEF_COLD Device default_device(std::string_view text) { return {detail::Adopt{}, detail::find_default_device(text)}; }

} // namespace clef
