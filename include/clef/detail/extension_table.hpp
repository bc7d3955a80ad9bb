// What the generated tables of extension functions share.
#pragma once

#include <clef/detail/extension_revision.hpp>
#include <clef/detail/queries.hpp>

#include <string_view>

namespace clef::detail {

/// What a table is loaded for: one device, or with none given, all of the platform's.
struct ExtensionUser {
    cl_platform_id platform;
    cl_device_id device;
};

/// Why the extension can't be used, or null if it can.
CLEF_COLD inline const char* why_no_extension(Inquiry& inquiry, ExtensionUser user, const char* extension,
                                              const Revisions& served) {
    if (user.device) {
        if (has_word(inquiry.get(about<DeviceInfo::extensions>, user.device), extension)) {
            return why_not_served(inquiry, user.device, extension, served);
        }
        return inquiry.format("the device %s doesn't have %s", inquiry.get(about<DeviceInfo::name>, user.device),
                              extension);
    }
    if (!advertises(inquiry, user.platform, extension)) {
        return inquiry.format("the platform %s doesn't have %s", inquiry.get(about<PlatformInfo::name>, user.platform),
                              extension);
    }
    const auto devices = inquiry.failed() ? Items<cl_device_id>{} : device_ids(inquiry, user.platform, DeviceType::all);
    const char* cause = nullptr;
    for (std::size_t i = 0; i < devices.count && cause == nullptr; ++i) {
        cause = why_not_served(inquiry, devices.items[i], extension, served);
    }
    return cause;
}

/// OpenGL's sharing functions have no suffix, and a driver may leave them to the loader's exports. No others are safe
/// to take from there: the loader exports more than a driver fills in.
CLEF_COLD inline bool is_exported_by_loader(Inquiry& inquiry, cl_platform_id platform, std::string_view extension,
                                            std::string_view function) {
    return extension == "cl_khr_gl_sharing" && !function.ends_with("KHR") &&
           (function != "clCreateFromGLTexture" || why_too_old(inquiry, platform, 120) == nullptr);
}

/// Looks up each of `count` functions. Those that the driver lacks stay null. With no extension, asks the loader.
CLEF_COLD inline Result<void> load_extension(ExtensionUser user, const char* extension, const Revisions& served,
                                             const char* const* names, void** addresses, std::size_t count) {
    if (!extension) {
        const auto find_in_loader = find_entry<c::GetExtensionFunctionAddress>();
        for (std::size_t i = 0; i < count && find_in_loader != nullptr; ++i) {
            addresses[i] = find_in_loader(names[i]);
        }
        return {};
    }
    Inquiry inquiry;
    if (const char* const cause = why_no_extension(inquiry, user, extension, served); cause && !inquiry.failed()) {
        return make_error("loading an extension", ErrorCode::invalid_operation, cause);
    }
    cl_platform_id platform = user.device ? platform_of(inquiry, user.device) : user.platform;
    for (std::size_t i = 0; i < count; ++i) {
        addresses[i] = extension_address(inquiry, platform, names[i]);
        if (!addresses[i] && is_exported_by_loader(inquiry, platform, extension, names[i])) {
            addresses[i] = library().find(names[i]);
        }
    }
    if (inquiry.failed()) {
        return make_error(inquiry.failed_call(), inquiry.code());
    }
    return {};
}

/// For the classes, which serve one device: it must have the extension itself.
template <class Table>
Result<Table> load_for_device(cl_device_id device, const Revisions& served = revisions_of<Table>) {
    return Table::load_for({nullptr, device}, served);
}

/// One platform's addresses for one extension's functions. Each platform has its own.
template <class Self, class... Commands>
class ExtensionTable {
public:
    /// Fails unless the platform or one of its devices advertises the extension, in a revision that has these
    /// signatures. A function that the driver lacks fails when it is called.
    static Result<Self> load(Borrowed<cl_platform_id> platform) {
        return load_for({platform.raw, nullptr}, revisions_of<Self>);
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
    template <class Table>
    friend Result<Table> load_for_device(cl_device_id device, const Revisions& served);

    static constexpr const char* names[] = {Commands::name...};

    static Result<Self> load_for(ExtensionUser user, const Revisions& served) {
        Self table{Unloaded{}};
        const auto loaded =
            load_extension(user, Self::advertised_as, served, names, table.addresses_, sizeof...(Commands));
        if (!loaded) {
            return loaded.error();
        }
        return table;
    }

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
