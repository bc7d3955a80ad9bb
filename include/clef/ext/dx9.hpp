// Sharing DirectX 9 media surfaces: cl_khr_dx9_media_sharing, and the older cl_intel_dx9_media_sharing.
#pragma once

#include <clef/api/intel_dx9_media_sharing.hpp>
#include <clef/api/khr_dx9_media_sharing.hpp>
#include <clef/detail/ext/sharing.hpp>

#include <vector>

struct IDirect3DDevice9;
struct IDirect3DDevice9Ex;
struct IDXVAHD_Device;

namespace clef {

/// A DirectX 9 device of any of the three kinds, which its pointer's type tells. It owns nothing.
class Dx9Adapter {
public:
    /// It converts from a pointer to any of the three.
    Dx9Adapter(IDirect3DDevice9* device) noexcept : type_(Dx9MediaAdapterTypeKhr::d3d9), pointer_(device) {}
    Dx9Adapter(IDirect3DDevice9Ex* device) noexcept : type_(Dx9MediaAdapterTypeKhr::d3d9ex), pointer_(device) {}
    Dx9Adapter(IDXVAHD_Device* device) noexcept : type_(Dx9MediaAdapterTypeKhr::dxva), pointer_(device) {}

    /// The kind of device, and the pointer to it.
    [[nodiscard]] Dx9MediaAdapterTypeKhr type() const noexcept { return type_; }
    [[nodiscard]] void* pointer() const noexcept { return pointer_; }

private:
    Dx9MediaAdapterTypeKhr type_;
    void* pointer_;
};

/// One platform's sharing of DirectX 9 surfaces. Make the context with ContextProperties::adapter_d3d9_khr,
/// adapter_d3d9ex_khr or adapter_dxva_khr.
class Dx9Sharing : public detail::Sharing<api::KhrDx9MediaSharing, detail::c::EnqueueAcquireDX9MediaSurfacesKHR,
                                          detail::c::EnqueueReleaseDX9MediaSurfacesKHR> {
    using Table = api::KhrDx9MediaSharing;
    using Set = Dx9MediaAdapterSetKhr;

public:
    using Sharing::Sharing;

    /// The devices that can share with these adapters. Empty if this platform has none.
    [[nodiscard]] std::vector<Device> devices(List<Dx9Adapter> adapters,
                                              Set set = Set::preferred_devices_for_dx9_media_adapter) const {
        std::vector<Dx9MediaAdapterTypeKhr> types(adapters.size());
        std::vector<void*> pointers(adapters.size());
        for (std::size_t i = 0; i < adapters.size(); ++i) {
            types[i] = adapters[i].type();
            pointers[i] = adapters[i].pointer();
        }
        return find_devices(&Table::get_device_ids_from_dx9_media_adapter_khr, adapters.count(), types.data(),
                            pointers.data(), set);
    }

    /// The devices that can share with one adapter.
    template <class Interface>
    [[nodiscard]] std::vector<Device> devices(Interface* adapter,
                                              Set set = Set::preferred_devices_for_dx9_media_adapter) const {
        return devices(List<Dx9Adapter>{Dx9Adapter{adapter}}, set);
    }

    /// One plane of a surface that belongs to an adapter of that type.
    [[nodiscard]] Image surface(const Context& context, Dx9MediaAdapterTypeKhr type, Dx9SurfaceInfoKhr info,
                                unsigned plane = 0, MemFlags flags = MemFlags::read_write) const {
        return share<Image>(&Table::create_from_dx9_media_surface_khr, context, flags, type, &info, plane);
    }
};

/// One platform's sharing of DirectX 9 surfaces, in Intel's older form. Make the context with
/// ContextProperties::d3d9_device_intel, d3d9ex_device_intel or dxva_device_intel.
class Dx9SharingIntel : public detail::Sharing<api::IntelDx9MediaSharing, detail::c::EnqueueAcquireDX9ObjectsINTEL,
                                               detail::c::EnqueueReleaseDX9ObjectsINTEL> {
    using Table = api::IntelDx9MediaSharing;
    using Set = Dx9DeviceSetIntel;

public:
    using Sharing::Sharing;

    /// The devices that can share with the adapter. Empty if this platform has none.
    [[nodiscard]] std::vector<Device> devices(Dx9Adapter adapter, Set set = Set::preferred_devices_for_dx9) const {
        return find_devices(&Table::get_device_ids_from_dx9_intel, source_of(adapter), adapter.pointer(), set);
    }

    /// One plane of a surface.
    [[nodiscard]] Image surface(const Context& context, Dx9SurfaceInfoKhr info, unsigned plane = 0,
                                MemFlags flags = MemFlags::read_write) const {
        return share<Image>(&Table::create_from_dx9_media_surface_intel, context, flags, info.resource,
                            info.shared_handle, plane);
    }

private:
    static Dx9DeviceSourceIntel source_of(Dx9Adapter adapter) noexcept {
        switch (adapter.type()) {
        case Dx9MediaAdapterTypeKhr::d3d9ex:
            return Dx9DeviceSourceIntel::d3d9ex_device;
        case Dx9MediaAdapterTypeKhr::dxva:
            return Dx9DeviceSourceIntel::dxva_device;
        default:
            return Dx9DeviceSourceIntel::d3d9_device;
        }
    }
};

} // namespace clef
