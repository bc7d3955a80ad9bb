// Direct3D 10 and 11 are shared alike, but for the names that `Api` gives.
#pragma once

#include <clef/detail/ext/sharing.hpp>

#include <vector>

struct IDXGIAdapter;

namespace clef::detail {

template <class Api>
class Direct3dSharing : public Sharing<typename Api::Table, typename Api::Acquire, typename Api::Release> {
    using Base = Sharing<typename Api::Table, typename Api::Acquire, typename Api::Release>;

public:
    using Base::Base;

    /// The devices that can share with a Direct3D device. Empty if this platform has none.
    [[nodiscard]] std::vector<Device> devices(typename Api::GraphicsDevice* device,
                                              typename Api::Set set = Api::preferred) const {
        return this->find_devices(Api::get_devices, Api::Source::device, device, set);
    }

    /// The devices that can share with a DXGI adapter. Empty if this platform has none.
    [[nodiscard]] std::vector<Device> devices(IDXGIAdapter* adapter, typename Api::Set set = Api::preferred) const {
        return this->find_devices(Api::get_devices, Api::Source::dxgi_adapter, adapter, set);
    }

    /// A buffer that shares a Direct3D buffer's memory.
    template <class T>
    [[nodiscard]] Buffer<T> buffer(const Context& context, typename Api::GraphicsBuffer* resource,
                                   MemFlags flags = MemFlags::read_write) const {
        return this->template share<Buffer<T>>(Api::from_buffer, context, flags, resource);
    }

    /// An image that shares one subresource of a 2D texture.
    [[nodiscard]] Image texture(const Context& context, typename Api::Texture2d* resource, unsigned subresource = 0,
                                MemFlags flags = MemFlags::read_write) const {
        return this->template share<Image>(Api::from_texture_2d, context, flags, resource, subresource);
    }

    /// An image that shares one subresource of a 3D texture.
    [[nodiscard]] Image texture(const Context& context, typename Api::Texture3d* resource, unsigned subresource = 0,
                                MemFlags flags = MemFlags::read_write) const {
        return this->template share<Image>(Api::from_texture_3d, context, flags, resource, subresource);
    }
};

} // namespace clef::detail
