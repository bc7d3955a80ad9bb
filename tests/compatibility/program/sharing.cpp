// Memory that is shared with other APIs.
#include "use.hpp"

#include <clef/ext/d3d10.hpp>
#include <clef/ext/d3d11.hpp>
#include <clef/ext/dx9.hpp>
#include <clef/ext/egl.hpp>
#include <clef/ext/external_memory.hpp>
#include <clef/ext/gl.hpp>
#include <clef/ext/va_api.hpp>

#include <optional>

namespace frozen {

using clef::Image;
using Devices = std::vector<clef::Device>;

static_assert(are_copyable<clef::GlSharing, clef::EglSharing, clef::D3d10Sharing, clef::D3d11Sharing, clef::Dx9Sharing,
                           clef::Dx9SharingIntel, clef::VaApiSharing, clef::ExternalMemory, clef::ExternalHandle>);
static_assert(are_movable<clef::Acquisition, clef::PendingAcquisition>);

void acquiring(Objects& my) {
    const clef::GlSharing sharing{my.platform};
    gives<bool>(clef::GlSharing::is_supported(my.platform));
    gives<clef::Platform>(sharing.platform());
    clef::Acquisition held = sharing.acquire(my.queue, my.buffer, my.image);
    gives<std::vector<clef::Memory>>(held.objects());
    held.release();
    clef::PendingAcquisition pending = sharing.acquire(my.queue.async(my.event), my.buffer);
    gives<clef::Event>(pending.event(), pending.release(my.queue.async(my.event)));
}

void opengl(Objects& my, const clef::GlSharing& gl, clef::MemFlags flags, __GLsync* fence) {
    gives<Devices>(gl.devices(clef::ContextProperties{}));
    gives<std::optional<clef::Device>>(gl.current_device(clef::ContextProperties{}));
    gives<Buffer>(gl.buffer<float>(my.context, 1), gl.buffer<float>(my.context, 1, flags));
    gives<Image>(gl.texture(my.context, 0, 1), gl.texture(my.context, 0, 1, 0, flags), gl.renderbuffer(my.context, 1),
                 gl.renderbuffer(my.context, 1, flags));
    gives<clef::Event>(gl.event(my.context, fence));
    gives<clef::GlTextureInfoView>(gl.texture_info(my.image));
    const clef::GlObject object = gl.object_info(my.buffer);
    gives<bool>(object == clef::GlObject{object.type, object.name + 1});
}

void egl(Objects& my, clef::MemFlags flags, void* display, void* image, void* fence) {
    const clef::EglSharing egl{my.platform};
    gives<Image>(egl.image(my.context, display, image),
                 egl.image(my.context, display, image, flags, clef::EglImagePropertiesKhr{}));
    gives<clef::Event>(clef::EglSharing::event(my.context, display, fence));
}

void direct3d_10(Objects& my, ID3D10Device* device, ID3D10Buffer* buffer, ID3D10Texture2D* flat, ID3D10Texture3D* deep,
                 IDXGIAdapter* adapter) {
    const clef::D3d10Sharing d3d{my.platform};
    gives<Devices>(d3d.devices(device), d3d.devices(adapter));
    gives<Buffer>(d3d.buffer<float>(my.context, buffer));
    gives<Image>(d3d.texture(my.context, flat), d3d.texture(my.context, deep));
}

void direct3d_11(Objects& my, ID3D11Device* device, ID3D11Buffer* buffer, ID3D11Texture2D* flat, ID3D11Texture3D* deep,
                 IDXGIAdapter* adapter, clef::D3d11DeviceSetKhr set, clef::MemFlags flags) {
    const clef::D3d11Sharing d3d{my.platform};
    gives<Devices>(d3d.devices(device, set), d3d.devices(adapter, set));
    gives<Buffer>(d3d.buffer<float>(my.context, buffer, flags));
    gives<Image>(d3d.texture(my.context, flat, 1, flags), d3d.texture(my.context, deep, 1, flags));
}

void directx_9(Objects& my, IDirect3DDevice9* device, IDirect3DDevice9Ex* extended, IDXVAHD_Device* video,
               clef::Dx9SurfaceInfoKhr surface, clef::MemFlags flags) {
    const std::vector adapters{clef::Dx9Adapter{device}, clef::Dx9Adapter{extended}, clef::Dx9Adapter{video}};
    const clef::Dx9MediaAdapterTypeKhr type = adapters[0].type();
    gives<void*>(adapters[0].pointer());

    const clef::Dx9Sharing dx9{my.platform};
    const clef::Dx9MediaAdapterSetKhr set{};
    gives<Devices>(dx9.devices(device), dx9.devices(device, set), dx9.devices(adapters), dx9.devices(adapters, set));
    gives<Image>(dx9.surface(my.context, type, surface), dx9.surface(my.context, type, surface, 1, flags));

    const clef::Dx9SharingIntel intel{my.platform};
    gives<Devices>(intel.devices(device), intel.devices(device, clef::Dx9DeviceSetIntel{}));
    gives<Image>(intel.surface(my.context, surface), intel.surface(my.context, surface, 1, flags));
}

void va_api(Objects& my, void* display, clef::MemFlags flags) {
    const clef::VaApiSharing va{my.platform};
    gives<Devices>(va.devices(display), va.devices(display, clef::VaApiDeviceSetIntel{}));
    gives<Image>(va.surface(my.context, 1), va.surface(my.context, 1, 1, flags));
}

void external_memory(Objects& my, const void* pointer, clef::MemFlags flags, const clef::MemProperties& properties) {
    const clef::ExternalMemory external{my.platform};
    const clef::ExternalHandle handle{clef::ExternalMemoryHandleTypeKhr::opaque_fd, 3};
    gives<clef::ExternalHandle>(clef::ExternalHandle{handle.type(), pointer});
    gives<Buffer>(external.import_buffer<float>(my.context, handle, 8),
                  external.import_buffer<float>(my.context, handle, 8, flags, properties));
    gives<Image>(external.import_image(my.context, handle, {}, {}),
                 external.import_image(my.context, handle, {}, {}, flags, properties));
}

} // namespace frozen
