// Builds, callbacks and calls that fail.
#include "support/fake.hpp"

#include <algorithm>
#include <memory>
#include <thread>

namespace failures_test {

using clef::BuildError;
using clef::ErrorCode;
using clef::Program;
using clef_test::contains;
using clef_test::error_of;
using clef_test::FakeDriver;
using clef_test::FakeQueue;
using fake::Platform;

constexpr const char* source = "kernel void a(int n, global int* x, local int* l) {} kernel void b() {}";

TEST_CASE_METHOD(FakeQueue, "two devices have binaries of different sizes, or one has none") {
    const std::vector devices = platform_of(which).devices();
    const clef::Context both{devices};
    const Program program = Program::build(both, "code");
    const auto as_text = [](const auto& binary) {
        return std::string(reinterpret_cast<const char*>(binary.data()), binary.size());
    };
    auto binaries = program.binaries();
    CHECK(program.devices() == devices);
    CHECK(as_text(binaries.at(0)) == "binary!\ncode");
    CHECK(as_text(binaries.at(1)) == "binary!!\ncode");
    CHECK(Program::from_binaries(both, devices, binaries).devices() == devices);

    binaries[1] = binaries[0];
    CHECK_THAT(Program::try_from_binaries(both, devices, binaries).error().what(), contains("CPU is refused"));

    driver.answer(program.raw(), CL_PROGRAM_BINARY_SIZES, fake::bytes_of(std::size_t{0}, std::size_t{13}));
    binaries = program.binaries();
    CHECK(binaries.at(0).empty());
    CHECK(as_text(binaries.at(1)) == "binary!!\ncode");
    CHECK_THAT(Program::try_from_binaries(both, devices, binaries).error().what(), contains("GPU is empty"));
}

TEST_CASE_METHOD(FakeQueue, "a link fails and returns null, or returns a program with a log") {
    const Program object = Program::from_source(context, "#unresolved helper").compile();
    const bool returns_null = GENERATE(false, true);
    if (returns_null) {
        driver.fail_call(1, CL_LINK_PROGRAM_FAILURE, "clLinkProgram");
    }
    const auto error = error_of<BuildError>([&] { return Program::link(context, {object}); });
    CHECK(error.code() == ErrorCode::link_program_failure);
    CHECK_THAT(error.what(), contains(returns_null ? "clLinkProgram" : "#unresolved helper"));
    CHECK(error.logs().size() == (returns_null ? 0 : 1));
}

TEST_CASE_METHOD(FakeQueue, "the log query fails after a failed build") {
    const clef::Context both{platform_of(which).devices()};
    const auto build = [&] { return Program::build(both, "#error seen"); };
    driver.handle(which, "clGetProgramBuildInfo", [&](const fake::Call& call) {
        const bool fails = call.get<cl_device_id>("device") == device.raw();
        return fails ? fake::to_word(CL_OUT_OF_HOST_MEMORY) : driver.proceed();
    });
    const auto logs = error_of<BuildError>(build).logs();
    CHECK(logs.at(0).text.empty());
    CHECK(logs.at(1).text == "#error seen");

    for (const int query : {CL_PROGRAM_BUILD_LOG, CL_DEVICE_NAME, CL_PROGRAM_DEVICES}) {
        driver.refuse(nullptr, static_cast<cl_uint>(query), CL_OUT_OF_HOST_MEMORY);
        const auto error = error_of<BuildError>(build);
        CHECK(error.code() == ErrorCode::build_program_failure);
        CHECK_THAT(error.what(), contains("clBuildProgram"));
    }
}

struct Callbacks : FakeQueue {
    /// Each live copy of a closure holds one reference, and counts its calls here.
    std::shared_ptr<int> calls = std::make_shared<int>(0);

