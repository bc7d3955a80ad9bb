#pragma once

#include <clef/detail/discovery.hpp>
#include <clef/device.hpp>

#include <vector>

namespace clef {

/// One vendor's driver. It has a getter for each PlatformInfo.
class CLEF_EMPTY_BASES Platform : public detail::Handle<cl_platform_id>,
                                  public detail::FromRaw<Platform>,
                                  public detail::PlatformInfoGetters<detail::Queries<Platform, PlatformInfo>> {
public:
    using Handle::Handle;

    /// Empty if there are none of that type.
    template <class Item = Device>
    [[nodiscard]] std::vector<Item> devices(DeviceType type = DeviceType::all) const {
        detail::Inquiry inquiry;
        const auto found = detail::device_ids(inquiry, raw(), type);
        inquiry.throw_if_failed();
        return detail::adopt_all<Item>(found);
    }

    /// Matches whole names only. A platform lists the extensions that all of its devices have, and often fewer.
    template <class = void>
    [[nodiscard]] bool has_extension(std::string_view name) const {
        return detail::lists_word(detail::about<PlatformInfo::extensions>, raw(), name);
    }

    /// The names in extensions(), one by one.
    template <class Item = std::string>
    [[nodiscard]] std::vector<Item> extension_names() const {
        return detail::split_words<Item>(static_cast<const detail::Lazy<Platform, Item>&>(*this).extensions());
    }

    /// The number in version(), on every OpenCL release. It is 1.0 if the text is malformed.
    template <class = void>
    [[nodiscard]] Version api_version() const {
        return detail::version_in(detail::about<PlatformInfo::version>, raw(), "OpenCL %2u.%1u");
    }

    /// Lets the driver free its compiler. The next build loads it again.
    template <class = void>
    void unload_compiler() const {
        detail::run_if_offered<detail::c::UnloadPlatformCompiler>(raw());
    }
};

/// Empty if there is no loader or no driver; default_device() says which.
///
/// Like each function here that returns a vector, it is a template so that only its callers pay to compile that vector.
template <class Item = Platform>
[[nodiscard]] std::vector<Item> platforms() {
    detail::Inquiry inquiry;
    const auto found = detail::platform_ids(inquiry);
    inquiry.throw_if_failed();
    return detail::adopt_all<Item>(found);
}

/// The devices of that type, platform by platform. Only those of one platform can share a context.
template <class Item = Device>
[[nodiscard]] std::vector<Item> devices(DeviceType type = DeviceType::all) {
    std::vector<Item> all;
    for (const auto& platform : platforms<detail::Lazy<Platform, Item>>()) {
        for (const Item& device : platform.devices(type)) {
            all.push_back(device);
        }
    }
    return all;
}

} // namespace clef
