// Lists platforms and devices as C handles. Finding none is no error.
#pragma once

#include <clef/api.hpp>
#include <clef/detail/object.hpp>

namespace clef::detail {

inline Result<Array<cl_platform_id>> platform_ids() {
    if (!has_entry<c::GetPlatformIDs>()) {
        return Array<cl_platform_id>{};
    }
    auto found = enumerate<cl_platform_id>(api::get_platform_ids);
    if (!found && found.error().code() == ErrorCode::platform_not_found_khr) {
        return Array<cl_platform_id>{};
    }
    return found;
}

inline Result<Array<cl_device_id>> device_ids(cl_platform_id platform, DeviceType type) {
    auto found = enumerate<cl_device_id>([&](cl_uint capacity, cl_device_id* devices, cl_uint* count) {
        return api::get_device_ids(platform, type, capacity, devices, count);
    });
    if (!found && found.error().code() == ErrorCode::device_not_found) {
        return Array<cl_device_id>{};
    }
    return found;
}

} // namespace clef::detail
