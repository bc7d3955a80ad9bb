#pragma once

#include <clef/device.hpp>

namespace clef {
namespace detail {

/// The loader sends a call to the driver of its first object, which would crash on another driver's.
template <class First, class Second>
void check_same_platform(const char* call, First first, Second second) {
    if (platform_of(first).value() != platform_of(second).value()) {
        raise(refusal(call, ErrorCode::invalid_device, "its objects belong to different platforms"));
    }
}

} // namespace detail

/// Devices of one platform that share memory objects, programs and events. It has a getter for each ContextInfo.
class Context : public detail::ContextInfoGetters<detail::Object<Context, ContextInfo>> {
public:
    using ContextInfoGetters::ContextInfoGetters;

    /// Takes one device, a braced list or a vector.
    explicit Context(List<Device> devices, const ContextProperties& properties = {})
        : Context(create(devices, properties)) {}

private:
    static detail::Handle<cl_context> create(List<Device> devices, const ContextProperties& properties) {
        if (devices.empty()) {
            detail::raise(detail::refusal("clef::Context", ErrorCode::invalid_value, "it needs at least one device"));
        }
        for (std::size_t i = 1; i < devices.size(); ++i) {
            detail::check_same_platform("clef::Context", devices[0].raw(), devices[i].raw());
        }
        return detail::own(api::create_context(properties, devices, nullptr, nullptr));
    }
};

} // namespace clef
