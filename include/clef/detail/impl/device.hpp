#pragma once

#include <clef/device.hpp>

namespace clef {

inline bool Device::has_extension(std::string_view name) const {
    detail::Attempt attempt;
    return attempt.value(detail::has_word(detail::ask<DeviceInfo::extensions>(attempt, raw()), attempt.copy(name)));
}

template <class Name>
std::vector<Name> Device::extension_names() const {
    detail::Attempt attempt;
    return detail::split_words<Name>(attempt.value(detail::ask<DeviceInfo::extensions>(attempt, raw())));
}

inline Version Device::api_version() const {
    detail::Attempt attempt;
    return detail::to_version(detail::parse_version(attempt.value(detail::ask<DeviceInfo::version>(attempt, raw()))));
}

inline Version Device::language_version() const {
    // OpenCL 1.0 has no such query.
    if (api_version() == Version{1, 0}) {
        return {1, 0};
    }
    detail::Attempt attempt;
    const char* const text = attempt.value(detail::ask<DeviceInfo::opencl_c_version>(attempt, raw()));
    return detail::to_version(detail::parse_version(text, "OpenCL C "));
}

template <class Part>
std::vector<Part> Device::partition(const DevicePartitionProperty& how) const {
    using Command = detail::c::CreateSubDevices;
    detail::Attempt attempt;
    detail::require<Command>(attempt, raw());
    // A driver that can't partition may leave the function null, whatever its version.
    if (detail::ask<DeviceInfo::partition_max_sub_devices>(attempt, raw()) == 0) {
        attempt.refuse(Command::name, ErrorCode::invalid_value, "the device can't be partitioned");
    }
    return detail::adopt_all<Part>(
        attempt.value(detail::enumerate<Command, cl_device_id>(attempt, {}, raw(), how.data())));
}

inline Device::Timestamps Device::device_and_host_timer() const {
    Timestamps now{};
    detail::call_or_throw<detail::c::GetDeviceAndHostTimer>(raw(), &now.device, &now.host);
    return now;
}

inline cl_ulong Device::host_timer() const {
    cl_ulong now = 0;
    detail::call_or_throw<detail::c::GetHostTimer>(raw(), &now);
    return now;
}

} // namespace clef
