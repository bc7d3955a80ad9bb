#include "support/fake.hpp"

#include <clef/api/khr_gl_sharing.hpp>
#include <clef/ext/command_buffer.hpp>
#include <clef/ext/device_address.hpp>
#include <clef/ext/external_memory.hpp>
#include <clef/ext/semaphore.hpp>
#include <clef/ext/usm.hpp>

#include <array>
#include <string>
#include <vector>

namespace extensions_test {

using clef::Buffer;
using clef::CommandBuffer;
using clef::Version;
using clef_test::contains;
using clef_test::error_of;
using std::vector;

using MemoryHandle = clef::ExternalMemoryHandleTypeKhr;
using SemaphoreHandle = clef::ExternalSemaphoreHandleTypeKhr;

template <class Enum>
cl_ulong word(Enum value) {
    return static_cast<cl_ulong>(value);
}

template <class Action>
std::string message_of(Action action) {
    return error_of(action).what();
}

struct Fixture : clef_test::FakeQueue {
    void offer(const char* extension, Version revision = {1, 0, 0}) const {
        driver.advertise(which, extension, revision.raw());
    }

    template <class Value>
    void answer(clef::DeviceInfo query, Value value) const {
        driver.answer(nullptr, static_cast<cl_uint>(query), fake::bytes_of(value));
    }

    void offer_command_buffers(Version revision) const {
        offer("cl_khr_command_buffer", revision);
        answer(clef::DeviceInfo::command_buffer_capabilities_khr, cl_ulong{0});
        answer(clef::DeviceInfo::mutable_dispatch_capabilities_khr, ~clef::MutableDispatchFieldsKhr{});
    }

    /// The one block that the driver hands out as host USM.
    void offer_usm() {
        offer("cl_intel_unified_shared_memory");
        driver.handle(which, "clHostMemAllocINTEL", [this](const fake::Call& call) {
            ++allocations;
            *call.get<cl_int*>("errcode_ret") = 0;
            return fake::to_word(block.data());
        });
        driver.replace(which, "clMemBlockingFreeINTEL", [this](cl_context, void* memory) {
            allocations -= memory == block.data() ? 1 : 0;
            return 0;
        });
    }

    /// Copies the first `count` words of the properties that `function` is given.
    void watch_properties(const char* function, std::size_t count) {
        driver.handle(which, function, [this, count](const fake::Call& call) {
            properties.assign(call.at<const cl_ulong*>(1), call.at<const cl_ulong*>(1) + count);
            return driver.proceed();
        });
    }

    [[nodiscard]] clef::Kernel kernel() const {
        return clef::Program::build(context, "kernel void touch(global int* x) {}").kernel("touch");
    }

