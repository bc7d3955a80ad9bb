// What the generated tables of extension functions share.
#pragma once

#include <clef/detail/capabilities.hpp>
#include <clef/detail/discovery.hpp>
#include <clef/detail/queries.hpp>
#include <clef/detail/words.hpp>

#include <string_view>

namespace clef::detail {

/// Whether the platform, or any of its devices, lists the extension.
CLEF_COLD inline bool advertises(Inquiry& inquiry, cl_platform_id platform, const char* extension) {
    const Items<cl_device_id> devices = device_ids(inquiry, platform, DeviceType::all);
    bool found = has_word(inquiry.get(about<PlatformInfo::extensions>, platform), extension);
    for (std::size_t i = 0; i < devices.count && !found; ++i) {
        found = has_word(inquiry.get(about<DeviceInfo::extensions>, devices.items[i]), extension);
    }
    return found;
}

/// Looks up each of `count` functions. Those that the driver lacks stay null.
CLEF_COLD inline Result<void> load_extension(cl_platform_id platform, const char* extension, const char* const* names,
                                             void** addresses, std::size_t count) {
    Inquiry inquiry;
    const bool is_advertised = advertises(inquiry, platform, extension);
    const bool per_platform = offers<c::GetExtensionFunctionAddressForPlatform>(inquiry, platform);
    if (inquiry.failed()) {
        return make_error(inquiry.failed_call(), inquiry.code());
    }
    if (!is_advertised) {
        const char* const name = inquiry.get(about<PlatformInfo::name>, platform);
        return make_error("loading an extension", ErrorCode::invalid_operation,
                          inquiry.format("the platform %s doesn't have %s", name, extension));
    }
    const auto for_any_platform = find_entry<c::GetExtensionFunctionAddress>();
    for (std::size_t i = 0; i < count; ++i) {
        if (per_platform) {
            addresses[i] = find_entry<c::GetExtensionFunctionAddressForPlatform>()(platform, names[i]);
        } else if (for_any_platform) {
            addresses[i] = for_any_platform(names[i]);
        }
    }
    return {};
}

/// One platform's addresses for one extension's functions. Each platform has its own.
template <class Self, class... Commands>
class ExtensionTable {
public:
    /// Fails unless the platform or one of its devices advertises the extension. A function that the driver lacks
    /// fails when it is called.
    static Result<Self> load(Borrowed<cl_platform_id> platform) {
        Self table{Unloaded{}};
        const auto loaded = load_extension(platform.raw, Self::name, names, table.addresses_, sizeof...(Commands));
        return loaded ? Result<Self>{table} : loaded.error();
    }

    /// Whether the driver has the function of this C name.
    [[nodiscard]] bool has(std::string_view function) const noexcept {
        for (std::size_t i = 0; i < sizeof...(Commands); ++i) {
            if (function == names[i]) {
                return addresses_[i] != nullptr;
            }
        }
        return false;
    }

    /// Null if the driver lacks the function.
    template <OneOf<Commands...> Command>
    [[nodiscard]] typename Command::Type find_entry() const noexcept {
        return reinterpret_cast<typename Command::Type>(addresses_[index_of<Command>()]);
    }

protected:
    struct Unloaded {};
    explicit ExtensionTable(Unloaded /*tag*/) noexcept {}

private:
    static constexpr const char* names[] = {Commands::name...};

    template <class Command>
    static consteval std::size_t index_of() noexcept {
        constexpr bool matches[] = {std::is_same_v<Command, Commands>...};
        std::size_t index = 0;
        while (!matches[index]) {
            ++index;
        }
        return index;
    }

    void* addresses_[sizeof...(Commands)]{};
};

} // namespace clef::detail
