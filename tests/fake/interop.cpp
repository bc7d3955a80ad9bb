// Finding devices and making shared objects, for each graphics API. acquisition.cpp has the guard.
#include "support/fake.hpp"

#include <clef/ext/d3d10.hpp>
#include <clef/ext/d3d11.hpp>
#include <clef/ext/dx9.hpp>
#include <clef/ext/egl.hpp>
#include <clef/ext/gl.hpp>
#include <clef/ext/icd.hpp>
#include <clef/ext/va_api.hpp>

#include <algorithm>

namespace interop_test {

using clef_test::contains;
using clef_test::error_of;
using Words = std::vector<fake::Word>;
using Devices = std::vector<clef::Device>;

// OpenGL's own numbers.
constexpr unsigned gl_texture_2d = 0x0DE1;
constexpr unsigned gl_texture_3d = 0x806F;

/// A graphics object. Nothing follows the pointer.
template <class T = void>
T* object_at(fake::Word address) {
    return fake::from_word<T*>(address);
}

struct Interop : clef_test::FakeQueue {
    clef::Platform platform = platform_of(which);

    template <class Sharing>
    Sharing load(const char* extension) {
        CHECK_FALSE(Sharing::is_supported(platform));
        CHECK_THAT(error_of([&] { return Sharing{platform}; }).what(), contains(extension));
        driver.advertise(which, extension);
        CHECK(Sharing::is_supported(platform));
        return Sharing{platform};
    }

    /// The last call's arguments, but for the first and the last `dropped`.
    Words arguments(const char* function, std::ptrdiff_t dropped = 1) {
        const auto calls = driver.calls(function);
        REQUIRE_FALSE(calls.empty());
        return {calls.back().arguments.begin() + 1, calls.back().arguments.end() - dropped};
    }

    /// Makes a function list the platform's second device, and shows `inspect` each call.
    void list_one_device(const char* function, const std::function<void(const fake::Call&)>& inspect = {}) {
        driver.handle(which, function, [this, inspect](const fake::Call& call) {
            if (inspect) {
                inspect(call);
            }
            if (auto* const devices = call.get<cl_device_id*>("devices")) {
                *devices = driver.device(which, 1);
            }
            *call.get<cl_uint*>("num_devices") = 1;
            return fake::Word{CL_SUCCESS};
        });
    }

    [[nodiscard]] Devices listed() const { return {device_of(which, 1)}; }