    /// The driver ends the process if the exception reaches it.
    auto throwing_closure() const {
        return [own = calls](auto...) {
            ++*own;
            throw std::runtime_error("on purpose");
        };
    }
    void check_destroyed_after(int expected_calls) const {
        CHECK(*calls == expected_calls);
        CHECK(calls.use_count() == 1);
    }
};

TEST_CASE_METHOD(Callbacks, "a callback runs inline") {
    queue.async().marker().on_complete(throwing_closure());
    check_destroyed_after(1);
    clef::Buffer<int>{context, 1}.on_destroy(throwing_closure());
    clef::Context{device}.on_destroy(throwing_closure());
    Program::build(context, "").on_destroy(throwing_closure());
    queue.launch_native(throwing_closure());
    driver.report_error(clef::Context{device, {}, throwing_closure()}.raw(), nullptr);
    check_destroyed_after(6);
}

TEST_CASE_METHOD(Callbacks, "a callback runs on another thread", "[threads]") {
    constexpr int rounds = 50;
    for (int i = 0; i < rounds; ++i) {
        const clef::UserEvent gate{context};
        std::thread other{[&] { gate.complete(); }};
        gate.on_complete([own = calls] { ++*own; });
        other.join();
    }
    const clef::UserEvent gate{context};
    std::thread::id ran_on;
    gate.on_complete([&, own = calls] { ran_on = std::this_thread::get_id(); });
    std::thread{[&] { gate.complete(); }}.join();
    CHECK((ran_on != std::thread::id{} && ran_on != std::this_thread::get_id()));
    check_destroyed_after(rounds);
}

TEST_CASE_METHOD(Callbacks, "a callback runs with a negative status") {
    const clef::UserEvent gate{context};
    gate.on_complete([own = calls](clef::CommandExecutionStatus status) { *own = static_cast<int>(status); });
    queue.async(gate).launch_native(throwing_closure());
    CHECK(calls.use_count() == 3);
    gate.fail(ErrorCode::out_of_resources);
    check_destroyed_after(CL_OUT_OF_RESOURCES);
}

TEST_CASE_METHOD(Callbacks, "a callback can't be registered") {
    const auto check_refused = [&](const char* function, const std::function<void()>& action) {
        driver.fail_call(1, CL_OUT_OF_HOST_MEMORY, function);
        CHECK_THAT(error_of(action).what(), contains(function));
        check_destroyed_after(0);
    };
    check_refused("clSetEventCallback", [&] { queue.async().marker().on_complete(throwing_closure()); });
    check_refused("clSetMemObjectDestructorCallback",
                  [&] { clef::Buffer<int>{context, 1}.on_destroy(throwing_closure()); });
    check_refused("clSetProgramReleaseCallback", [&] { Program::build(context, "").on_destroy(throwing_closure()); });
    check_refused("clSetContextDestructorCallback", [&] { context.on_destroy(throwing_closure()); });
    check_refused("clSetContextDestructorCallback", [&] { clef::Context{device, {}, throwing_closure()}; });
    check_refused("clEnqueueNativeKernel", [&] { queue.launch_native(throwing_closure()); });
}

/// Each scenario uses one part of the library, and calls end() while its objects are still alive.
struct NthCall : FakeDriver {
    clef::Device device = device_of(Platform::v3_0);
    std::shared_ptr<int> token = std::make_shared<int>(0);
    /// Commands touch this, and must have ended before it goes.
    std::vector<int> host = std::vector<int>(4);
    bool failed_before_end = false;

    void end() { failed_before_end = !driver.failed_call().empty(); }
    auto closure() const {
        return [own = token](auto...) {};
    }

    void contexts() {
        const std::vector devices = device.platform().devices();
        const clef::Context reporting{devices, {}, closure()};
        const clef::Context by_type{device.platform(), clef::DeviceType::all, {}, closure()};
        by_type.on_destroy(closure());
        const clef::Queue queue{reporting, clef::CommandQueueProperties::profiling_enable};
        const clef::Queue urgent{reporting, device, clef::QueueProperties{}.priority_khr(clef::QueuePriorityKhr::high)};
        const std::vector copies{queue, urgent};
        queue.flush();
        (void)device.has_extension("cl_khr_icd");
        (void)device.host_timer();
        end();
    }

