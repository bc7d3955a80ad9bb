// Sharing with Direct3D 10: cl_khr_d3d10_sharing.
#pragma once

#include <clef/api/khr_d3d10_sharing.hpp>
#include <clef/detail/ext/direct3d_sharing.hpp>

struct ID3D10Device;

namespace clef {
namespace detail {

struct Direct3d10 {
    using Table = api::KhrD3d10Sharing;
    using Acquire = c::EnqueueAcquireD3D10ObjectsKHR;
    using Release = c::EnqueueReleaseD3D10ObjectsKHR;
    using Source = D3d10DeviceSourceKhr;
    using Set = D3d10DeviceSetKhr;
    using GraphicsDevice = ID3D10Device;
    using GraphicsBuffer = ID3D10Buffer;
    using Texture2d = ID3D10Texture2D;
    using Texture3d = ID3D10Texture3D;

    static constexpr Set preferred = Set::preferred_devices_for_d3d10;
    static constexpr auto get_devices = &Table::get_device_ids_from_d3d10_khr;
    static constexpr auto from_buffer = &Table::create_from_d3d10_buffer_khr;
    static constexpr auto from_texture_2d = &Table::create_from_d3d10_texture_2d_khr;
    static constexpr auto from_texture_3d = &Table::create_from_d3d10_texture_3d_khr;
};

} // namespace detail

/// One platform's sharing with Direct3D 10. Make the context with ContextProperties::d3d10_device_khr.
class D3d10Sharing : public detail::Direct3dSharing<detail::Direct3d10> {
public:
    using Direct3dSharing::Direct3dSharing;
};

} // namespace clef
