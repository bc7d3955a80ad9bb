// Lists platforms and devices as C handles. Finding none is no error.
#pragma once

#include <clef/detail/inquiry.hpp>

namespace clef::detail {

CLEF_COLD inline Items<cl_platform_id> platform_ids(Inquiry& inquiry) {
    const auto function = CLEF_FIND(c::GetPlatformIDs);
    cl_uint count = 0;
    cl_int status = function ? function(0, nullptr, &count) : 0;
    count = status == 0 ? count : 0;
    auto* const items = reinterpret_cast<cl_platform_id*>(inquiry.allocate(count * sizeof(void*)));
    cl_uint written = count;
    status = count > 0 ? function(count, items, &written) : status;
    inquiry.record(c::GetPlatformIDs::name, code_of(status) == ErrorCode::platform_not_found_khr ? 0 : status);
    count = written < count ? written : count;
    return {items, status == 0 ? count : 0};
}

CLEF_COLD inline Items<cl_device_id> device_ids(Inquiry& inquiry, cl_platform_id platform, DeviceType type) {
    const auto function = CLEF_ENTRY(c::GetDeviceIDs);
    cl_uint count = 0;
    cl_int status = function(platform, static_cast<cl_ulong>(type), 0, nullptr, &count);
    count = status == 0 ? count : 0;
    auto* const items = reinterpret_cast<cl_device_id*>(inquiry.allocate(count * sizeof(void*)));
    cl_uint written = count;
    status = count > 0 ? function(platform, static_cast<cl_ulong>(type), count, items, &written) : status;
    inquiry.record(c::GetDeviceIDs::name, code_of(status) == ErrorCode::device_not_found ? 0 : status);
    count = written < count ? written : count;
    return {items, status == 0 ? count : 0};
}

} // namespace clef::detail
