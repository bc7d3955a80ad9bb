// Plain programs on which one driver or another would crash or go wrong, as docs/drivers.md tells.
#include "real/feature_fixture.hpp"

#include <clef/reflect.hpp>
#include <clef/svm.hpp>

#include <atomic>
#include <memory>

namespace driver_faults_test {

using clef::Buffer;
using clef::Event;
using clef::NDRange;
using clef::Program;
using clef::Queue;
using clef::UserEvent;
using clef_test::contains;
using clef_test::eventually;
using clef_test::refusal;
using Ints = std::vector<int>;

struct Faults : clef_test::FeatureFixture {
    std::size_t step = device.mem_base_addr_align() / 8 / sizeof(int);

    void needs_failures() const {
        if (!driver_is("Portable Computing Language") && !driver_is("Intel(R)")) {
            clef_test::skip_unsupported("passing a failure on");
        }
    }
};

TEST_CASE_METHOD(Faults, "sub-buffers may end while commands on their parent are queued") {
    const int rounds = driver_is(clef_test::pocl_7) ? 5000 : 20;
    const Buffer<int> whole{context, 3 * step};
    const auto ended = std::make_shared<std::atomic<int>>(0);
    int wrong = 0;
    for (int round = 0; round < rounds; ++round) {
        queue.fill(whole.sub_buffer(step, step), round);
        whole.sub_buffer(0, step).on_destroy([count = ended.get()] { ++*count; });
        wrong += queue.read(whole)[step] == round ? 0 : 1;
    }
    CHECK(wrong == 0);
    CHECK(eventually([&] { return *ended == rounds; }));
}

TEST_CASE_METHOD(Faults, "one thread may make and end sub-buffers while others use their parent") {
    if (!driver_is(clef_test::pocl_7)) {
        clef_test::skip_unsupported("only PoCL 7 has the race");
    }
    const Buffer<int> whole{context, Ints(3 * step, 5)};
    const std::jthread divider{[&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            static_cast<void>(whole.sub_buffer(step, step));
        }
    }};
    int sum = 0;
    for (int round = 0; round < 1000; ++round) {
        sum += queue.read(whole)[step];
    }
    CHECK(sum == 5000);
}

TEST_CASE_METHOD(Faults, "a sub-buffer and its parent are freed once a command has done with them") {
    const auto ended = std::make_shared<std::atomic<int>>(0);
    const UserEvent gate{context};
    {
        const Buffer<int> whole{context, 2 * step};
        const Buffer<int> part = whole.sub_buffer(step, step);
        CHECK(part.reference_count() == 1);
        whole.on_destroy([ended] { ++*ended; });
        part.on_destroy([ended] { ++*ended; });
        queue.async(gate).fill(part, 1);
    }
    gate.complete();
    queue.finish();
    CHECK(eventually([&] { return *ended == 2; }));
}

TEST_CASE_METHOD(Faults, "a failed user event stops every command behind it") {
    needs_failures();
    const Queue doomed{context};
    const Queue other{context};
    const Buffer<int> x{context, 4};
    const UserEvent gate{context};
    const Event first = doomed.async(gate).fill(x.slice(0, 1), 1);
    doomed.fill(x.slice(1, 1), 1);
    const Event third = doomed.async(first).fill(x.slice(2, 1), 1);
    // PoCL 3.1 may abort if a failure reaches another queue.
    const Event last = driver_is("Intel(R)") ? other.async(third).fill(x.slice(3, 1), 1) : third;
    gate.fail();
    for (const Event& event : {first, third, last}) {
        CHECK_THAT(refusal([&] { event.wait(); }), contains("CL_COMMAND_FILL_BUFFER ended with"));
        CHECK(event.command_execution_status() < clef::CommandExecutionStatus::complete);
    }
    CHECK_THAT(refusal([&] { return doomed.async(first).fill(x, 1); }), contains("has already ended with"));
    CHECK(queue.read(x) == Ints{0, 0, 0, 0});
}

TEST_CASE_METHOD(Faults, "a failure that would reach a command twice, or miss it, is refused") {
    if (!driver_is("Intel(R)")) {
        clef_test::skip_unsupported("only Intel's CPU runtime needs the check");
    }
    const Queue other{context};
    const Buffer<int> x{context, 2};
    const UserEvent gate{context};
    const UserEvent later_gate{context};
    const Event first = queue.async(gate).fill(x.slice(0, 1), 1);
    const Event second = GENERATE(false, true) ? other.async(gate, first).fill(x.slice(1, 1), 2)
                                               : queue.async(later_gate).fill(x.slice(1, 1), 2);
    CHECK_THAT(refusal([&] { gate.fail(); }), contains("complete() it"));
    gate.complete();
    later_gate.complete();
    second.wait();
    CHECK(queue.read(x) == Ints{1, 2});
}

