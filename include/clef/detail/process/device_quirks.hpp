#pragma once

#include <clef/detail/process/instance.hpp>
#include <clef/detail/quirks/quirk.hpp>

#include <array>
#include <mutex>
#include <vector>

namespace clef::detail {

inline constexpr auto quirk_count = static_cast<std::size_t>(Quirk::count);

/// The quirks of each root device that has been asked about. Such a device lasts as long as the process.
struct DeviceQuirks {
    struct Row {
        const void* device;
        std::array<bool, quirk_count> has;
    };

    std::mutex mutex;
    std::vector<Row> rows;
};

} // namespace clef::detail
