// What the generated tables of extension functions share.
#pragma once

#include <clef/detail/promotion.hpp>
#include <clef/detail/queries.hpp>

#include <string_view>

namespace clef::detail {

/// Looks up each of `count` functions. Those that the driver lacks stay null. With no extension, asks the loader.
CLEF_COLD inline Result<void> load_extension(cl_platform_id platform, const char* extension, const char* const* names,
                                             void** addresses, std::size_t count) {
    if (!extension) {
        const auto find_in_loader = find_entry<c::GetExtensionFunctionAddress>();
        for (std::size_t i = 0; i < count && find_in_loader != nullptr; ++i) {
            addresses[i] = find_in_loader(names[i]);
        }
        return {};
    }
    Inquiry inquiry;
    const bool is_advertised = advertises(inquiry, platform, extension);
    if (!is_advertised && !inquiry.failed()) {
        const char* const name = inquiry.get(about<PlatformInfo::name>, platform);
        return make_error("loading an extension", ErrorCode::invalid_operation,
                          inquiry.format("the platform %s doesn't have %s", name, extension));
    }
    for (std::size_t i = 0; i < count; ++i) {
        addresses[i] = extension_address(inquiry, platform, names[i]);
    }
    if (inquiry.failed()) {
        return make_error(inquiry.failed_call(), inquiry.code());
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
        const auto loaded =
            load_extension(platform.raw, Self::advertised_as, names, table.addresses_, sizeof...(Commands));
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