TEST_CASE_METHOD(Faults, "of two user events that a command waits for, one may fail") {
    if (!driver_is("Intel(R)")) {
        clef_test::skip_unsupported("only Intel's CPU runtime needs the check");
    }
    const Queue doomed{context};
    const Buffer<int> x{context, 1};
    const UserEvent gate{context};
    const UserEvent other_gate{context};
    const Event held = doomed.async(gate, other_gate).fill(x, 1);
    gate.fail();
    CHECK_THAT(refusal([&] { other_gate.fail(); }), contains("complete() it"));
    other_gate.complete();
    CHECK_THROWS_AS(held.wait(), clef::Error);
    CHECK(queue.read_one(x) == 0);
}

TEST_CASE_METHOD(Faults, "a queue that waits for a command in front of a user event isn't held back by that") {
    if (driver_is(clef_test::oclgrind_21)) {
        clef_test::skip_unsupported("queues that run side by side");
    }
    const Queue other{context};
    const Buffer<int> x{context, 1 << 20};
    const UserEvent gate{context};
    const Event before = queue.async().fill(x, 1);
    queue.async(gate).marker();
    other.async(before).fill(x.slice(0, 1), 2);
    CHECK(other.read(x.slice(0, 2)) == Ints{2, 1});
    gate.complete();
}

TEST_CASE_METHOD(Faults, "a binary that is cut short anywhere is refused") {
    if (!driver_is("Portable Computing Language") && !driver_is("rusticl")) {
        clef_test::skip_unsupported("the other drivers judge their own binaries");
    }
    const auto binaries = Program::build(context, "kernel void a(global int* p) { *p = 1; }"
                                                  "kernel void b(global int* p) { *p = 2; }")
                              .binaries();
    const std::size_t size = binaries[0].size();
    for (const std::size_t kept : {std::size_t{8}, std::size_t{80}, std::size_t{200}, size / 2, size * 9 / 10}) {
        auto cut = binaries;
        cut[0].resize(kept);
        CHECK_THAT(refusal([&] { return Program::from_binaries(context, device, cut); }), contains("cut short"));
    }
    const Buffer<int> out{context, 1};
    queue.launch(Program::from_binaries(context, device, binaries).build().kernel("b"), 1, out);
    CHECK(queue.read_one(out) == 2);
}

TEST_CASE_METHOD(Faults, "a queue for a context of a sub-device is on that sub-device") {
    if (device.partition_max_sub_devices() < 2) {
        clef_test::skip_unsupported("sub-devices");
    }
    const auto parts = device.partition(clef::DevicePartitionProperty{}.equally(1));
    CHECK(Queue{clef::Context{parts[1]}}.device() == parts[1]);
}

TEST_CASE_METHOD(Faults, "private arrays that overflow a large group's stack run in smaller groups") {
    if (!driver_is("Portable Computing Language")) {
        clef_test::skip_unsupported("only PoCL's groups share a stack");
    }
    const Program program = Program::build(context, R"(
        #define BODY(size, between)                                  \
            int a[size];                                             \
            int i = get_global_id(0) + get_global_id(1) * 64;        \
            for (int j = 0; j < size; j += 64) a[j + p[i]] = i + j;  \
            between;                                                 \
            p[i] = a[p[i] + 64];
        kernel void large(global int* p) { BODY(65536, ) }
        kernel void synchronized(global int* p) { BODY(1024, barrier(CLK_GLOBAL_MEM_FENCE)) })");
    Ints expected = clef_test::counting(4096 + 64);
    expected.erase(expected.begin(), expected.begin() + 64);
    const auto result_of = [&](const char* name, const NDRange& range) {
        const Buffer<int> numbers{context, 4096};
        queue.launch(program.kernel(name), range, numbers);
        return queue.read(numbers);
    };
    CHECK((result_of("large", NDRange{4096}) == expected));
    CHECK((result_of("large", NDRange{64, 64}.local(16, 16)) == expected));
    CHECK((result_of("synchronized", NDRange{4096}) == expected));
}