    template <class Sharing>
    void check_guard(const Sharing& sharing, const clef::Memory& memory, const std::string& objects) {
        {
            const clef::Acquisition held = sharing.acquire(queue, memory);
        }
        CHECK(driver.calls("clEnqueueAcquire" + objects).size() == 1);
        CHECK(driver.calls("clEnqueueRelease" + objects).size() == 1);
    }
};

TEST_CASE_METHOD(Interop, "OpenGL objects become buffers and images") {
    const auto gl = load<clef::GlSharing>("cl_khr_gl_sharing");
    const clef::Buffer<float> vertices = gl.buffer<float>(context, 7, clef::MemFlags::write_only);
    CHECK(arguments("clCreateFromGLBuffer") == Words{CL_MEM_WRITE_ONLY, 7});
    CHECK(driver.references(vertices.raw()) == 1);
    const clef::Image texture = gl.texture(context, gl_texture_2d, 8, 2);
    CHECK(arguments("clCreateFromGLTexture") == Words{CL_MEM_READ_WRITE, gl_texture_2d, 2, 8});
    check_guard(gl, gl.renderbuffer(context, 9), "GLObjects");
    CHECK(arguments("clCreateFromGLRenderbuffer") == Words{CL_MEM_READ_WRITE, 9});

    driver.fail_call(1, CL_INVALID_GL_OBJECT, "clCreateFromGLBuffer");
    CHECK(error_of([&] { return gl.buffer<float>(context, 0); }).code() == clef::ErrorCode::invalid_gl_object);
}

TEST_CASE_METHOD(Interop, "Apple's name for OpenGL sharing serves too") {
    CHECK_FALSE(clef::GlSharing::is_supported(platform));
    driver.advertise(which, "cl_APPLE_gl_sharing");
    driver.withhold(which, "clGetGLContextInfoKHR");
    REQUIRE(clef::GlSharing::is_supported(platform));
    CHECK_FALSE(clef::EglSharing::is_supported(platform));
    const clef::GlSharing gl{platform};
    check_guard(gl, gl.texture(context, gl_texture_2d, 8), "GLObjects");
    CHECK(arguments("clCreateFromGLTexture") == Words{CL_MEM_READ_WRITE, gl_texture_2d, 0, 8});
    CHECK_THAT(error_of([&] { return gl.devices({}); }).what(), contains("clGetGLContextInfoKHR"));
}

TEST_CASE_METHOD(Interop, "an OpenCL 1.1 platform shares textures through its own two functions") {
    driver.advertise(fake::Platform::v1_1, "cl_khr_gl_sharing");
    const clef::GlSharing gl{platform_of(fake::Platform::v1_1)};
    const clef::Context old{device_of(fake::Platform::v1_1)};
    const clef::Image plane = gl.texture(old, gl_texture_2d, 4);
    const clef::Image volume = gl.texture(old, gl_texture_3d, 5);
    CHECK(arguments("clCreateFromGLTexture2D") == Words{CL_MEM_READ_WRITE, gl_texture_2d, 0, 4});
    CHECK(arguments("clCreateFromGLTexture3D") == Words{CL_MEM_READ_WRITE, gl_texture_3d, 0, 5});
    CHECK(driver.calls("clCreateFromGLTexture").empty());
}

TEST_CASE_METHOD(Interop, "a shared object tells which OpenGL object it is") {
    const auto gl = load<clef::GlSharing>("cl_khr_gl_sharing");
    const clef::Image texture = gl.texture(context, gl_texture_3d, 8);
    driver.answer(texture.raw(), CL_MEM_CONTEXT, fake::bytes_of(context.raw()));
    driver.replace(which, "clGetGLObjectInfo", [](cl_mem, clef::GlObjectType* type, unsigned* name) {
        *type = clef::GlObjectType::texture3d;
        *name = 8;
        return CL_SUCCESS;
    });
    driver.answer(texture.raw(), static_cast<cl_uint>(clef::GlTextureInfo::target), fake::bytes_of(gl_texture_3d));
    CHECK(gl.object_info(texture) == clef::GlObject{clef::GlObjectType::texture3d, 8});
    CHECK(gl.texture_info(texture).target() == gl_texture_3d);
}

TEST_CASE_METHOD(Interop, "the devices for an OpenGL context are asked of this platform") {
    const auto gl = load<clef::GlSharing>("cl_khr_gl_sharing");
    const auto properties = clef::ContextProperties{}.gl_context_khr(object_at(0x50));
    const auto expected = clef::ContextProperties{properties}.platform(platform);
    cl_device_id found = driver.device(which, 1);
    driver.replace(which, "clGetGLContextInfoKHR",
                   [&](const std::intptr_t* words, cl_uint, std::size_t, cl_device_id* value, std::size_t* size) {
                       CHECK(std::equal(expected.words().begin(), expected.words().end(), words));
                       if (value != nullptr && found != nullptr) {
                           *value = found;
                       }
                       if (size) {
                           *size = found ? sizeof(void*) : 0;
                       }
                       return CL_SUCCESS;
                   });
    CHECK(gl.devices(properties) == listed());
    CHECK(gl.current_device(properties) == listed()[0]);
    found = nullptr;
    CHECK(gl.devices(properties).empty());
    CHECK_FALSE(gl.current_device(properties).has_value());
}

TEST_CASE_METHOD(Interop, "fences become events, each under an extension of its own") {
    const auto gl = load<clef::GlSharing>("cl_khr_gl_sharing");
    const auto from_gl = [&] { return gl.event(context, object_at<__GLsync>(0x60)); };
    const auto from_egl = [&] { return clef::EglSharing::event(context, object_at(0x70), object_at(0x80)); };
    CHECK_THAT(error_of(from_gl).what(), contains("cl_khr_gl_event"));
    CHECK_THAT(error_of(from_egl).what(), contains("cl_khr_egl_event"));

    driver.advertise(which, "cl_khr_gl_event");
    driver.advertise(which, "cl_khr_egl_event");
    CHECK(driver.references(from_gl().raw()) == 1);
    CHECK(driver.references(from_egl().raw()) == 1);
    CHECK(arguments("clCreateEventFromGLsyncKHR") == Words{0x60});
    CHECK(arguments("clCreateEventFromEGLSyncKHR") == Words{0x80, 0x70});
}

TEST_CASE_METHOD(Interop, "an EGLImage becomes a read-only image") {
    const auto egl = load<clef::EglSharing>("cl_khr_egl_image");
    check_guard(egl, egl.image(context, object_at(0x70), object_at(0x90)), "EGLObjectsKHR");
    CHECK(arguments("clCreateFromEGLImageKHR") == Words{0x70, 0x90, CL_MEM_READ_ONLY, 0});
}

template <class Sharing, class Device, class Buffer, class Texture2d, class Texture3d>
void check_direct3d(Interop& test, const char* extension, const std::string& api, fake::Word first_token) {
    // The tokens run: device, adapter, preferred devices, all devices.
    const auto d3d = test.load<Sharing>(extension);
    const std::string find = "clGetDeviceIDsFrom" + api + "KHR";
    test.list_one_device(find.c_str());
    CHECK(d3d.devices(object_at<Device>(0x10)) == test.listed());
    CHECK(test.arguments(find.c_str(), 3) == Words{first_token, 0x10, first_token + 2});
    CHECK(d3d.devices(object_at<IDXGIAdapter>(0x20)) == test.listed());
    CHECK(test.arguments(find.c_str(), 3) == Words{first_token + 1, 0x20, first_token + 2});

    const auto created = [&](const char* kind) { return test.arguments(("clCreateFrom" + api + kind).c_str()); };
    test.check_guard(d3d, d3d.template buffer<int>(test.context, object_at<Buffer>(0x30)), api + "ObjectsKHR");
    const clef::Image plane = d3d.texture(test.context, object_at<Texture2d>(0x40));
    const clef::Image volume = d3d.texture(test.context, object_at<Texture3d>(0x50), 3, clef::MemFlags::read_only);
    CHECK(created("BufferKHR") == Words{CL_MEM_READ_WRITE, 0x30});
    CHECK(created("Texture2DKHR") == Words{CL_MEM_READ_WRITE, 0x40, 0});
    CHECK(created("Texture3DKHR") == Words{CL_MEM_READ_ONLY, 0x50, 3});
}

TEST_CASE_METHOD(Interop, "Direct3D 10 and 11 resources are shared by their types") {
    check_direct3d<clef::D3d10Sharing, ID3D10Device, ID3D10Buffer, ID3D10Texture2D, ID3D10Texture3D>(
        *this, "cl_khr_d3d10_sharing", "D3D10", 0x4010);
    check_direct3d<clef::D3d11Sharing, ID3D11Device, ID3D11Buffer, ID3D11Texture2D, ID3D11Texture3D>(
        *this, "cl_khr_d3d11_sharing", "D3D11", 0x4019);
}

TEST_CASE_METHOD(Interop, "finding no device is no error, and any other failure is one") {
    const auto d3d = load<clef::D3d11Sharing>("cl_khr_d3d11_sharing");
    const auto find = [&] { return d3d.devices(object_at<ID3D11Device>(0x10)); };
    list_one_device("clGetDeviceIDsFromD3D11KHR");
    const std::size_t nth = GENERATE(1U, 2U);
    driver.fail_call(nth, CL_DEVICE_NOT_FOUND, "clGetDeviceIDsFromD3D11KHR");
    CHECK(find().empty());
    driver.fail_call(nth, CL_INVALID_VALUE, "clGetDeviceIDsFromD3D11KHR");
    CHECK_THAT(error_of(find).what(), contains("clGetDeviceIDsFromD3D11KHR failed with CL_INVALID_VALUE"));
}

TEST_CASE_METHOD(Interop, "DirectX 9 surfaces are shared in Khronos's form") {
    using Type = clef::Dx9MediaAdapterTypeKhr;
    const auto dx9 = load<clef::Dx9Sharing>("cl_khr_dx9_media_sharing");
    std::vector<std::pair<Type, void*>> adapters;
    list_one_device("clGetDeviceIDsFromDX9MediaAdapterKHR", [&](const fake::Call& call) {
        adapters.clear();
        for (std::size_t i = 0; i < call.get("num_media_adapters"); ++i) {
            adapters.emplace_back(call.get<Type*>("media_adapter_type")[i], call.get<void**>("media_adapters")[i]);
        }
    });
    CHECK(dx9.devices(object_at<IDirect3DDevice9>(0x10)) == listed());
    CHECK(adapters == decltype(adapters){{Type::d3d9, object_at(0x10)}});
    CHECK(dx9.devices({object_at<IDirect3DDevice9Ex>(0x20), object_at<IDXVAHD_Device>(0x30)}) == listed());
    CHECK(adapters == decltype(adapters){{Type::d3d9ex, object_at(0x20)}, {Type::dxva, object_at(0x30)}});

    const clef::Dx9SurfaceInfoKhr surface{object_at<IDirect3DSurface9>(0x40), object_at(0x50)};
    driver.handle(which, "clCreateFromDX9MediaSurfaceKHR", [&](const fake::Call& call) {
        CHECK(*call.get<clef::Dx9SurfaceInfoKhr*>("surface_info") == surface);
        CHECK(call.get<Type>("adapter_type") == Type::dxva);
        CHECK(call.get("plane") == 1);
        return driver.proceed();
    });
    check_guard(dx9, dx9.surface(context, Type::dxva, surface, 1), "DX9MediaSurfacesKHR");
}

TEST_CASE_METHOD(Interop, "DirectX 9 surfaces are shared in Intel's form") {
    const auto dx9 = load<clef::Dx9SharingIntel>("cl_intel_dx9_media_sharing");
    list_one_device("clGetDeviceIDsFromDX9INTEL");
    const auto asked = [&](clef::Dx9Adapter adapter) {
        CHECK(dx9.devices(adapter, clef::Dx9DeviceSetIntel::all_devices_for_dx9) == listed());
        return arguments("clGetDeviceIDsFromDX9INTEL", 3);
    };
    CHECK(asked(object_at<IDirect3DDevice9>(0x10)) == Words{0x4022, 0x10, 0x4025});
    CHECK(asked(object_at<IDirect3DDevice9Ex>(0x20)) == Words{0x4070, 0x20, 0x4025});
    CHECK(asked(object_at<IDXVAHD_Device>(0x30)) == Words{0x4071, 0x30, 0x4025});

    check_guard(dx9, dx9.surface(context, {object_at<IDirect3DSurface9>(0x40), object_at(0x50)}, 2), "DX9ObjectsINTEL");
    CHECK(arguments("clCreateFromDX9MediaSurfaceINTEL") == Words{CL_MEM_READ_WRITE, 0x40, 0x50, 2});
}

TEST_CASE_METHOD(Interop, "a VA-API surface's ID lasts as long as its image") {
    const auto va = load<clef::VaApiSharing>("cl_intel_va_api_media_sharing");
    list_one_device("clGetDeviceIDsFromVA_APIMediaAdapterINTEL");
    CHECK(va.devices(object_at(0x10)) == listed());
    CHECK(arguments("clGetDeviceIDsFromVA_APIMediaAdapterINTEL", 3) == Words{0x4094, 0x10, 0x4095});

    driver.answer(nullptr, CL_MEM_CONTEXT, fake::bytes_of(context.raw()));
    const clef::Image chroma = va.surface(context, 41, 1);
    const clef::Image other = va.surface(context, 42);
    const fake::Call call = driver.calls("clCreateFromVA_APIMediaSurfaceINTEL").at(0);
    CHECK(*call.get<unsigned*>("surface") == 41);
    CHECK(call.get("plane") == 1);
    check_guard(va, chroma, "VA_APIMediaSurfacesINTEL");
}

TEST_CASE_METHOD(Interop, "another platform's objects never reach the driver") {
    const auto gl = load<clef::GlSharing>("cl_khr_gl_sharing");
    const clef::Context other{device_of(fake::Platform::v3_0_other)};
    const clef::Queue other_queue{other};
    const clef::Buffer<int> buffer{other, 1};
    const auto check_refused = [](auto action) {
        const clef::Error error = error_of(action);
        CHECK(error.code() == clef::ErrorCode::invalid_platform);
        CHECK_THAT(error.what(), contains("Fake 3.0") && contains("Fake other"));
    };
    driver.forget_calls();
    check_refused([&] { return gl.buffer<int>(other, 1); });
    check_refused([&] { return gl.acquire(other_queue, buffer); });
    check_refused([&] { return gl.object_info(buffer); });
    CHECK_THAT(call_names(), !contains("GL"));
}

TEST_CASE_METHOD(Interop, "a driver lists its own platforms") {
    driver.advertise(which, "cl_khr_icd");
    CHECK(clef::driver_platforms(platform) == clef::platforms());
}

} // namespace interop_test
