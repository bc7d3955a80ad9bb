#pragma once

#include <clef/device.hpp>

namespace clef {
namespace detail {

/// The loader sends a call to the driver of its first object, which would crash on another driver's device.
CLEF_COLD inline void check_platform(Inquiry& inquiry, const char* call, cl_platform_id platform, cl_device_id device) {
    const bool belongs = platform_of(inquiry, device) == platform;
    inquiry.throw_if_failed();
    if (!belongs) {
        fail(call, ErrorCode::invalid_device, "the device %s belongs to another platform",
             inquiry.get(about<DeviceInfo::name>, device));
    }
}

CLEF_COLD inline cl_context create_context(const cl_device_id* devices, cl_uint count,
                                           const std::intptr_t* properties) {
    if (count == 0) {
        fail("clef::Context", ErrorCode::invalid_value, "it needs at least one device");
    }
    Inquiry inquiry;
    for (cl_uint i = 1; i < count; ++i) {
        check_platform(inquiry, "clef::Context", platform_of(inquiry, devices[0]), devices[i]);
    }
    return create<c::CreateContext>(properties, count, devices, nullptr, nullptr);
}

} // namespace detail

/// Devices of one platform that share memory objects, programs and events. It has a getter for each ContextInfo.
class CLEF_EMPTY_BASES Context : public detail::Handle<cl_context>,
                                 public detail::FromRaw<Context>,
                                 public detail::ContextInfoGetters<detail::Queries<Context, ContextInfo>> {
public:
    using Handle::Handle;

    explicit Context(const Device& device)
        : Handle(detail::Adopt{}, detail::create_context(detail::handles(&device), 1, nullptr)) {}

    /// Takes a braced list, a vector or one device.
    explicit Context(List<Device> devices, const ContextProperties& properties = {})
        : Handle(detail::Adopt{},
                 detail::create_context(detail::handles(devices.data()), devices.count(), properties.data())) {}
};

} // namespace clef
