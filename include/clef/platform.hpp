#pragma once

#include <clef/device.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace clef {

/// One vendor's driver. It has a getter for each PlatformInfo.
class Platform
    : public detail::PlatformInfoGetters<detail::Object<Platform, detail::Handle<cl_platform_id>, PlatformInfo>> {
public:
    using PlatformInfoGetters::PlatformInfoGetters;

    /// The platform's devices of that type. The list is empty if it has none.
    [[nodiscard]] std::vector<Device> devices(DeviceType type = DeviceType::all) const;

    /// Whether the platform lists the extension. Only a whole name matches. A platform lists the extensions that all of
    /// its devices have, and often fewer.
    [[nodiscard]] bool has_extension(std::string_view name) const;

    /// The names in extensions(), one by one.
    [[nodiscard]] std::vector<std::string> extension_names() const;

    /// The number in version(), on every OpenCL release. It is 1.0 if the text is malformed.
    [[nodiscard]] Version api_version() const;

    /// Lets the driver free its compiler. The next build loads it again. Throws Error before OpenCL 1.2.
    void unload_compiler() const;
};

/// Every platform. The list is empty if there is no loader or no driver; default_device() says which.
[[nodiscard]] std::vector<Platform> platforms();

/// The devices of that type, platform by platform. Only those of one platform can share a context.
[[nodiscard]] std::vector<Device> devices(DeviceType type = DeviceType::all);

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/classes/platform.hpp>
#endif
