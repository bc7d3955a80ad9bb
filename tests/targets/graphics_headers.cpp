// Uses the interop classes with the graphics APIs' own types. scripts/test-targets compiles it, with the system's
// headers before Clef's and after them.
#include "targets/system_headers.hpp"

#include <clef/ext/d3d10.hpp>
#include <clef/ext/d3d11.hpp>
#include <clef/ext/dx9.hpp>
#include <clef/ext/egl.hpp>
#include <clef/ext/gl.hpp>
#include <clef/ext/va_api.hpp>

#include <type_traits>

namespace graphics_headers {

namespace c = clef::detail::c;

/// Whether Clef's type for a function is the one that Khronos's header declares.
template <class Command, class Declared>
constexpr bool matches = std::is_same_v<typename Command::Type, Declared>;

void use_gl(const clef::GlSharing& gl, const clef::Queue& queue, GLuint name, GLsync fence) {
    const clef::Context context = queue.context();
    const auto vertices = gl.buffer<GLfloat>(context, name);
    const clef::Image texture = gl.texture(context, GL_TEXTURE_2D, name, GLint{1});
    const auto held = gl.acquire(queue.async(gl.event(context, fence)), vertices, texture);
}

#ifdef _WIN32

static_assert(matches<c::GetDeviceIDsFromD3D10KHR, clGetDeviceIDsFromD3D10KHR_fn>);
static_assert(matches<c::CreateFromD3D10BufferKHR, clCreateFromD3D10BufferKHR_fn>);
static_assert(matches<c::CreateFromD3D10Texture2DKHR, clCreateFromD3D10Texture2DKHR_fn>);
static_assert(matches<c::CreateFromD3D10Texture3DKHR, clCreateFromD3D10Texture3DKHR_fn>);
static_assert(matches<c::GetDeviceIDsFromD3D11KHR, clGetDeviceIDsFromD3D11KHR_fn>);
static_assert(matches<c::CreateFromD3D11BufferKHR, clCreateFromD3D11BufferKHR_fn>);
static_assert(matches<c::CreateFromD3D11Texture2DKHR, clCreateFromD3D11Texture2DKHR_fn>);
static_assert(matches<c::CreateFromD3D11Texture3DKHR, clCreateFromD3D11Texture3DKHR_fn>);
static_assert(matches<c::GetDeviceIDsFromDX9MediaAdapterKHR, clGetDeviceIDsFromDX9MediaAdapterKHR_fn>);
static_assert(matches<c::CreateFromDX9MediaSurfaceKHR, clCreateFromDX9MediaSurfaceKHR_fn>);
static_assert(matches<c::GetDeviceIDsFromDX9INTEL, clGetDeviceIDsFromDX9INTEL_fn>);
static_assert(matches<c::CreateFromDX9MediaSurfaceINTEL, clCreateFromDX9MediaSurfaceINTEL_fn>);
static_assert(sizeof(clef::Dx9SurfaceInfoKhr) == sizeof(cl_dx9_surface_info_khr));
static_assert(offsetof(clef::Dx9SurfaceInfoKhr, shared_handle) == offsetof(cl_dx9_surface_info_khr, shared_handle));

template <class Sharing, class Device, class Buffer, class Texture2d, class Texture3d>
void use_direct3d(const Sharing& d3d, Device* device, Buffer* buffer, Texture2d* plane, Texture3d* volume) {
    IDXGIAdapter1* const adapter = nullptr;
    const clef::Context context{device ? d3d.devices(device) : d3d.devices(adapter)};
    const clef::Queue queue{context};
    const auto held = d3d.acquire(queue, d3d.template buffer<float>(context, buffer), d3d.texture(context, plane),
                                  d3d.texture(context, volume, UINT{1}));
}

// The later interfaces, which derive from those that OpenCL takes.
template void use_direct3d(const clef::D3d10Sharing&, ID3D10Device1*, ID3D10Buffer*, ID3D10Texture2D*,
                           ID3D10Texture3D*);
template void use_direct3d(const clef::D3d11Sharing&, ID3D11Device1*, ID3D11Buffer*, ID3D11Texture2D*,
                           ID3D11Texture3D*);

ID3D11Resource* resource_of(const clef::Memory& memory) { return memory.d3d11_resource_khr(); }

void use_dx9(const clef::Platform& platform, IDirect3DDevice9Ex* device, IDXVAHD_Device* video,
             IDirect3DSurface9* surface, HANDLE shared) {
    const clef::Dx9Sharing khronos{platform};
    const clef::Dx9SharingIntel intel{platform};
    const clef::Context context{video ? khronos.devices({device, video}) : intel.devices(device),
                                clef::ContextProperties{}.adapter_d3d9ex_khr(device)};
    const clef::Image luma = khronos.surface(context, clef::Dx9MediaAdapterTypeKhr::d3d9ex, {surface, shared});
    const clef::Image chroma = intel.surface(context, {surface, shared}, 1);
}

clef::ContextProperties wgl_properties() {
    return clef::ContextProperties{}.gl_context_khr(wglGetCurrentContext()).wgl_hdc_khr(wglGetCurrentDC());
}

#else

static_assert(matches<c::GetDeviceIDsFromVA_APIMediaAdapterINTEL, clGetDeviceIDsFromVA_APIMediaAdapterINTEL_fn>);
static_assert(matches<c::CreateFromVA_APIMediaSurfaceINTEL, clCreateFromVA_APIMediaSurfaceINTEL_fn>);

void use_egl(const clef::EglSharing& egl, const clef::Queue& queue, EGLImage image, EGLSync fence) {
    const clef::Context context = queue.context();
    const clef::Event drawn = clef::EglSharing::event(context, eglGetCurrentDisplay(), fence);
    const auto held = egl.acquire(queue.async(drawn), egl.image(context, eglGetCurrentDisplay(), image));
}

VASurfaceID use_va_api(const clef::VaApiSharing& va, VADisplay display, VASurfaceID surface) {
    const clef::Context context{va.devices(display), clef::ContextProperties{}.va_api_display_intel(display)};
    return *va.surface(context, surface, 1).va_api_media_surface_intel();
}

clef::ContextProperties glx_properties() {
    return clef::ContextProperties{}.gl_context_khr(glXGetCurrentContext()).glx_display_khr(glXGetCurrentDisplay());
}

#endif

} // namespace graphics_headers