TEST_CASE_METHOD(Faults, "an image on a buffer tells of its end") {
    const auto ended = std::make_shared<std::atomic<int>>(0);
    const clef::ImageFormat format{clef::ChannelOrder::rgba, clef::ChannelType::unsigned_int8};
    clef::Image{context, format, clef::image_1d_buffer(Buffer<int>{context, {1, 2}}, 2)}.on_destroy(
        [ended] { ++*ended; });
    CHECK(eventually([&] { return *ended == 1; }));
    {
        const Buffer<int> whole{context, {1, 2}};
        whole.on_destroy([ended] { ++*ended; });
        const clef::Image on_part{context, format, clef::image_1d_buffer(whole.sub_buffer(0, 1), 1)};
    }
    CHECK(eventually([&] { return *ended == 2; }));
}

TEST_CASE_METHOD(Faults, "a buffer has no VA-API surface", "[no-execution]") {
    const Buffer<int> buffer{context, 1, clef::uninitialized};
    CHECK_THAT(refusal([&] { return buffer.va_api_media_surface_intel(); }),
               contains("CL_MEM_VA_API_MEDIA_SURFACE_INTEL"));
    const clef_test::ExpectDriverErrors expected;
    CHECK_FALSE(clef::reflect::ask(buffer, "va_api_media_surface_intel"));
}

TEST_CASE_METHOD(Faults, "a kernel that calls an undefined function is refused by name") {
    const char* const source = "int missing(int); kernel void k(global int* p) { *p = missing(1); }";
    if (!driver_is(clef_test::oclgrind_21)) {
        clef_test::skip_unsupported("only Oclgrind builds it");
    }
    CHECK_THAT(refusal([&] { return Program::build(context, source).kernel("k"); }), contains("no source defines"));
}

TEST_CASE_METHOD(Faults, "shared memory of another context is refused") {
    if (device.try_get<clef::DeviceInfo::svm_capabilities>().value_or({}) == clef::DeviceSvmCapabilities{}) {
        clef_test::skip_unsupported("SVM");
    }
    clef::Kernel put = Program::build(context, "kernel void put(global int* p) { *p = 3; }").kernel("put");
    const clef::Svm<int> own{queue, 4};
    const clef::Svm<int> foreign{Queue{clef::Context{device}}, 4};
    const auto is_foreign = contains("another context");
    CHECK_THAT(refusal([&] { queue.launch(put, 1, foreign); }), is_foreign && contains("parameter 0"));
    queue.launch(put, 1, own);
    CHECK_THAT(refusal([&] { queue.launch(put, 1, foreign); }), is_foreign);
    CHECK_THAT(refusal([&] { put.set_arg(0, foreign); }), is_foreign);
    CHECK_THAT(refusal([&] { queue.launch(put, 1); }), contains("set that argument again"));
    CHECK_THAT(refusal([&] { queue.fill(foreign, 1); }), is_foreign);
    CHECK_THAT(refusal([&] { queue.copy(foreign, own); }), is_foreign);
    CHECK_THAT(refusal([&] { return queue.map(foreign); }), is_foreign);
    queue.finish();
    CHECK(Queue{context}.read(own) == Ints{3, 0, 0, 0});
}

TEST_CASE_METHOD(Faults, "a marker can't wait for an event of another context", "[no-execution]") {
    const UserEvent foreign{clef::Context{device}};
    foreign.complete();
    CHECK_THAT(refusal([&] { return queue.async(foreign).marker(); }), contains("another context"));
}

TEST_CASE_METHOD(Faults, "mistakes in setting up have a cause, and not only a code") {
    const Program unbuilt = Program::from_source(context, "kernel void k(int n) {}");
    CHECK_THAT(refusal([&] { return unbuilt.kernels(); }), contains("no built kernels"));
    CHECK_THAT(refusal([&] { return clef::Context{device.platform(), clef::DeviceType::custom}; }),
               contains("no device of CL_DEVICE_TYPE_CUSTOM"));
    CHECK_THAT(refusal([&] { return context.supported_image_formats(clef::MemObjectType::buffer); }),
               contains("no kind of image"));
    CHECK_THAT(refusal([&] { queue.async().marker().on_status(clef::CommandExecutionStatus::queued, [] {}); }),
               contains("submitted, running or complete"));
    CHECK_THAT(refusal([&] { return device.partition(clef::DevicePartitionProperty{}.equally(99999)); }),
               contains("compute units") || contains("can't be partitioned"));
    CHECK_THAT(refusal([&] { return Program::from_il(context, std::string(40, 'x')).build(); }), contains("): "));
    CHECK_THAT(refusal([&] { return clef::Pipe<int>{context, 0}; }), contains("): "));
    CHECK_THAT(refusal([&] { queue.make_device_default(); }), contains("): "));
}

} // namespace driver_faults_test
