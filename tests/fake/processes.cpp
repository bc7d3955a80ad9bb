// Faults of the whole process: the loader, old platforms, threads, shared libraries and exit.
#include "fake/parts/plugin.hpp"
#include "support/fake.hpp"

#include <clef/api/khr_terminate_context.hpp>

#include <algorithm>
#include <atomic>
#include <thread>

#ifndef CLEF_FIRST_PLUGIN
#define CLEF_FIRST_PLUGIN ""
#define CLEF_SECOND_PLUGIN ""
#endif

namespace processes_test {

using clef::ErrorCode;
using clef_test::contains;
using clef_test::error_of;
using clef_test::FakeDriver;
using clef_test::FakeQueue;
using clef_test::passes_in_new_process;
using fake::Platform;

constexpr const char* source = "kernel void k(int value) {}";
constexpr clef::ImageFormat rgba{clef::ChannelOrder::rgba, clef::ChannelType::unorm_int8};

/// A program that needs no more than OpenCL 1.1. Gives whether its result is right.
bool run_everyday_program(const clef::Device& device) {
    const clef::Context context{device};
    const clef::Queue queue{context, device};
    const clef::Sampler sampler{context, false, clef::AddressingMode::none, clef::FilterMode::nearest};
    const clef::Image image{context, rgba, clef::image_2d(2, 2)};
    const clef::Buffer<int> buffer{context, std::vector{1, 2}};
    const clef::Kernel kernel = clef::Program::build(context, source).kernel("k");
    queue.async().launch(kernel.clone(), 4, 7).wait();
    return queue.read(buffer) == std::vector{1, 2};
}

void check_needs(const std::string& version, const std::function<void()>& action) {
    const clef::Error error = error_of(action);
    CHECK(error.code() == ErrorCode::invalid_operation);
    CHECK_THAT(error.what(), contains("needs OpenCL " + version));
}

void run_on_threads(std::size_t count, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> ready = 0;
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        threads.emplace_back([&, i] {
            for (++ready; ready < count;) {
                std::this_thread::yield();
            }
            work(i);
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
}

TEST_CASE("the loader has no driver") { CHECK(passes_in_new_process("child: no driver")); }

TEST_CASE("child: no driver", "[.]") {
    for (const char* function : {"clIcdGetPlatformIDsKHR", "clGetPlatformIDs"}) {
        clef_test::fake_driver().handle(Platform::v3_0, function,
                                        [](const fake::Call&) { return fake::to_word(-1001); });
    }
    CHECK(clef::platforms().empty());
    CHECK_THAT(error_of([] { (void)clef::default_device(); }).what(), contains("found no driver"));
}

TEST_CASE_METHOD(FakeDriver, "a 1.1 platform has null entries for the 1.2 functions") {
    const clef::Device device = platform_of(Platform::v1_1).devices().at(0);
    const clef::Context context{device};
    std::vector<clef::Device> copies = context.devices();
    copies.push_back(clef::Device::retain(device.raw()));
    copies.front() = device;
    CHECK(copies == std::vector{device, device});
    CHECK(run_everyday_program(device));

    const clef::Queue queue{context};
    const clef::Buffer<int> buffer{context, 4};
    const clef::Image image{context, rgba, clef::image_2d(2, 2)};
    const clef::Program program = clef::Program::build(context, source);
    check_needs("1.2", [&] { queue.fill(buffer, 1); });
    check_needs("1.2", [&] { queue.fill(image, cl_float4{}); });
    check_needs("1.2", [&] { queue.marker(); });
    check_needs("1.2", [&] { queue.async().barrier(); });
    check_needs("1.2", [&] { queue.migrate({buffer}); });
    check_needs("1.2", [&] { (void)device.partition(clef::DevicePartitionProperty{}.equally(1)); });
    check_needs("1.2", [&] { clef::Image{context, rgba, clef::image_1d(2)}; });
    check_needs("1.2", [&] { program.compile(); });
    check_needs("1.2", [&] { (void)clef::Program::link(context, {program}); });
    check_needs("1.2", [&] { (void)clef::Program::from_built_in_kernels(context, device, "k"); });
    check_needs("1.2", [&] { (void)program.kernel("k").arg_info(0); });
    check_needs("1.2", [&] { device.platform().unload_compiler(); });
}

TEST_CASE_METHOD(FakeDriver, "a 1.2 platform") {
    const clef::Device device = device_of(Platform::v1_2);
    CHECK(run_everyday_program(device));
    const clef::Context context{device};
    const clef::Queue queue{context};
    const clef::Program program = clef::Program::build(context, source);
    clef::Kernel kernel = program.kernel("k");
    check_needs("2.0", [&] { clef::Pipe<int>{context, 1}; });
    check_needs("2.0", [&] { clef::Svm<int>{queue, 1}; });
    check_needs("2.0", [&] { clef::Sampler{context, clef::SamplerProperties{}.normalized_coords(true)}; });
    check_needs("2.0", [&] { kernel.set_exec_info(clef::KernelExecInfo::svm_fine_grain_system, true); });
    check_needs("2.1", [&] { (void)device.host_timer(); });
    check_needs("2.1", [&] { (void)device.device_and_host_timer(); });
    check_needs("2.1", [&] { queue.make_device_default(); });
    check_needs("2.2", [&] { program.set_specialization_constant(0, 1); });
    check_needs("2.2", [&] { program.on_destroy([] {}); });
    check_needs("3.0", [&] { context.on_destroy([] {}); });
}

TEST_CASE("a loader with only 1.2 symbols") { CHECK(passes_in_new_process("child: 1.2 loader")); }

TEST_CASE("child: 1.2 loader", "[.]") {
    REQUIRE(clef::set_resolver([](const char* name) {
        clef::detail::Library whole;
        clef::detail::choose_library(whole);
        return clef_test::fake_driver().function(name).since <= 120 ? whole.find(name) : nullptr;
    }));
    const FakeQueue fake;
    CHECK(run_everyday_program(fake.device));
    CHECK_THAT(error_of([&] { return clef::Pipe<int>(fake.context, 1); }).what(),
               contains("clCreatePipe") && contains("no such entry point"));
}

TEST_CASE_METHOD(FakeDriver, "a platform has a promoted function only as an extension") {
    const clef::Device device = device_of(Platform::v1_2);
    const clef::Context context{device};
    const clef::Queue queue{context};
    const clef::Kernel kernel = clef::Program::build(context, source).kernel("k");
    const auto check_fallback = [&](const char* extension, const char* function, const std::function<void()>& use) {
        CHECK_THAT(error_of(use).what(), contains(extension));
        driver.advertise(Platform::v1_2, extension);
        use();
        CHECK(driver.calls(function).size() == 1);
    };
    check_fallback("cl_khr_il_program", "clCreateProgramWithILKHR",
                   [&] { (void)clef::Program::from_il(context, std::string_view{source}); });
    check_fallback("cl_khr_create_command_queue", "clCreateCommandQueueWithPropertiesKHR", [&] {
        clef::Queue{context, device, clef::QueueProperties{}.priority_khr(clef::QueuePriorityKhr::high)};
    });
    check_fallback("cl_khr_subgroups", "clGetKernelSubGroupInfoKHR",
                   [&] { (void)kernel.sub_group_info(device).try_get_raw<std::size_t>(0x7777); });
    check_fallback("cl_khr_suggested_local_work_size", "clGetKernelSuggestedLocalWorkSizeKHR",
                   [&] { (void)queue.suggest_local_size(kernel, 64); });
}

TEST_CASE_METHOD(FakeDriver, "two platforms give different addresses for one extension function, a third null") {
    using Table = clef::api::KhrTerminateContext;
    const char* const function = "clTerminateContextKHR";
    std::vector order{Platform::v3_0, Platform::v3_0_other, Platform::v1_2};
    for (const Platform which : order) {
        driver.advertise(which, Table::name);
    }
    driver.withhold(Platform::v1_2, function);
    do {
        for (const Platform which : order) {
            const clef::Context context{device_of(which)};
            driver.forget_calls();
            const auto result = Table::load(platform_of(which)).value().terminate_context_khr(context.raw());
            if (which == Platform::v1_2) {
                CHECK_THAT(result.error().what(), contains(function) && contains("no such entry point"));
            } else {
                // The driver tells an extension function's platform by its address alone.
                CHECK(driver.calls(function).at(0).platform == which);
            }
        }
    } while (std::next_permutation(order.begin(), order.end()));
    CHECK_FALSE(Table::load(platform_of(Platform::v1_1)).has_value());
}

TEST_CASE("any call after the driver's exit handler crashes") {
    CHECK(passes_in_new_process("child: exit"));
    CHECK_FALSE(passes_in_new_process("child: exit with a static object of the user's"));
}

// main() shuts the driver down before any static object is destroyed.
TEST_CASE_METHOD(FakeDriver, "child: exit", "[.]") {
    driver.advertise(Platform::v3_0, clef::api::KhrTerminateContext::name);
    CHECK(clef::api::KhrTerminateContext::load(platform_of(Platform::v3_0)).has_value());
    CHECK(run_everyday_program(clef::default_device()));
    const clef::Context reporting{device_of(Platform::v1_2), {}, [](std::string_view) {}};
}

TEST_CASE("child: exit with a static object of the user's", "[.]") {
    static const clef::Context context{clef::default_device()};
    CHECK(context.num_devices() == 1);
}

TEST_CASE("sixteen threads make the process's first call at once", "[threads]") {
    CHECK(passes_in_new_process("child: first call"));
}

TEST_CASE("child: first call", "[.]") {
    std::atomic<int> right = 0;
    run_on_threads(16, [&](std::size_t) { right += run_everyday_program(clef::default_device()) ? 1 : 0; });
    CHECK(right == 16);
    CHECK(clef_test::fake_driver().leaks().empty());
    CHECK(clef_test::fake_driver().misuses().empty());
}

TEST_CASE_METHOD(FakeDriver, "two threads launch clones of one kernel", "[threads]") {
    constexpr int launches = 100;
    const clef::Context context{device_of(GENERATE(Platform::v3_0, Platform::v1_2))};
    const clef::Queue queue{context};
    const clef::Kernel kernel = clef::Program::build(context, source).kernel("k");
    std::atomic<int> right = 0;
    run_on_threads(2, [&](std::size_t thread) {
        const clef::Kernel own = kernel.clone();
        for (int i = 0; i < launches; ++i) {
            const int value = static_cast<int>(thread) * launches + i;
            queue.launch(own, 1, value);
            right += own.raw() != kernel.raw() && driver.kernel_argument(own.raw(), 0) == fake::bytes_of(value) ? 1 : 0;
        }
    });
    CHECK(right == 2 * launches);
    CHECK(driver.calls("clEnqueueNDRangeKernel").size() == 2 * std::size_t{launches});
}

const Plugin& load_plugin(const char* path) {
    void* const library = clef::detail::open_library(path);
    REQUIRE(library);
    return *reinterpret_cast<const Plugin* (*)()>(clef::detail::find_symbol(library, "clef_test_plugin"))();
}

TEST_CASE_METHOD(FakeQueue, "objects cross between shared libraries built with hidden visibility") {
    const Plugin& first = load_plugin(CLEF_FIRST_PLUGIN);
    const Plugin& second = load_plugin(CLEF_SECOND_PLUGIN);
    REQUIRE(first.build != second.build);

    clef::Kernel kernel = first.build(context, source);
    queue.launch(kernel, 1, 6);
    cl_kernel raw = kernel.raw();
    second.launch(queue, kernel, 7).wait();
    CHECK(driver.kernel_argument(raw, 0) == fake::bytes_of(7));
    CHECK_THAT(error_of([&] { return first.launch(queue, kernel, 8); }).what(), contains("moved from"));
    CHECK(second.catch_from(first, context) == "#error across");
}

} // namespace processes_test
