// Sharing VA-API surfaces: cl_intel_va_api_media_sharing.
#pragma once

#include <clef/api/intel_va_api_media_sharing.hpp>
#include <clef/detail/ext/sharing.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace clef {

/// One platform's sharing with VA-API. Make the context with ContextProperties::va_api_display_intel.
class VaApiSharing
    : public detail::Sharing<api::IntelVaApiMediaSharing, detail::c::EnqueueAcquireVA_APIMediaSurfacesINTEL,
                             detail::c::EnqueueReleaseVA_APIMediaSurfacesINTEL> {
    using Table = api::IntelVaApiMediaSharing;
    using Set = VaApiDeviceSetIntel;

public:
    using Sharing::Sharing;

    /// The devices that can share with a VADisplay. Empty if this platform has none.
    [[nodiscard]] std::vector<Device> devices(void* display, Set set = Set::preferred_devices_for_va_api) const {
        return find_devices(&Table::get_device_ids_from_va_api_media_adapter_intel, VaApiDeviceSourceIntel::display,
                            display, set);
    }

    /// One plane of the surface with that VASurfaceID.
    [[nodiscard]] Image surface(const Context& context, unsigned id, unsigned plane = 0,
                                MemFlags flags = MemFlags::read_write) const {
        // The driver takes the ID's address, and va_api_media_surface_intel() gives it back, so it lives with the
        // image.
        auto kept = std::make_unique<unsigned>(id);
        auto image = share<Image>(&Table::create_from_va_api_media_surface_intel, context, flags, kept.get(), plane);
        image.on_destroy([owned = std::move(kept)] {});
        return image;
    }
};

} // namespace clef
