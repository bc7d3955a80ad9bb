// What the ICD loader says of itself, and a driver of its platforms: cl_loader_info and cl_khr_icd.
#pragma once

#include <clef/api/khr_icd.hpp>
#include <clef/api/loader_info.hpp>
#include <clef/detail/ext/listing.hpp>
#include <clef/platform.hpp>

#include <optional>
#include <vector>

namespace clef {

/// The loader's name(), vendor(), version() and ocl_version(). Empty if there is no loader, or it doesn't tell.
[[nodiscard]] inline std::optional<IcdlInfoView> loader_info() {
    const auto table = api::LoaderInfo::load(cl_platform_id{}).value();
    if (!table.has(detail::c::GetICDLoaderInfoOCLICD::name)) {
        return std::nullopt;
    }
    return IcdlInfoView{table};
}

/// All the platforms of the driver that `platform` comes from, as it lists them for the loader.
[[nodiscard]] inline std::vector<Platform> driver_platforms(const Platform& platform) {
    const auto table = api::KhrIcd::load(platform).value();
    return detail::listed<Platform>(ErrorCode::platform_not_found_khr,
                                    [&](cl_uint room, cl_platform_id* items, cl_uint* count) {
                                        return table.icd_get_platform_ids_khr(room, items, count);
                                    });
}

} // namespace clef
