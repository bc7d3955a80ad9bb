// Objects that are default-constructed or moved from.
#include "support/device_fixture.hpp"
#include "support/error_of.hpp"
#include "support/expect_driver_errors.hpp"

#include <clef/ext/icd.hpp>

#include <functional>
#include <map>

namespace empty_objects_test {

using clef_test::DeviceFixture;

template <class... Objects>
bool all_start_empty() {
    static_assert((!std::is_convertible_v<Objects, bool> && ...));
    return (!Objects{} && ...);
}

TEST_CASE("a default-constructed object tests false", "[no-device]") {
    CHECK(all_start_empty<clef::Platform, clef::Device, clef::Context, clef::Queue, clef::Program, clef::Kernel,
                          clef::Event, clef::UserEvent, clef::Memory, clef::Buffer<int>, clef::Image, clef::Sampler,
                          clef::Pipe<int>>());
}

TEST_CASE_METHOD(DeviceFixture, "objects can be members that are made late") {
    struct Solver {
        clef::Queue queue;
        std::map<std::string, clef::Kernel> kernels;
        std::vector<clef::Buffer<int>> buffers;
    } solver;
    solver.queue = queue;
    solver.kernels["set"] = clef::Program::build(context, "kernel void set(global int* x) { *x = 7; }").kernel("set");
    solver.buffers.resize(2);
    solver.buffers[1] = {context, 1};
    solver.queue.launch(solver.kernels["set"], 1, solver.buffers[1]);
    CHECK(queue.read(solver.buffers[1]) == std::vector{7});
    CHECK((solver.queue && solver.kernels["set"] && solver.buffers[1]));
    CHECK((!solver.kernels["other"] && !solver.buffers[0]));

    const clef::Queue taken = std::move(solver.queue);
    CHECK(!solver.queue); // NOLINT(bugprone-use-after-move)
}

TEST_CASE_METHOD(DeviceFixture, "any use of an empty object throws an error that says so") {
    const clef::Platform no_platform;
    const clef::Device no_device;
    const clef::Context no_context;
    const clef::Queue no_queue;
    const clef::Program no_program;
    const clef::Kernel no_kernel;
    const clef::Event no_event;
    const clef::Image no_image;
    const clef::Buffer<int> no_buffer;
    const clef::Buffer<int> buffer{context, 4};
    const char* const source = "kernel void k(global int* x) {}";
    const clef::Program program = clef::Program::build(context, source);
    const clef::Program unbuilt = clef::Program::from_source(context, source);
    const std::string binaries[] = {"any bytes"};
    const clef::Kernel kernel = program.kernel("k");
    const clef::ImageFormat format{clef::ChannelOrder::rgba, clef::ChannelType::float_};
    std::vector<float> pixels(4);

    // Names each use after its own text.
#define USE(...) {#__VA_ARGS__, [&] { static_cast<void>(__VA_ARGS__); }}
    const std::map<std::string, std::function<void()>> uses{
        USE(no_platform.name()),
        USE(no_platform.devices()),
        USE(no_platform.has_extension("cl_khr_icd")),
        USE(clef::driver_platforms(no_platform)),
        USE(clef::Context{no_platform, clef::DeviceType::all}),
        USE(no_device.name()),
        USE(no_device.has_feature("fp64")),
        USE(no_device.partition(clef::DevicePartitionProperty{}.equally(1))),
        USE(clef::Context{no_device}),
        USE(clef::Context{{device, no_device}}),
        USE(clef::Queue{context, no_device}),
        USE(program.build_info(no_device).log()),
        USE(kernel.work_group_info(no_device).work_group_size()),
        USE(kernel.sub_group_info(no_device).max_num_sub_groups()),
        USE(unbuilt.build("", no_device)),
        USE(unbuilt.compile("", {}, no_device)),
        USE(clef::Program::link(context, program, "", no_device)),
        USE(clef::Program::from_binaries(context, no_device, binaries)),
        USE(clef::Program::from_built_in_kernels(context, no_device, "k")),
        USE(no_context.devices()),
        USE(no_context.on_destroy([] {})),
        USE(no_context.supported_image_formats(clef::MemObjectType::image2d)),
        USE(clef::Queue{no_context}),
        USE(clef::Queue{no_context, device}),
        USE(clef::Buffer<int>{no_context, 4}),
        USE(clef::Buffer<float>{no_context, pixels}),
        USE(clef::Buffer<float>::wrap(no_context, pixels)),
        USE(clef::Image{no_context, format, clef::image_2d(1, 1)}),
        USE(clef::Image{no_context, format, clef::image_2d(1, 1), pixels}),
        USE(clef::Sampler{no_context, false, clef::AddressingMode::none, clef::FilterMode::nearest}),
        USE(clef::Pipe<int>{no_context, 4}),
        USE(clef::UserEvent{no_context}),
        USE(clef::Program::build(no_context, source)),
        USE(clef::Program::link(no_context, program, "-cl-fast-relaxed-math")),
        USE(no_queue.finish()),
        USE(no_queue.fill(buffer, 1)),
        USE(no_queue.fill(buffer.slice(0, 0), 1)),
        USE(no_queue.write_one(buffer, 1)),
        USE(no_queue.read(buffer)),
        USE(no_queue.async().marker()),
        USE(no_queue.launch(kernel, 1, buffer)),
        USE(no_queue.launch(kernel, 0, buffer)),
        USE(no_queue.launch_native([] {})),
        USE(no_queue.suggest_local_size(kernel, 1)),
        USE(no_queue.map(buffer)),
        USE(no_queue.map(buffer.slice(0, 0))),
        USE(clef::Svm<int>{no_queue, 1}),
        USE(no_program.kernel("k")),
        USE(no_program.kernels()),
        USE(no_program.build()),
        USE(no_program.compile()),
        USE(no_program.build_info(device).log()),
        USE(clef::Program::link(context, {program, no_program})),
        USE(no_kernel.function_name()),
        USE(no_kernel.clone()),
        USE(no_kernel.arg_info(0).name()),
        USE(clef::Kernel{}.set_arg(0, 1)),
        USE(queue.launch(no_kernel, 1, buffer)),
        USE(queue.launch(clef::TypedKernel<int>{}, 1, 1)),
        USE(queue.suggest_local_size(no_kernel, 1)),
        USE(no_event.wait()),
        USE(no_event.duration_ns()),
        USE(no_event.on_complete([] {})),
        USE(clef::UserEvent{}.complete()),
        USE(queue.async(no_event).fill(buffer, 1)),
        USE(queue.async(no_event).launch(kernel, 0, buffer)),
        USE(queue.async(std::vector{no_event}).marker()),
        USE(clef::Event::wait_all({queue.async().marker(), no_event})),
        USE(no_buffer.size()),
        USE(no_buffer.sub_buffer(0, 0)),
        USE(no_buffer.on_destroy([] {})),
        USE(queue.read(no_buffer)),
        USE(queue.copy(buffer, no_buffer)),
        USE(queue.launch(kernel, 1, no_buffer)),
        USE(queue.launch_native([](int*) {}, no_buffer)),
        USE(clef::Image{context, format, clef::image_1d_buffer(no_buffer, 1)}),
        USE(clef::Image{context, format, clef::image_2d(no_buffer, 1, 1)}),
        USE(no_image.width()),
        USE(queue.read(no_image, pixels)),
        USE(queue.migrate({no_image})),
        USE(clef::Sampler{}.normalized_coords()),
        USE(clef::Pipe<int>{}.packet_size()),
    };
#undef USE
    const clef_test::ExpectDriverErrors expected;
    for (const auto& [text, use] : uses) {
        CAPTURE(text);
        CHECK_THROWS_WITH(use(), clef_test::contains("is empty: it was default-constructed or moved from"));
    }
}

TEST_CASE_METHOD(DeviceFixture, "a buffer with properties may have no elements") {
    if (!device.has_extension("cl_ext_buffer_device_address")) {
        clef_test::skip_unsupported("cl_ext_buffer_device_address");
    }
    const auto properties = clef::MemProperties{}.device_private_address_ext(true);
    CHECK(clef::Buffer<int>{context, 0, clef::MemFlags::read_write, properties}.size() == 0);
    CHECK(clef::Buffer<int>{context, std::vector<int>{}, clef::MemFlags::read_write, properties}.size() == 0);
}

TEST_CASE_METHOD(DeviceFixture, "a host function gets null for a buffer of no elements") {
    if (!has(device.execution_capabilities(), clef::DeviceExecCapabilities::native_kernel)) {
        clef_test::skip_unsupported("native kernels");
    }
    const clef::Buffer<int> none{context, 0};
    const clef::Buffer<int> answer{context, {7}};
    queue.launch_native([](const int* empty, int* is_null) { *is_null = empty == nullptr ? 1 : 0; }, none, answer);
    CHECK(queue.read_one(answer) == 1);
}

} // namespace empty_objects_test
