#pragma once

#include <clef/platform.hpp>

#include <string>

namespace clef {
namespace detail {

inline std::string lower_case(std::string text) {
    for (char& letter : text) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return text;
}

/// Looks through the devices for the one that CLEF_DEVICE asks for, and remembers what it saw.
struct DeviceSearch {
    std::string wanted;
    cl_device_id first = nullptr;
    std::string seen{};

    /// A platform that fails must not hide the others.
    cl_device_id search(cl_platform_id platform) {
        const std::string platform_name = peek<PlatformInfo::name>(platform).value_or("a nameless platform");
        const auto devices = device_ids(platform, DeviceType::all);
        if (!devices || devices->size() == 0) {
            append(seen, "\n  %s: %s", platform_name.c_str(), devices ? "no device" : devices.error().what());
            return nullptr;
        }
        for (cl_device_id device : *devices) {
            const std::string names = platform_name + ": " + peek<DeviceInfo::name>(device).value();
            if (matches(peek<DeviceInfo::type>(device).value(), names)) {
                return device;
            }
            first = first ? first : device;
            append(seen, "\n  %s", names.c_str());
        }
        return nullptr;
    }

    [[nodiscard]] bool matches(DeviceType type, const std::string& names) const {
        if (wanted.empty() || wanted == "gpu") {
            return has(type, DeviceType::gpu);
        }
        return wanted == "cpu" ? has(type, DeviceType::cpu) : lower_case(names).find(wanted) != std::string::npos;
    }
};

} // namespace detail

/// The first GPU, else the first device. CLEF_DEVICE overrides that: `gpu`, `cpu`, or part of a platform's or a
/// device's name, in any case. Throws if there is none, saying what is there and what to install.
[[nodiscard]] CLEF_COLD inline Device default_device() {
    using namespace detail;
    const char* const call = "clef::default_device";
    if (!has_entry<c::GetPlatformIDs>()) {
        detail::raise(refusal(call, ErrorCode::platform_not_found_khr, "%s", library().problem));
    }
    const Array<cl_platform_id> all = platform_ids().value();
    if (all.size() == 0) {
        detail::raise(refusal(call, ErrorCode::platform_not_found_khr, "the OpenCL loader found no driver; %s", driver_advice));
    }

    const char* const wanted = environment("CLEF_DEVICE");
    DeviceSearch search{lower_case(wanted ? wanted : "")};
    for (cl_platform_id platform : all) {
        if (cl_device_id device = search.search(platform)) {
            return Device::adopt(device);
        }
    }
    if (!search.first) {
        detail::raise(refusal(call, ErrorCode::device_not_found, "no driver has a device; %s. Found:%s", driver_advice,
                      search.seen.c_str()));
    }
    if (wanted) {
        detail::raise(refusal(call, ErrorCode::device_not_found, "no device matches CLEF_DEVICE=%s. Found:%s", wanted,
                      search.seen.c_str()));
    }
    return Device::adopt(search.first);
}

} // namespace clef
