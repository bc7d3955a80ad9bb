// What the generated tables of extension functions share.
#pragma once

#include <clef/detail/capabilities.hpp>
#include <clef/detail/discovery.hpp>

#include <string_view>

namespace clef::detail {

/// Whether the platform, or any of its devices, lists the extension.
inline Result<bool> advertises(cl_platform_id platform, const char* extension) {
    Result<std::string> list = peek<PlatformInfo::extensions>(platform);
    const auto devices = device_ids(platform, DeviceType::all);
    if (!devices) {
        return Failure{devices.error()};
    }
    for (std::size_t next = 0; list && !has_word(*list, extension); ++next) {
        if (next == devices->size()) {
            return false;
        }
        list = peek<DeviceInfo::extensions>((*devices)[next]);
    }
    return list ? Result<bool>{true} : Failure{list.error()};
}

/// One platform's addresses for one extension's functions. Each platform has its own.
template <class Self, class... Commands>
class ExtensionTable {
public:
    /// Fails unless the platform or one of its devices advertises the extension. A function that the driver lacks
    /// fails when it is called.
    static Result<Self> load(Borrowed<cl_platform_id> platform) {
        const Result<bool> advertised = advertises(platform.raw, Self::name);
        if (!advertised) {
            return Failure{advertised.error()};
        }
        if (!*advertised) {
            return refusal("loading an extension", ErrorCode::invalid_operation, "the platform %s doesn't have %s",
                           peek<PlatformInfo::name>(platform.raw).value_or("").c_str(), Self::name);
        }
        const Result<bool> per_platform = offers<api::get_extension_function_address_for_platform>(platform.raw);
        if (!per_platform) {
            return Failure{per_platform.error()};
        }
        Self table{Unloaded{}};
        for (std::size_t i = 0; i < sizeof...(Commands); ++i) {
            table.addresses_[i] = (*per_platform ? api::get_extension_function_address_for_platform(platform.raw, names[i])
                                                 : api::get_extension_function_address(names[i]))
                                      .value_or(nullptr);
        }
        return table;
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

    template <OneOf<Commands...> Command>
    [[nodiscard]] typename Command::Type entry() const noexcept {
        void* const address = addresses_[index_of<Command>()];
        return address ? reinterpret_cast<typename Command::Type>(address) : &Entry<Command>::missing;
    }

protected:
    struct Unloaded {};
    explicit ExtensionTable(Unloaded /*tag*/) noexcept {}

    template <class Command>
    [[nodiscard]] bool has_entry() const noexcept {
        return addresses_[index_of<Command>()] != nullptr;
    }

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
