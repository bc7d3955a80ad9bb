#pragma once

#include <clef/detail/process/device_quirks.hpp>
#include <clef/detail/process/thread_end.hpp>
#include <clef/impl/quirks/table.hpp>

#include <atomic>
#include <charconv>

namespace clef::detail {

/// How many of a group's devices have a quirk, as far as the platforms' names tell.
enum class Spread : unsigned char { none, some, all };

using QuirkSpreads = std::array<Spread, quirk_count>;

/// Whether a platform's driver is new enough to have a row's quirk.
CLEF_COLD bool has_reached(const QuirkRow& row, cl_platform_id platform) noexcept {
    if (row.since == Version{}) {
        return true;
    }
    Attempt attempt;
    const std::string text = read_text(attempt, platform_info, to_c(PlatformInfo::version), platform);
    const std::size_t start = text.find(row.driver.version_label);
    return start != std::string::npos &&
           to_version(parse_version(std::string_view{text}.substr(start), row.driver.version_label)) >= row.since;
}

CLEF_COLD QuirkSpreads spreads_on(cl_platform_id platform) noexcept {
    Attempt attempt;
    const std::string name = read_text(attempt, platform_info, to_c(PlatformInfo::name), platform);
    QuirkSpreads spreads{};
    for (const QuirkRow& row : quirk_table) {
        Spread& spread = spreads[static_cast<std::size_t>(row.quirk)];
        if (name.starts_with(row.driver.platform) && spread != Spread::all && has_reached(row, platform)) {
            spread = row.driver.device.empty() && row.fixed_in == Version{} ? Spread::all : Spread::some;
        }
    }
    return spreads;
}

struct KnownSpreads {
    /// The last stands for any platform beyond the known ones.
    std::array<QuirkSpreads, most_known_platforms + 1> on_platform{};
    QuirkSpreads in_process{};
};

CLEF_COLD KnownSpreads ask_known_spreads() noexcept {
    const KnownPlatforms& platforms = known_platforms();
    KnownSpreads known;
    known.on_platform.back().fill(Spread::some);
    for (std::size_t i = 0; i < platforms.count; ++i) {
        known.on_platform[i] = spreads_on(platforms.platforms[i]);
        for (std::size_t quirk = 0; quirk < quirk_count; ++quirk) {
            const Spread here = known.on_platform[i][quirk];
            known.in_process[quirk] = i == 0 || known.in_process[quirk] == here ? here : Spread::some;
        }
    }
    if (known.in_process[static_cast<std::size_t>(Quirk::unusable_after_thread_end)] != Spread::none) {
        ThreadEnd::watch();
    }
    return known;
}

CLEF_UNSHARED inline const KnownSpreads& known_spreads() noexcept {
    static const KnownSpreads known = ask_known_spreads();
    return known;
}

/// What a device says of its driver.
struct DriverIdentity {
    cl_platform_id owner = nullptr;
    /// That platform's name.
    std::string platform;
    /// The device's name and version.
    std::string device;
    /// The first two numbers of the driver's version, which may be too large for a Version.
    unsigned long major_part = 0;
    unsigned long minor_part = 0;

    [[nodiscard]] bool is(const Driver& driver) const noexcept {
        return platform.starts_with(driver.platform) && device.find(driver.device) != std::string::npos;
    }

