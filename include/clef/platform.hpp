#pragma once

#include <clef/detail/discovery.hpp>
#include <clef/device.hpp>

#include <vector>

namespace clef {

/// One vendor's driver. It has a getter for each PlatformInfo.
class Platform : public detail::PlatformInfoGetters<detail::Object<Platform, PlatformInfo>> {
public:
    using PlatformInfoGetters::PlatformInfoGetters;

    /// Empty if there are none of that type.
    [[nodiscard]] std::vector<Device> devices(DeviceType type = DeviceType::all) const {
        return detail::adopt_all<Device>(detail::device_ids(raw(), type).value());
    }

    /// Lets the driver free its compiler. The next build loads it again.
    void unload_compiler() const { detail::call<api::unload_platform_compiler>(raw()).value(); }
};

/// Empty if there is no loader or no driver; default_device() says which.
[[nodiscard]] inline std::vector<Platform> platforms() {
    return detail::adopt_all<Platform>(detail::platform_ids().value());
}

} // namespace clef