    void sub_devices() {
        const std::vector parts = device.partition(clef::DevicePartitionProperty{}.equally(2));
        const clef::Context context{parts};
        const std::vector again = context.devices();
        const clef::Device asked = clef::Queue{context, again.at(1)}.device();
        end();
    }

    void programs() {
        const clef::Context context{device};
        const Program object = Program::from_source(context, source).compile("", {{"h.h", "int f();"}});
        const Program linked = Program::link(context, {object});
        const Program stored = Program::from_binaries(context, device, linked.binaries()).build();
        const Program built_in = Program::from_built_in_kernels(context, device, "k");
        const std::vector kernels = stored.kernels();
        (void)stored.build_info(device).log();
        end();
    }

    void kernels() {
        const clef::Context context{device};
        const clef::Queue queue{context};
        const clef::Buffer<int> buffer{context, 4};
        const Program program = Program::build(context, source);
        const auto typed = program.kernel<int, clef::Buffer<int>, clef::Local<int>>("a");
        queue.launch(typed, 4, 1, buffer, clef::Local<int>{4});
        clef::Kernel clone = typed.untyped().clone();
        clone.set_arg(0, 2);
        queue.async().launch(clone, 4, 3, buffer, clef::Local<int>{4}).wait();
        (void)clone.arg_info(0).name();
        (void)clone.work_group_info(device).work_group_size();
        end();
    }

    void buffers() {
        const clef::Context context{device};
        const clef::Queue queue{context};
        const clef::Buffer<int> buffer{context, std::vector<int>(64)};
        const clef::Buffer<int> part = buffer.sub_buffer(32, 2).sub_buffer(0, 1);
        part.on_destroy(closure());
        queue.fill(buffer, 1);
        queue.copy(buffer.slice(0, 1), part);
        queue.migrate({buffer});
        const clef::Transfer up = queue.async().write(buffer, host);
        const clef::Transfer down = queue.async(up).read(buffer, host);
        end();
    }

    void mappings() {
        const clef::Context context{device};
        const clef::Queue queue{context};
        const clef::Buffer<int> buffer{context, 4};
        queue.map(buffer).unmap();
        queue.unmap(queue.map(buffer));
        auto awaited = queue.async().map(buffer);
        const clef::Mapping<int> ready = awaited.get();
        const auto pending = queue.async().map(buffer);
        end();
    }

    void images() {
        const clef::Context context{device};
        const clef::Queue queue{context};
        const clef::ImageFormat format{clef::ChannelOrder::rgba, clef::ChannelType::unorm_int8};
        const clef::Image image{context, format, clef::image_2d(2, 2), host};
        const clef::Image other{context, format, clef::image_2d(2, 2)};
        const clef::Sampler sampler{context, false, clef::AddressingMode::none, clef::FilterMode::nearest};
        (void)context.supported_image_formats(clef::MemObjectType::image2d);
        queue.fill(image, cl_float4{});
        queue.copy(image, other);
        queue.read(other, host);
        const auto mapping = queue.map<int>(image);
        end();
    }

    void events() {
        const clef::Context context{device};
        const clef::Queue queue{context};
        const clef::Buffer<int> buffer{context, 4};
        const clef::UserEvent gate{context};
        gate.complete();
        const clef::Event marker = queue.async(gate, queue.async().barrier()).marker();
        marker.on_complete(closure());
        clef::Event::wait_all({marker, queue.async(marker).launch_native(closure(), buffer)});
        (void)marker.profiling().start();
        queue.finish();
        end();
    }

