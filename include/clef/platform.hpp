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
    template <class Item = Device>
    [[nodiscard]] std::vector<Item> devices(DeviceType type = DeviceType::all) const {
        detail::Attempt attempt;
        return detail::adopt_all<Item>(
            attempt.value(detail::list_devices(attempt, detail::non_empty(attempt, raw()), type)));
    }

    /// Whether the platform lists the extension. Only a whole name matches. A platform lists the extensions that all of
    /// its devices have, and often fewer.
    [[nodiscard]] bool has_extension(std::string_view name) const {
        detail::Attempt attempt;
        return attempt.value(detail::has_word(
            detail::ask<PlatformInfo::extensions>(attempt, detail::non_empty(attempt, raw())), attempt.copy(name)));
    }

    /// The names in extensions(), one by one.
    template <class Name = std::string>
    [[nodiscard]] std::vector<Name> extension_names() const {
        detail::Attempt attempt;
        return detail::split_words<Name>(
            attempt.value(detail::ask<PlatformInfo::extensions>(attempt, detail::non_empty(attempt, raw()))));
    }

    /// The number in version(), on every OpenCL release. It is 1.0 if the text is malformed.
    [[nodiscard]] Version api_version() const {
        detail::Attempt attempt;
        return detail::to_version(attempt.value(detail::ask_version(attempt, detail::non_empty(attempt, raw()))));
    }

    /// Lets the driver free its compiler. The next build loads it again. Throws Error before OpenCL 1.2.
    void unload_compiler() const {
        detail::Attempt attempt;
        detail::call<detail::c::UnloadPlatformCompiler>(attempt, detail::non_empty(attempt, raw()));
        attempt.throw_if_failed();
    }
};

/// Every platform. The list is empty if there is no loader or no driver; default_device() says which.
template <class Item = Platform>
[[nodiscard]] std::vector<Item> platforms() {
    detail::Attempt attempt;
    return detail::adopt_all<Item>(attempt.value(detail::discover_platforms(attempt)));
}

/// The devices of that type, platform by platform. Only those of one platform can share a context.
template <class Item = Device>
[[nodiscard]] std::vector<Item> devices(DeviceType type = DeviceType::all) {
    detail::Attempt attempt;
    std::vector<Item> all;
    for (cl_platform_id platform : detail::discover_platforms(attempt)) {
        for (cl_device_id device : detail::list_devices(attempt, platform, type)) {
            all.emplace_back(detail::Adopt{}, device);
        }
    }
    attempt.throw_if_failed();
    return all;
}

} // namespace clef