    std::array<int, 4> block{};
    int allocations = 0;
    vector<cl_ulong> properties;
};

TEST_CASE_METHOD(Fixture, "a revision of command buffers that Clef doesn't know is refused by name") {
    const Version revision = GENERATE(Version{0, 8, 0}, Version{0, 10, 0}, Version{2, 0, 0});
    offer_command_buffers(revision);
    const auto names_it = contains("revision " + clef::to_string(revision) + " of cl_khr_command_buffer,");
    CHECK_THAT(message_of([&] { return CommandBuffer{queue}; }), names_it);
    CHECK_THAT(clef::api::KhrCommandBuffer::load(device.platform()).error().what(), names_it);
    CHECK(driver.calls("clCreateCommandBufferKHR").empty());
}

TEST_CASE_METHOD(Fixture, "command buffers of no stated revision are refused") {
    offer_command_buffers({1, 0, 0});
    driver.refuse(nullptr, static_cast<cl_uint>(clef::DeviceInfo::extensions_with_version), CL_INVALID_VALUE);
    CHECK_THAT(message_of([&] { return CommandBuffer{queue}; }), contains("no revision of cl_khr_command_buffer"));
}

TEST_CASE_METHOD(Fixture, "older signatures of mutable dispatch and device addresses are refused by name") {
    offer_command_buffers({0, 9, 4});
    offer("cl_khr_command_buffer_mutable_dispatch", {0, 9, 1});
    CHECK_NOTHROW(CommandBuffer{queue});
    CHECK_THAT(message_of([&] { return CommandBuffer{queue, clef::CommandBufferFlagsKhr::mutable_}; }),
               contains("revision 0.9.1 of cl_khr_command_buffer_mutable_dispatch"));
    offer("cl_ext_buffer_device_address", {1, 0, 1});
    CHECK_THAT(message_of([&] { return clef::DeviceAddress{Buffer<int>{context, 1}, device}; }),
               contains("revision 1.0.1 of cl_ext_buffer_device_address"));
}

TEST_CASE_METHOD(Fixture, "a recording function takes properties from revision 0.9.5 on") {
    const auto [revision, position] = GENERATE(std::pair{Version{0, 9, 4}, 2U}, std::pair{Version{0, 9, 5}, 3U});
    offer_command_buffers(revision);
    vector<fake::Word> arguments;
    driver.handle(which, "clCommandFillBufferKHR", [&](const fake::Call& call) {
        arguments = call.arguments;
        return fake::Word{0};
    });
    const Buffer<int> x{context, 4};
    CommandBuffer{queue}.fill(x, 1);
    CHECK(arguments.at(position) == fake::to_word(x.raw()));
}

TEST_CASE_METHOD(Fixture, "a missing entry point is named, and nothing is made that couldn't be released") {
    const char* const function = GENERATE(
        "clCreateCommandBufferKHR", "clReleaseCommandBufferKHR", "clCommandFillBufferKHR", "clCommandNDRangeKernelKHR",
        "clMemBlockingFreeINTEL", "clEnqueueMemFillINTEL", "clSetKernelArgMemPointerINTEL", "clReleaseSemaphoreKHR");
    offer_command_buffers({1, 0, 0});
    offer_usm();
    offer("cl_khr_semaphore");
    driver.withhold(which, function);
    const std::string message = message_of([&] {
        const clef::Usm<int> memory{queue, 4, clef::UsmKind::host};
        queue.fill(memory, 1);
        const CommandBuffer commands{queue};
        commands.fill(Buffer<int>{context, 1}, 1);
        commands.launch(kernel(), 1, memory);
        return clef::Semaphore{context};
    });
    CHECK_THAT(message, contains(std::string{function} + " failed") && contains("no such entry point"));
    CHECK(allocations == 0);
}

TEST_CASE_METHOD(Fixture, "whichever call fails, the extensions' classes leak nothing") {
    offer_command_buffers({1, 0, 0});
    offer("cl_khr_command_buffer_mutable_dispatch", {0, 9, 5});
    offer("cl_khr_semaphore");
    offer_usm();
    const Buffer<int> x{context, 4};
    const clef::Kernel touch = kernel();
    const auto use_all = [&] {
        const CommandBuffer commands{queue, clef::CommandBufferFlagsKhr::mutable_};
        commands.async().fill(x, 1);
        clef::MutableLaunch step = commands.launch_mutable(touch, 4, x);
        commands.finalize();
        step.set_arg(0, x);
        const clef::Usm<int> memory{queue, 4, clef::UsmKind::host};
        const clef::Event filled = queue.async().fill(memory, 1);
        clef::Semaphore{context}.signal(queue.async(filled)).wait();
    };
    // From its first command on, Clef has a reference of its own to the queue.
    queue.marker();
    const auto held = driver.leaks();
    std::size_t reported = 0;
    for (std::size_t nth = 1; nth == 1 || !driver.failed_call().empty(); ++nth) {
        driver.fail_call(nth, CL_OUT_OF_RESOURCES);
        try {
            use_all();
        } catch (const clef::Error& error) {
            const bool is_lookup = driver.failed_call() == "clGetExtensionFunctionAddressForPlatform";
            CHECK_THAT(error.what(), contains(is_lookup ? "no such entry point" : "CL_OUT_OF_RESOURCES"));
            ++reported;
        }
        INFO(driver.failed_call());
        REQUIRE(driver.leaks() == held);
        // If it is the free that fails, a destructor can do no more.
        REQUIRE(std::exchange(allocations, 0) == (driver.failed_call() == "clMemBlockingFreeINTEL" ? 1 : 0));
    }
    CHECK(reported > 20);
}

TEST_CASE_METHOD(Fixture, "a semaphore is signalled and awaited, and released with its last copy") {
    offer("cl_khr_semaphore");
    watch_properties("clCreateSemaphoreWithPropertiesKHR", 3);
    const clef::Semaphore semaphore = [&] {
        const clef::Semaphore original{context};
        return clef::Semaphore{original};
    }();
    CHECK(properties ==
          vector<cl_ulong>{word(clef::SemaphorePropertiesKhr::Key::type), word(clef::SemaphoreTypeKhr::binary), 0});
    driver.replace(which, "clEnqueueWaitSemaphoresKHR",
                   [&](cl_command_queue, cl_uint count, const cl_semaphore_khr* list, const cl_ulong* payloads, cl_uint,
                       const cl_event*, cl_event* event) {
                       return count == 1 && *list == semaphore.raw() && *payloads == 7 && !event ? 0 : CL_INVALID_VALUE;
                   });
    const clef::Event before = queue.async().marker();
    semaphore.signal(queue.async(before)).wait();
    CHECK(driver.calls("clEnqueueSignalSemaphoresKHR").at(0).wait_list == vector{before.raw()});
    CHECK_NOTHROW(semaphore.wait(queue, 7));
    CHECK(driver.calls("clEnqueueWaitSemaphoresKHR").size() == 1);
    const clef::Queue foreign{clef::Context{device_of(fake::Platform::v3_0_other)}};
    CHECK_THAT(message_of([&] { semaphore.signal(foreign); }), contains("another context"));
}

TEST_CASE_METHOD(Fixture, "a semaphore exports and imports file descriptors") {
    offer("cl_khr_semaphore");
    const clef::Semaphore semaphore{context,
                                    clef::SemaphorePropertiesKhr{}.export_handle_types(SemaphoreHandle::opaque_fd)};
    CHECK_THAT(message_of([&] { return semaphore.export_fd(); }), contains("doesn't have cl_khr_external_semaphore"));
    offer("cl_khr_external_semaphore");
    offer("cl_khr_external_semaphore_sync_fd");
    driver.handle(which, "clGetSemaphoreHandleForTypeKHR", [](const fake::Call& call) {
        *call.get<int*>("handle_ptr") = call.get("handle_size") == sizeof(int) ? 17 : -1;
        return fake::Word{0};
    });
    CHECK(semaphore.export_fd() == 17);
    CHECK_THAT(message_of([&] { return semaphore.export_fd(SemaphoreHandle::opaque_win32); }), contains("is no file"));
    CHECK_THAT(message_of([&] { return semaphore.export_handle(SemaphoreHandle::sync_fd); }), contains("export_fd"));
    semaphore.reimport_sync_fd(23);
    CHECK(driver.calls("clReImportSemaphoreSyncFdKHR").at(0).get<int>("fd") == 23);
}

TEST_CASE_METHOD(Fixture, "external memory is imported by a type that the device lists, and held by a guard") {
    offer("cl_khr_external_memory");
    answer(clef::DeviceInfo::external_memory_import_handle_types_khr, MemoryHandle::opaque_fd);
    watch_properties("clCreateBufferWithProperties", 3);
    const clef::ExternalMemory external{device.platform()};
    const auto import = [&](MemoryHandle type, auto handle) {
        return external.import_buffer<int>(context, {type, handle}, 4);
    };
    const Buffer<int> buffer = import(MemoryHandle::opaque_fd, 5);
    CHECK(properties == vector<cl_ulong>{word(MemoryHandle::opaque_fd), 5, 0});
    CHECK_THAT(message_of([&] { return import(MemoryHandle::dma_buf, 5); }), contains("imports CL_EXTERNAL_MEMORY"));
    CHECK_THAT(message_of([&] { return import(MemoryHandle::opaque_fd, -1); }), contains("negative"));
    CHECK_THAT(message_of([&] { return import(MemoryHandle::opaque_fd, &block); }), contains("not a pointer"));

    watch_properties("clCreateImageWithProperties", 2);
    const clef::Image image =
        external.import_image(context, {MemoryHandle::opaque_fd, 6},
                              {clef::ChannelOrder::rgba, clef::ChannelType::unorm_int8}, clef::image_2d(2, 2));
    CHECK(properties.at(1) == 6);
    {
        const clef::Acquisition held = external.acquire(queue, buffer, image);
        CHECK(driver.calls("clEnqueueAcquireExternalMemObjectsKHR").at(0).get("num_mem_objects") == 2);
        CHECK(driver.calls("clEnqueueReleaseExternalMemObjectsKHR").empty());
    }
    CHECK(driver.calls("clEnqueueReleaseExternalMemObjectsKHR").at(0).get("num_mem_objects") == 2);
}

TEST_CASE_METHOD(Fixture, "OpenGL's functions are taken from the loader when the driver withholds them") {
    offer("cl_khr_gl_sharing");
    driver.withhold(which, "clCreateFromGLBuffer");
    const auto table = clef::api::KhrGlSharing::load(device.platform()).value();
    CHECK(table.has("clCreateFromGLBuffer") == (clef::detail::library().find("clCreateFromGLBuffer") != nullptr));
}

} // namespace extensions_test
