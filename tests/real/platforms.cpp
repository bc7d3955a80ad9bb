#include "support/device_fixture.hpp"
#include "support/error_of.hpp"

#include <clef/api.hpp>

#include <algorithm>
#include <array>
#include <iterator>
#include <vector>

namespace platforms_test {

using clef::ErrorCode;
using clef_test::contains;
using clef_test::DeviceFixture;
using clef_test::error_of;

TEST_CASE("a platform lists its devices by type", "[no-device]") {
    using clef::DeviceType;
    for (const clef::Platform& platform : clef::platforms()) {
        const auto all = platform.devices();
        for (const DeviceType type : {DeviceType::cpu, DeviceType::gpu, DeviceType::accelerator}) {
            const clef_test::ExpectDriverErrors none_of_that_type;
            auto expected = all;
            std::erase_if(expected, [type](const clef::Device& device) { return !clef::has(device.type(), type); });
            CHECK(platform.devices(type) == expected);
        }
    }
}

TEST_CASE("devices() lists those of every platform", "[no-device]") {
    std::vector<clef::Device> expected;
    const clef_test::ExpectDriverErrors none_of_that_type;
    for (const clef::Platform& platform : clef::platforms()) {
        std::ranges::copy(platform.devices(), std::back_inserter(expected));
    }
    CHECK(clef::devices() == expected);
    std::erase_if(expected,
                  [](const clef::Device& device) { return !clef::has(device.type(), clef::DeviceType::gpu); });
    CHECK(clef::devices(clef::DeviceType::gpu) == expected);
}

TEST_CASE("the default device is the first GPU, else the first device, else an error", "[no-device]") {
    std::vector<clef::Device> all;
    for (const clef::Platform& platform : clef::platforms()) {
        for (const clef::Device& device : platform.devices()) {
            CHECK(device.platform() == platform);
            all.push_back(device);
        }
    }
    if (all.empty()) {
        const clef::Error error = error_of([] { return clef::default_device(); });
        CHECK(error.code() == ErrorCode::device_not_found);
        CHECK_THAT(error.what(), contains(clef::platforms().at(0).name() + ": no device") && contains("install"));
    } else if (clef_test::environment("CLEF_DEVICE").empty()) {
        const auto gpu = std::ranges::find_if(
            all, [](const clef::Device& device) { return clef::has(device.type(), clef::DeviceType::gpu); });
        CHECK(clef::default_device() == (gpu == all.end() ? all.front() : *gpu));
    }
}

TEST_CASE_METHOD(DeviceFixture, "has_feature agrees with what the device says elsewhere") {
    CHECK(device.has_feature("__opencl_c_fp64") == device.has_extension("cl_khr_fp64"));
    CHECK(device.has_feature("__opencl_c_images") == device.image_support());
    CHECK(device.has_feature("__opencl_c_int64"));
}

TEST_CASE_METHOD(DeviceFixture, "a build works after unload_compiler") {
    device.platform().unload_compiler();
    CHECK(clef::Program::build(context, "kernel void nothing() {}").kernel_names() == "nothing");
}

TEST_CASE_METHOD(DeviceFixture, "a context keeps its devices and properties") {
    CHECK(context.devices() == std::vector{device});
    CHECK(context.properties().empty());
    const auto properties = clef::ContextProperties{}.platform(device.platform());
    CHECK(clef::Context{device, properties}.properties() == properties);
    CHECK(clef::Context{{device}, properties}.devices() == std::vector{device});
}

TEST_CASE("a context needs a device", "[no-device]") {
    CHECK_THROWS_WITH(clef::Context{std::vector<clef::Device>{}}, contains("at least one device"));
}

TEST_CASE_METHOD(DeviceFixture, "a context takes several devices") {
    if (device.partition_max_sub_devices() < 2 || device.max_compute_units() < 2) {
        clef_test::skip_unsupported("sub-devices");
    }
    std::array<cl_device_id, 2> raw{};
    clef::api::create_sub_devices(device.raw(), clef::DevicePartitionProperty{}.by_counts({1, 1}), 2, raw.data(),
                                  nullptr)
        .value();
    const std::vector parts{clef::Device::adopt(raw[0]), clef::Device::adopt(raw[1])};
    CHECK(parts[0].parent_device() == device);

    const clef::Context shared{parts};
    // PoCL lists the parent in place of its sub-devices.
    const bool lists_parent = shared.get_raw<cl_uint>(CL_CONTEXT_NUM_DEVICES) == 1 &&
                              device.platform().name() == "Portable Computing Language";
    const auto listed = lists_parent ? std::vector{device} : parts;
    CHECK(shared.devices() == listed);
    CHECK(clef::Queue{shared}.device() == parts[0]);
    CHECK(clef::Queue{shared, parts[1]}.device() == parts[1]);
}

TEST_CASE_METHOD(DeviceFixture, "a queue is in order and on the first device unless told otherwise") {
    using Flags = clef::CommandQueueProperties;
    const clef::Queue plain{context};
    CHECK(plain.device() == device);
    CHECK(plain.context() == context);
    CHECK(plain.properties() == Flags{});
    CHECK(clef::Queue{context, Flags::profiling_enable}.properties() == Flags::profiling_enable);
    CHECK(clef::Queue{context, device, Flags::profiling_enable}.properties() == Flags::profiling_enable);
}

TEST_CASE_METHOD(DeviceFixture, "get_raw reads a query by number, and names an unknown one") {
    CHECK(device.get_raw<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS) == device.max_compute_units());
    CHECK(device.get_raw<std::string>(CL_DEVICE_NAME) == device.get<clef::DeviceInfo::name>());
    const clef_test::ExpectDriverErrors unknown_query;
    CHECK(device.try_get_raw<cl_uint>(0x7777).error().code() == ErrorCode::invalid_value);
    CHECK_THROWS_WITH(device.get_raw<cl_uint>(0x7777), contains("clGetDeviceInfo(0x7777)"));
}

} // namespace platforms_test
