// Tells apart the drivers whose own bugs Clef works round. docs/drivers.md lists those.
#pragma once

#include <clef/detail/driver/call.hpp>

#include <cstring>

namespace clef::detail {

enum class KnownDriver { other, pocl, rusticl, oclgrind, nvidia, intel };

CLEF_COLD inline KnownDriver driver_of_platform(cl_platform_id platform) noexcept {
    Attempt attempt;
    const char* const name = read_text(attempt, platform_info, to_c(PlatformInfo::name), platform);
    static constexpr struct {
        const char* start;
        KnownDriver driver;
    } names[] = {{"Portable Computing Language", KnownDriver::pocl},
                 {"rusticl", KnownDriver::rusticl},
                 {"Oclgrind", KnownDriver::oclgrind},
                 {"NVIDIA CUDA", KnownDriver::nvidia},
                 {"Intel(R)", KnownDriver::intel}};
    for (const auto& known : names) {
        if (std::strncmp(name, known.start, std::strlen(known.start)) == 0) {
            return known.driver;
        }
    }
    return KnownDriver::other;
}

/// The driver of each known platform. They are asked for once.
struct KnownDrivers {
    CLEF_COLD KnownDrivers() noexcept {
        const KnownPlatforms& known = known_platforms();
        for (std::size_t i = 0; i < known.count; ++i) {
            drivers[i] = driver_of_platform(known.platforms[i]);
            are_alike = are_alike && drivers[i] == drivers[0];
        }
    }

    /// The last stands for any platform beyond the known ones.
    KnownDriver drivers[most_known_platforms + 1]{};
    bool are_alike = true;
};

CLEF_UNSHARED CLEF_NOINLINE inline const KnownDrivers& known_drivers() noexcept {
    static const KnownDrivers known;
    return known;
}

/// The driver that a handle belongs to. It asks the handle only if the process has different ones.
inline KnownDriver driver_of(HandleKind kind, const void* handle) noexcept {
    const KnownDrivers& known = known_drivers();
    if (known.are_alike) {
        return known.drivers[0];
    }
    Attempt attempt;
    return known.drivers[facts_about(attempt, platform_of(attempt, kind, handle)).index];
}

template <class Raw>
CLEF_INLINE KnownDriver driver_of(Raw raw) noexcept {
    return driver_of(handle_kind<Raw>, raw);
}

/// Whether the program runs under `oclgrind`, which then is its only platform.
CLEF_INLINE bool is_under_oclgrind() noexcept {
    return known_drivers().are_alike && known_drivers().drivers[0] == KnownDriver::oclgrind;
}

} // namespace clef::detail
