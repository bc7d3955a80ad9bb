// Where and when commands run: sub-devices, contexts, the kinds of queue, and events that the host ends or observes.
#include "real/feature_fixture.hpp"

#include <clef/api.hpp>

#include <atomic>
#include <cstdio>
#include <memory>
#include <stdexcept>

#include <unistd.h>

namespace scheduling_test {

using clef::Buffer;
using clef::CommandType;
using clef::Context;
using clef::Queue;
using clef::UserEvent;
using clef_test::contains;
using clef_test::eventually;
using clef_test::FeatureFixture;
using clef_test::is_pending;
using clef_test::needs;
using clef_test::refusal;
using Ints = std::vector<int>;
using QueueFlags = clef::CommandQueueProperties;
using Status = clef::CommandExecutionStatus;

/// The start of what `action` writes to standard error.
template <class Action>
std::string standard_error_of(Action action) {
    std::FILE* const file = std::tmpfile();
    REQUIRE(file != nullptr);
    const int saved = dup(STDERR_FILENO);
    REQUIRE(saved >= 0);
    dup2(fileno(file), STDERR_FILENO);
    CHECK_NOTHROW(action());
    dup2(saved, STDERR_FILENO);
    close(saved);
    std::string text(1024, ' ');
    text.resize(std::fseek(file, 0, SEEK_SET) == 0 ? std::fread(text.data(), 1, text.size(), file) : 0);
    std::fclose(file);
    return text;
}

TEST_CASE_METHOD(FeatureFixture, "versions and extensions agree with the driver's text") {
    const auto spell = [](clef::Version version) { return clef::to_string(version).substr(0, 3); };
    CHECK(device.version().starts_with("OpenCL " + spell(device.api_version())));
    CHECK(device.platform().version().starts_with("OpenCL " + spell(device.platform().api_version())));
    CHECK(device.opencl_c_version().starts_with("OpenCL C " + spell(device.language_version())));
    CHECK(device.has_extension("cl_khr_byte_addressable_store"));
    CHECK_FALSE(device.has_extension("cl_khr_byte"));
}

TEST_CASE_METHOD(FeatureFixture, "a sub-device runs commands, and counts its references") {
    const auto halve = [&] { return device.partition(clef::DevicePartitionProperty{}.equally(1)); };
    needs(device.partition_max_sub_devices() > 1, "sub-devices", halve);
    CHECK(halve().size() > 1);

    const auto parts = device.partition(clef::DevicePartitionProperty{}.by_counts({1U}));
    REQUIRE(parts.size() == 1);
    const clef::Device& part = parts.front();
    CHECK(part.max_compute_units() == 1);
    CHECK(part.parent_device() == device);
    const cl_uint references = part.reference_count();
    CHECK(clef::Device{part}.reference_count() == references + 1);
    CHECK(part.reference_count() == references);

    const Context own{part};
    const Queue on_part{own, part};
    const Buffer<int> buffer{own, 2};
    on_part.fill(buffer, 7);
    CHECK(on_part.device() == part);
    CHECK(on_part.read(buffer) == Ints{7, 7});
}

TEST_CASE_METHOD(FeatureFixture, "a queue keeps its sub-device, until its context has gone") {
    if (device.partition_max_sub_devices() < 2) {
        clef_test::skip_unsupported("sub-devices");
    }
    auto parts = device.partition(clef::DevicePartitionProperty{}.by_counts({1U}));
    const cl_uint alone = parts.front().reference_count();
    {
        const Context own{parts.front()};
        const Queue on_part{own, parts.front()};
        parts.clear();
        const Buffer<int> buffer{own, 2};
        on_part.fill(buffer, 7);
        CHECK(on_part.read(buffer) == Ints{7, 7});
        parts.push_back(on_part.device());
        CHECK(parts.front().max_compute_units() == 1);
    }
    CHECK(eventually([&] { return parts.front().reference_count() == alone; }));
}

TEST_CASE_METHOD(FeatureFixture, "the host's and the device's clocks advance") {
    const auto platform = device.platform();
    needs(is_at_least(2, 1) && platform.host_timer_resolution() > 0, "timers", [&] { return device.host_timer(); });
    const auto before = device.device_and_host_timer();
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
    const cl_ulong between = device.host_timer();
    const auto after = device.device_and_host_timer();
    CHECK(before.host < between);
    CHECK(between <= after.host);
    CHECK(before.device < after.device);
}

TEST_CASE_METHOD(FeatureFixture, "a context by type has the platform's devices of that type") {
    const auto platform = device.platform();
    CHECK(Context{platform, clef::DeviceType::all}.devices() == platform.devices());
    CHECK(Context{platform, clef::DeviceType::all, clef::ContextProperties{}.platform(platform)}.devices() ==
          platform.devices());
    if (platform.devices(clef::DeviceType::accelerator).empty()) {
        CHECK_THAT(refusal([&] { return Context{platform, clef::DeviceType::accelerator}; }),
                   contains("CL_DEVICE_NOT_FOUND"));
    }
}

TEST_CASE_METHOD(FeatureFixture, "a context's error closure lives as long as the context") {
    const auto reports = std::make_shared<std::atomic<int>>();
    {
        const bool by_type = GENERATE(false, true);
        const auto count = [&] { return [reports](std::string_view text) { *reports += text.empty() ? 0 : 1; }; };
        const Context own =
            by_type ? Context{device.platform(), clef::DeviceType::all, {}, count()} : Context{device, {}, count()};
        const std::string printed = standard_error_of(
            [&] { refusal([&] { return clef::api::create_buffer(own.raw(), {}, 0, nullptr).value(); }); });
        // No query says which errors a driver reports. Oclgrind reports this one, without the closure's address.
        if (driver_is(clef_test::oclgrind_21)) {
            CHECK_THAT(printed, contains("CL_INVALID_BUFFER_SIZE"));
        }
        CHECK(reports.use_count() == 2);
    }
    CHECK(eventually([&] { return reports.use_count() == (is_at_least(3, 0) ? 1 : 2); }));
}

TEST_CASE_METHOD(FeatureFixture, "a context's destructor callback runs once") {
    const auto calls = std::make_shared<std::atomic<int>>();
    {
        const Context own{device};
        const auto watch = [&] { own.on_destroy([calls] { ++*calls; }); };
        needs(is_at_least(3, 0), "OpenCL 3.0", watch);
        watch();
        CHECK(calls->load() == 0);
    }
    CHECK(eventually([&] { return calls.use_count() == 1; }));
    CHECK(calls->load() == 1);
}

TEST_CASE_METHOD(FeatureFixture, "an event's closure runs once, whether it is set early or late") {
    const auto calls = std::make_shared<std::atomic<int>>();
    const Buffer<int> buffer{context, 1};
    const UserEvent gate{context};
    const clef::Event filled = queue.async(gate).fill(buffer, 1);
    filled.on_complete([calls](Status status) { *calls += status == Status::complete ? 1 : 100; });
    CHECK(calls->load() == 0);
    gate.complete();
    clef::Event::wait_all({filled, filled});
    filled.on_complete([calls, move_only = std::make_unique<int>(1)] { *calls += *move_only; });
    CHECK(eventually([&] { return calls.use_count() == 1; }));
    CHECK(calls->load() == 2);
}

TEST_CASE_METHOD(FeatureFixture, "an exception in a callback is printed, and stays out of the driver") {
    const auto alive = std::make_shared<int>();
    const std::string printed = standard_error_of([&] {
        const UserEvent gate{context};
        const clef::Event marker = queue.async(gate).marker();
        marker.on_complete([alive] { throw std::runtime_error{"on purpose"}; });
        gate.complete();
        marker.wait();
        eventually([&] { return alive.use_count() == 1; });
    });
    CHECK_THAT(printed, contains("a callback threw an exception: on purpose"));
}

TEST_CASE_METHOD(FeatureFixture, "a user event that fails takes its waiters with it") {
    const Buffer<int> buffer{context, {0}};
    const Queue doomed{context};
    const UserEvent gate{context};
    CHECK(gate.command_type() == CommandType::user);
    CHECK_THAT(refusal([&] { gate.fail(clef::ErrorCode::success); }), contains("not an error"));
    const clef::Event held = doomed.async(gate).fill(buffer, 1);
    gate.fail(clef::ErrorCode::out_of_resources);
    const std::string message = refusal([&] { held.wait(); });
    CHECK_THAT(message, contains("CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"));
    CHECK_THAT(message, contains("CL_COMMAND_FILL_BUFFER ended with"));
    if (skips_on(clef_test::nvidia_580, "waiting for a failed user event")) {
        CHECK(gate.command_execution_status() < Status::complete);
        CHECK_THAT(refusal([&] { gate.complete(); }), contains("clSetUserEventStatus"));
        return;
    }
    CHECK_THAT(refusal([&] { gate.wait(); }), contains("CL_OUT_OF_RESOURCES"));
    CHECK_THAT(refusal([&] { gate.complete(); }), contains("CL_INVALID_OPERATION"));
}

TEST_CASE_METHOD(FeatureFixture, "markers and barriers order a queue, even one that is out of order") {
    const QueueFlags order = skips_on(clef_test::oclgrind_21, "an out-of-order queue")
                                 ? QueueFlags{}
                                 : device.queue_properties() & QueueFlags::out_of_order_exec_mode_enable;
    const Queue own{context, device, clef::QueueProperties{}.properties(order)};
    CHECK(own.properties() == order);
    const Buffer<int> first{context, {0}};
    const Buffer<int> second{context, {0}};
    const UserEvent gate{context};

    static_cast<void>(own.async(gate).fill(first, 7));
    const clef::Event marker = own.async().marker();
    own.barrier();
    const clef::Event copied = own.async().copy(first, second);
    CHECK(is_pending(marker));
    CHECK(is_pending(copied));
    gate.complete();
    clef::Event::wait_all({marker, copied});
    CHECK(own.read(second) == Ints{7});

    gated(CommandType::marker, [](const auto& on) { return on.marker(); });
    gated(CommandType::barrier, [](const auto& on) { return on.barrier(); });
}

TEST_CASE_METHOD(FeatureFixture, "a kernel enqueues another on a device queue") {
    const auto create = [&] {
        return Queue{context,
                     QueueFlags::out_of_order_exec_mode_enable | QueueFlags::on_device | QueueFlags::on_device_default};
    };
    needs(is_at_least(2, 0) && device.max_on_device_queues() > 0, "device queues", create);
    const Queue on_device = create();
    on_device.make_device_default();
    CHECK(queue.device_default() == on_device);

    const auto program = clef::Program::build(context, R"(
        kernel void parent(queue_t queue, global int* out) {
            enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(2), ^{ out[get_global_id(0)] = 7; });
        })",
                                              is_at_least(3, 0) ? "-cl-std=CL3.0" : "-cl-std=CL2.0");
    const Buffer<int> out{context, {0, 0}};
    queue.launch(program.kernel("parent"), 1, on_device, out);
    CHECK(queue.read(out) == Ints{7, 7});
}

TEST_CASE_METHOD(FeatureFixture, "a host queue can't be the device's default") {
    CHECK_THAT(refusal([&] { queue.make_device_default(); }), contains("clSetDefaultDeviceCommandQueue"));
}

TEST_CASE_METHOD(FeatureFixture, "a native kernel gets its buffers' elements, and its closure is destroyed") {
    needs(clef::has(device.execution_capabilities(), clef::DeviceExecCapabilities::native_kernel), "native kernels",
          [&] { queue.launch_native([] {}); });
    const auto calls = std::make_shared<std::atomic<int>>();
    const Buffer<float> in{context, {2.0F}};
    const Buffer<int> out{context, {0, 0}};
    queue.launch_native([calls] { ++*calls; });
    gated(CommandType::native_kernel, [&](const auto& on) {
        return on.launch_native([calls](const float* from, int* to) { to[1] = static_cast<int>(*from) + ++*calls; }, in,
                                out);
    });
    CHECK(queue.read(out) == Ints{0, 4});
    CHECK(eventually([&] { return calls.use_count() == 1; }));
}

} // namespace scheduling_test
