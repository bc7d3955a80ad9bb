// Empty objects given to the classes for extensions and to property lists. tests/real has the core classes' cases.
#include "support/fake.hpp"

#include <clef/ext/command_buffer.hpp>
#include <clef/ext/device_address.hpp>
#include <clef/ext/egl.hpp>
#include <clef/ext/external_memory.hpp>
#include <clef/ext/gl.hpp>
#include <clef/ext/semaphore.hpp>
#include <clef/ext/usm.hpp>
#include <clef/ext/usm_allocator.hpp>
#include <clef/reflect.hpp>

#include <functional>
#include <map>

namespace empty_objects_test {

using clef_test::FakeQueue;

TEST_CASE_METHOD(FakeQueue, "an extension's class or a property that is given an empty object says so") {
    for (const char* extension :
         {"cl_khr_command_buffer", "cl_khr_semaphore", "cl_khr_gl_sharing", "cl_khr_gl_event", "cl_khr_egl_image",
          "cl_khr_egl_event", "cl_khr_external_memory", "cl_intel_unified_shared_memory"}) {
        driver.advertise(which, extension, clef::Version{1, 0, 0}.raw());
    }
    driver.advertise(which, "cl_ext_buffer_device_address", clef::Version{1, 0, 2}.raw());
    driver.answer(nullptr, static_cast<cl_uint>(clef::DeviceInfo::command_buffer_capabilities_khr),
                  fake::bytes_of(cl_ulong{0}));

    const clef::Platform no_platform;
    const clef::Device no_device;
    const clef::Context no_context;
    const clef::Queue no_queue;
    const clef::Kernel no_kernel;
    const clef::Image no_image;
    const clef::Buffer<int> no_buffer;
    const clef::Buffer<int> buffer{context, 4};
    const clef::Platform platform = platform_of(which);
    const clef::GlSharing gl{platform};

    // Names each use after its own text.
#define USE(...) {#__VA_ARGS__, [&] { static_cast<void>(__VA_ARGS__); }}
    const std::map<std::string, std::function<void()>> uses{
        USE(clef::ContextProperties{}.platform(no_platform)),
        USE(clef::MemProperties{}.device_id_intel(no_device)),
        USE(clef::api::KhrSemaphore::load(no_platform).value()),
        USE(clef::reflect::extension_functions(no_platform).value()),
        USE(clef::DeviceAddress{buffer, no_device}),
        USE(clef::DeviceAddress{no_buffer, device}),
        USE(clef::CommandBuffer{no_queue}),
        USE(clef::CommandBuffer{queue}.fill(no_buffer, 1)),
        USE(clef::CommandBuffer{queue}.launch(no_kernel, 1)),
        USE(clef::Semaphore{no_context}),
        USE(clef::Semaphore{context}.signal(no_queue)),
        USE(clef::Usm<int>{no_queue, 1, clef::UsmKind::host}),
        USE(clef::UsmAllocator<int>{no_queue}),
        USE(clef::GlSharing{no_platform}),
        USE(clef::GlSharing::is_supported(no_platform)),
        USE(gl.buffer<int>(no_context, 1)),
        USE(gl.event(no_context, nullptr)),
        USE(gl.object_info(no_buffer)),
        USE(gl.texture_info(no_image)),
        USE(gl.acquire(no_queue, buffer)),
        USE(gl.acquire(queue, no_buffer)),
        USE(gl.acquire(queue, buffer, no_image)),
        USE(clef::EglSharing::event(no_context, nullptr, nullptr)),
        USE(clef::ExternalMemory{no_platform}),
    };
#undef USE
    for (const auto& [text, use] : uses) {
        CAPTURE(text);
        CHECK_THROWS_WITH(use(), clef_test::contains("is empty: it was default-constructed or moved from"));
    }
}

TEST_CASE("a property takes a null C handle, which is no empty object") {
    CHECK(*clef::MemProperties{}.device_id_intel(nullptr).find(clef::MemPropertiesKey::device_id_intel) == 0);
}

} // namespace empty_objects_test