    /// Whether it is older than `version`. A driver that gives no number is taken to be.
    [[nodiscard]] bool is_before(Version version) const noexcept {
        return major_part < version.major_version() ||
               (major_part == version.major_version() && minor_part < version.minor_version());
    }
};

CLEF_COLD DriverIdentity identify_driver(Attempt& attempt, const void* device) {
    DriverIdentity identity;
    identity.owner = platform_of(attempt, HandleKind::device, device);
    identity.platform = read_text(attempt, platform_info, to_c(PlatformInfo::name), identity.owner);
    identity.device = concat(read_text(attempt, device_info, to_c(DeviceInfo::name), device), ' ',
                             read_text(attempt, device_info, to_c(DeviceInfo::version), device));
    const std::string version = read_text(attempt, device_info, to_c(DeviceInfo::driver_version), device);
    if (const std::size_t start = version.find_first_of("0123456789"); start != std::string::npos) {
        const char* const end = version.data() + version.size();
        const char* const rest = std::from_chars(&version[start], end, identity.major_part).ptr;
        if (rest != end && *rest == '.') {
            std::from_chars(rest + 1, end, identity.minor_part);
        }
    }
    return identity;
}

/// Asks a device for its driver, and remembers the quirks of a root device. If that fails, the quirk is assumed.
CLEF_COLD bool ask_device_for_quirk(Quirk quirk, const void* device) noexcept {
    DeviceQuirks::Row found{device, {}};
    Attempt attempt;
    const bool is_whole = ignore_exceptions([&] {
        const DriverIdentity identity = identify_driver(attempt, device);
        for (const QuirkRow& row : quirk_table) {
            if (identity.is(row.driver) && (row.fixed_in == Version{} || identity.is_before(row.fixed_in)) &&
                has_reached(row, identity.owner)) {
                found.has[static_cast<std::size_t>(row.quirk)] = true;
            }
        }
        // Before OpenCL 1.2 the query fails, and every device is a root.
        if (Attempt own; !attempt.failed() && !read_handle(own, device_info, to_c(DeviceInfo::parent_device), device)) {
            auto& known = library_wide<DeviceQuirks>();
            const std::scoped_lock lock{known.mutex};
            known.rows.push_back(found);
        }
    });
    return !is_whole || attempt.failed() || found.has[static_cast<std::size_t>(quirk)];
}

CLEF_INLINE bool device_has_quirk(Quirk quirk, const void* device) noexcept {
    {
        auto& known = library_wide<DeviceQuirks>();
        const std::scoped_lock lock{known.mutex};
        for (const DeviceQuirks::Row& row : known.rows) {
            if (row.device == device) {
                return row.has[static_cast<std::size_t>(quirk)];
            }
        }
    }
    return ask_device_for_quirk(quirk, device);
}

CLEF_INLINE bool any_has_quirk(Quirk quirk, List<cl_device_id> devices) noexcept {
    for (cl_device_id device : devices) {
        if (device_has_quirk(quirk, device)) {
            return true;
        }
    }
    return false;
}

CLEF_INLINE bool ask_handle_for_quirk(Quirk quirk, HandleKind kind, const void* handle) noexcept {
    Attempt attempt;
    const AnyHandle owner = owner_of(attempt, kind, handle);
    cl_platform_id platform = platform_of(attempt, owner.kind, owner.handle);
    const Spread spread =
        known_spreads().on_platform[facts_about(attempt, platform).index][static_cast<std::size_t>(quirk)];
    if (attempt.failed() || spread != Spread::some) {
        return !attempt.failed() && spread == Spread::all;
    }
    if (owner.kind == HandleKind::device) {
        return device_has_quirk(quirk, owner.handle);
    }
    return owner.kind == HandleKind::context ? any_has_quirk(quirk, ContextDevices{attempt, owner.handle}.list())
                                             : any_has_quirk(quirk, list_devices(attempt, platform));
}

CLEF_INLINE bool look_up_quirk(Quirk quirk, HandleKind kind, const void* handle) noexcept {
    const Spread spread = known_spreads().in_process[static_cast<std::size_t>(quirk)];
    if (spread == Spread::none) {
        is_quirk_absent[static_cast<std::size_t>(quirk)] = true;
    }
    return spread == Spread::some ? ask_handle_for_quirk(quirk, kind, handle) : spread == Spread::all;
}

CLEF_INLINE bool all_have_quirk(Quirk quirk) noexcept {
    return known_spreads().in_process[static_cast<std::size_t>(quirk)] == Spread::all;
}

CLEF_COLD bool some_may_have_quirk(Quirk quirk) noexcept {
    return known_spreads().in_process[static_cast<std::size_t>(quirk)] != Spread::none;
}

CLEF_COLD std::string driver_name(HandleKind kind, const void* handle) {
    Attempt attempt;
    const AnyHandle owner = owner_of(attempt, kind, handle);
    const void* const device = owner.kind == HandleKind::context ? first_device(attempt, owner.handle) : owner.handle;
    const DriverIdentity identity = identify_driver(attempt, owner.kind == HandleKind::platform ? nullptr : device);
    for (const Driver* driver : drivers::all) {
        if (identity.is(*driver)) {
            return concat(driver->name, ' ', identity.major_part, '.', identity.minor_part);
        }
    }
    return "the driver";
}

CLEF_COLD void learn_platforms() noexcept {
    if (all_have_quirk(Quirk::unusable_after_thread_end)) {
        Attempt ignored;
        ask_version(ignored, known_platforms().platforms[0]);
        ThreadEnd::watch();
    }
}

} // namespace clef::detail
