// Sharing with Direct3D 11: cl_khr_d3d11_sharing.
#pragma once

#include <clef/api/khr_d3d11_sharing.hpp>
#include <clef/detail/ext/direct3d_sharing.hpp>

struct ID3D11Device;

namespace clef {
namespace detail {

struct Direct3d11 {
    using Table = api::KhrD3d11Sharing;
    using Acquire = c::EnqueueAcquireD3D11ObjectsKHR;
    using Release = c::EnqueueReleaseD3D11ObjectsKHR;
    using Source = D3d11DeviceSourceKhr;
    using Set = D3d11DeviceSetKhr;
    using GraphicsDevice = ID3D11Device;
    using GraphicsBuffer = ID3D11Buffer;
    using Texture2d = ID3D11Texture2D;
    using Texture3d = ID3D11Texture3D;

    static constexpr Set preferred = Set::preferred_devices_for_d3d11;
    static constexpr auto get_devices = &Table::get_device_ids_from_d3d11_khr;
    static constexpr auto from_buffer = &Table::create_from_d3d11_buffer_khr;
    static constexpr auto from_texture_2d = &Table::create_from_d3d11_texture_2d_khr;
    static constexpr auto from_texture_3d = &Table::create_from_d3d11_texture_3d_khr;
};

} // namespace detail

/// One platform's sharing with Direct3D 11. Make the context with ContextProperties::d3d11_device_khr.
class D3d11Sharing : public detail::Direct3dSharing<detail::Direct3d11> {
public:
    using Direct3dSharing::Direct3dSharing;
};

} // namespace clef
