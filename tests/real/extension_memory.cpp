#include "cuda_allocation.hpp"
#include "extension_fixture.hpp"

#include <clef/ext/command_buffer.hpp>
#include <clef/ext/device_address.hpp>
#include <clef/ext/external_memory.hpp>
#include <clef/ext/semaphore.hpp>
#include <clef/ext/usm.hpp>

namespace extension_memory_test {

using clef::Buffer;
using clef::Usm;
using clef::UsmKind;
using clef_test::contains;
using clef_test::ExtensionFixture;
using clef_test::refusal;
using std::vector;

struct UsmFixture : ExtensionFixture {
    UsmFixture() {
        needs_extension("cl_intel_unified_shared_memory", [&] { return Usm<int>{queue, 1, UsmKind::host}; });
    }
};

TEST_CASE_METHOD(UsmFixture, "each kind of USM serves commands, kernels and queries") {
    const clef::Kernel kernel = axpy();
    for (const UsmKind kind : {UsmKind::host, UsmKind::device, UsmKind::shared}) {
        INFO(clef::to_string(kind));
        const Usm<int> x{queue, 4, kind};
        const Usm<int> y{queue, 4, kind};
        queue.write(x, vector{1, 2, 3, 4});
        queue.fill(y, 10);
        queue.fill(y.slice(4), 99);
        queue.launch(kernel, 3, 2, x.slice(1), y);
        queue.copy(x.slice(0, 1), y.slice(3));
        CHECK(queue.read(y) == vector{14, 16, 18, 1});
        if (kind != UsmKind::device) {
            CHECK(y.data()[1] == 16);
        }
        CHECK(y.info().type() == kind);
        CHECK(y.info().size() == y.size_bytes());
        CHECK(y.slice(2).info().base_ptr() == y.data());
    }
}

TEST_CASE_METHOD(UsmFixture, "commands on USM wait for events and give them") {
    const Usm<int> x{queue, 3, UsmKind::device};
    const Usm<int> y{queue, 3, UsmKind::shared};
    const vector source{1, 2};
    vector<int> target(3);
    const clef::UserEvent gate{context};
    const clef::Event filled = queue.async(gate).fill(x, 7);
    const clef::Transfer written = queue.async(filled).write(x, source);
    const clef::Event copied = queue.async(written).copy(x, y);
    CHECK(clef_test::is_pending(filled));
    gate.complete();
    const clef::Event there = queue.async(copied).migrate(y);
    const clef::Event back = queue.async(there).migrate(y, clef::MemMigrationFlags::host);
    const clef::Transfer read = queue.async(back).read(y, target);
    read.wait();
    CHECK(target == vector{1, 2, 7});
}

TEST_CASE_METHOD(UsmFixture, "USM outlives a pending command, in its own queue or another") {
    const clef::Queue other{context, device};
    const clef::Kernel kernel = axpy();
    for (const clef::Queue* const user : {static_cast<const clef::Queue*>(&queue), &other}) {
        const Buffer<int> y{context, {1, 1}};
        const clef::UserEvent gate{context};
        std::optional<Usm<int>> x{std::in_place, queue, 2, UsmKind::device};
        queue.write(*x, vector{3, 4});
        const clef::Event used = user->async(gate).launch(kernel, 2, 1, *x, y);
        user->flush();
        x.reset();
        gate.complete();
        CHECK(user->read(y) == vector{4, 5});
    }
}

TEST_CASE_METHOD(UsmFixture, "a container in USM grows, and is an argument in a queue and a command buffer") {
    vector<int, clef::UsmAllocator<int>> numbers{clef::UsmAllocator<int>{queue}};
    for (int i = 1; i <= 3; ++i) {
        numbers.push_back(i);
    }
    const clef::UsmSlice all{numbers};
    const clef::Kernel kernel = axpy();
    queue.launch(kernel, 3, 1, all, all);
    const clef::CommandBuffer commands{queue};
    commands.launch(kernel, 3, 2, all, all);
    commands.finalize();
    commands.enqueue();
    queue.finish();
    CHECK(vector(numbers.begin(), numbers.end()) == vector{6, 12, 18});
    CHECK(all.info().type() == UsmKind::shared);
}

TEST_CASE_METHOD(UsmFixture, "mistakes with USM are named") {
    const auto failure = [&](std::size_t count, UsmKind kind) -> std::string {
        return Usm<int>::try_create(queue, count, kind).error().what();
    };
    CHECK_THAT(failure(0, UsmKind::host), contains("size 0"));
    CHECK_THAT(failure(SIZE_MAX / 2, UsmKind::device), contains("overflows"));
    CHECK_THAT(failure(SIZE_MAX / 16, UsmKind::shared), contains("max_mem_alloc_size"));
    CHECK_THAT(failure(1, UsmKind::unknown), contains("host, device or shared"));
    CHECK_THAT(refusal([&] { return clef::UsmAllocator<int>{queue, UsmKind::device}; }), contains("host or shared"));

    const Usm<float> floats{queue, 2, UsmKind::device};
    CHECK_THAT(refusal([&] { queue.write(floats, vector<float>(3)); }), contains("past the end"));
    const Usm<int> foreign{clef::Queue{clef::Context{device}}, 2, UsmKind::device};
    CHECK_THAT(refusal([&] { queue.fill(foreign, 1); }), contains("another context"));
    const clef::Kernel kernel = axpy();
    CHECK_THAT(refusal([&] { queue.launch(kernel, 2, 1, floats, floats); }), contains("can't take Usm<float>"));
    CHECK_THAT(refusal([&] { queue.launch(kernel, 2, 1, foreign, foreign); }), contains("CL_INVALID_CONTEXT"));
}

TEST_CASE_METHOD(ExtensionFixture, "a device address points into a buffer, as an argument or stored in memory") {
    const Buffer<int> plain{context, {0, 0}};
    const auto address_of_plain = [&] { return clef::DeviceAddress{plain, device}; };
    needs_extension("cl_ext_buffer_device_address", address_of_plain);
    CHECK_THAT(refusal(address_of_plain), contains("device_private_address_ext"));

    const Buffer<int> x{context, vector{1, 2, 3, 4}, clef::MemFlags::read_write,
                        clef::MemProperties{}.device_private_address_ext(true)};
    const clef::DeviceAddress start{x, device};
    queue.launch(axpy(), 2, 10, start + 2, plain);
    CHECK(queue.read(plain) == vector{30, 40});
    CHECK_THAT(refusal([&] { return start + 3 + 2; }), contains("past the end"));

    clef::Kernel follow = clef::Program::build(context, R"(
        kernel void follow(ulong address, global int* out) { out[0] = *(global int*)address; })")
                              .kernel("follow");
    follow.set_exec_info(clef::KernelExecInfo::device_ptrs_ext, vector{start.value()});
    queue.launch(follow, 1, (start + 1).value(), plain);
    CHECK(queue.read(plain) == vector{2, 40});
}

TEST_CASE_METHOD(ExtensionFixture, "a semaphore orders two queues, again and again") {
    needs_extension("cl_khr_semaphore", [&] { return clef::Semaphore{context}; });
    const clef::Semaphore ready{context};
    CHECK(ready.type() == clef::SemaphoreTypeKhr::binary);
    CHECK(ready.context() == context);
    const clef::Queue consumer{context, device};
    const Buffer<int> x{context, 1 << 24};
    for (const int round : {1, 2, 3}) {
        queue.fill(x, round);
        const clef::Event signalled = ready.signal(queue.async());
        queue.flush();
        ready.wait(consumer);
        CHECK(consumer.read(x.slice(x.size() - 1)) == vector{round});
        signalled.wait();
        CHECK(signalled.command_type() == clef::CommandType::semaphore_signal_khr);
    }
}

TEST_CASE_METHOD(ExtensionFixture, "a semaphore is signalled through a file descriptor that it exported") {
    if (!device.has_extension("cl_khr_external_semaphore") || device.semaphore_export_handle_types_khr().empty()) {
        clef_test::skip_unsupported("exporting semaphores");
    }
    const auto opaque_fd = clef::ExternalSemaphoreHandleTypeKhr::opaque_fd;
    const clef::Semaphore own{context, clef::SemaphorePropertiesKhr{}.export_handle_types(opaque_fd)};
    const clef::Semaphore imported{context, clef::SemaphorePropertiesKhr{}.handle_opaque_fd(own.export_fd())};
    const clef::Queue consumer{context, device};
    own.signal(queue);
    queue.flush();
    const clef::Event passed = imported.wait(consumer.async());
    passed.wait();
    CHECK(passed.command_execution_status() == clef::CommandExecutionStatus::complete);
}

TEST_CASE_METHOD(ExtensionFixture, "memory that CUDA exports is imported, changed and given back") {
    const auto load = [&] { return clef::ExternalMemory{device.platform()}; };
    needs_extension("cl_khr_external_memory", load);
    if (!device.has_extension("cl_nv_device_attribute_query")) {
        clef_test::skip_unsupported("CUDA");
    }
    const clef::ExternalMemory external = load();
    const clef_test::CudaAllocation allocation;
    allocation.write({1, 2, 3});
    const auto imported =
        external.import_buffer<int>(context, {clef::ExternalMemoryHandleTypeKhr::opaque_fd, allocation.export_fd()},
                                    clef_test::CudaAllocation::size / sizeof(int));
    {
        const auto held = external.acquire(queue, imported);
        queue.launch(axpy(), 3, 9, imported, imported);
    }
    CHECK(allocation.read(3) == vector{10, 20, 30});
}

} // namespace extension_memory_test