    void newer_objects() {
        const clef::Context context{device};
        const clef::Queue queue{context};
        const clef::Pipe<int> pipe{context, 4};
        const Program from_il = Program::from_il(context, std::string_view{source}).build();
        from_il.on_destroy(closure());
        const clef::Svm<int> shared{queue, 4};
        queue.fill(shared, 1);
        queue.read(shared, host);
        queue.free(clef::Svm<int>{queue, 4});
        const auto mapping = queue.map(shared);
        end();
    }

    /// Gives whether the scenario got as far as an Nth call.
    bool run_failing(void (NthCall::*scenario)(), std::size_t n, bool deferred) {
        driver.reset();
        driver.defer_commands(deferred);
        driver.fail_call(n, CL_OUT_OF_RESOURCES);
        std::optional<clef::Error> error;
        try {
            (this->*scenario)();
        } catch (const clef::Error& thrown) {
            error = thrown;
        }
        driver.fail_call(0, CL_SUCCESS);
        const std::vector<int> seen{-1, -2, -3, -4};
        host = seen;
        driver.run_commands();

        const std::vector calls = driver.calls();
        const auto failed = std::find_if(calls.begin(), calls.end(), [](const auto& call) { return call.was_failed; });
        const std::string name = failed == calls.end() ? "none" : std::string{failed->name};
        const std::string message = error ? error->what() : "";
        CAPTURE(n, deferred, name, message);
        std::vector leaks = driver.leaks();
        if (!error && name == "clEnqueueUnmapMemObject") {
            // Only a destructor's own unmap was refused, and it has no other way.
            std::erase(leaks, "mapping");
        }
        const std::vector misuses = driver.misuses();
        CAPTURE(leaks, misuses);
        CHECK(leaks.empty());
        CHECK(misuses.empty());
        CHECK(token.use_count() == 1);
        CHECK(host == seen);
        if (error) {
            // A query whose answer can't be retained is reported under its own name.
            CHECK_THAT(message, contains(name) || contains("could not be retained"));
            // clSVMAlloc has no way to give a code.
            CHECK((error->code() == ErrorCode::out_of_resources || name == "clSVMAlloc"));
        } else if (failed_before_end) {
            // Copying or destroying a device has another way to learn whether it counts references.
            const bool is_parent = name == "clGetDeviceInfo" && failed->get("param_name") == CL_DEVICE_PARENT_DEVICE;
            // The check of typedefs reads a program's source, and must never fail its build.
            const bool is_source = name == "clGetProgramInfo" && failed->get("param_name") == CL_PROGRAM_SOURCE;
            // Clef looks at an event to see whether to flush, or to forget a user event, which fails no call.
            const bool is_progress = name == "clFlush" || name == "clGetEventInfo";
            CHECK((is_parent || is_source || is_progress));
        }
        return failed != calls.end();
    }

    void fail_each_call(const char* name, void (NthCall::*scenario)()) {
        CAPTURE(name);
        for (const bool deferred : {false, true}) {
            std::size_t n = 1;
            while (run_failing(scenario, n, deferred)) {
                ++n;
            }
            CHECK(n > 10);
        }
        driver.reset();
    }
};

TEST_CASE_METHOD(NthCall, "the Nth call fails, for every N") {
    const Platform which = GENERATE(Platform::v3_0, Platform::v1_2);
    device = device_of(which);
    fail_each_call("sub-devices", &NthCall::sub_devices);
    fail_each_call("programs", &NthCall::programs);
    fail_each_call("kernels", &NthCall::kernels);
    fail_each_call("buffers", &NthCall::buffers);
    fail_each_call("mappings", &NthCall::mappings);
    fail_each_call("images", &NthCall::images);
    fail_each_call("events", &NthCall::events);
    if (which == Platform::v3_0) {
        fail_each_call("contexts", &NthCall::contexts);
        fail_each_call("pipes, IL and SVM", &NthCall::newer_objects);
    }
}

} // namespace failures_test
