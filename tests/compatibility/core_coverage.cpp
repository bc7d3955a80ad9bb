// The classes call each core function, as the fake driver records it, or docs/guide.md says why they don't.
#include "compatibility/calls/calls.hpp"
#include "compatibility/generous_driver.hpp"

#include <fstream>
#include <regex>

namespace core_coverage_test {

using clef_test::GenerousDriver;
using Names = std::set<std::string>;

constexpr clef::ImageFormat format{clef::ChannelOrder::r, clef::ChannelType::float_};

Names functions_with_a_reason() {
    const std::regex row{R"(^\| `(cl\w+)` \| \w)"};
    std::ifstream guide{CLEF_SOURCE_FOLDER "/docs/guide.md"};
    Names names;
    bool is_in_section = false;
    std::smatch match;
    for (std::string line; std::getline(guide, line);) {
        if (line.starts_with("#")) {
            is_in_section = line.find("Commands that stay in `clef::api`") != std::string::npos;
        } else if (is_in_section && std::regex_search(line, match, row)) {
            names.insert(match[1]);
        }
    }
    return names;
}

clef::Kernel empty_kernel(const clef::Context& context) {
    return clef::Program::build(context, "kernel void k() {}").kernel("k");
}

void use_what_the_frozen_program_lacks(const clef::Queue& queue) {
    const clef::Context context = queue.context();
    const clef::Buffer<int> buffer{context, 2};
    queue.copy(buffer.slice(0, 1), buffer.slice(1));

    const auto properties = clef::MemProperties{}.set(0x4000, 1);
    const clef::Buffer<int> special{context, 2, clef::MemFlags::read_write, properties};
    const clef::Image image{context, format, clef::image_2d(2, 2), clef::MemFlags::read_write, properties};

    const clef::Kernel kernel = empty_kernel(context);
    CHECK(kernel.work_group_info(queue.device()).work_group_size() == 256);
    CHECK(clef::Kernel::retain(kernel.raw()) == kernel);
    const clef::Sampler sampler{context, clef::SamplerProperties{}};
    CHECK(clef::Sampler::retain(sampler.raw()) == sampler);
    const clef::Device part = queue.device().partition(clef::DevicePartitionProperty{}.equally(2)).at(0);
    CHECK(clef::Device::retain(part.raw()) == part);
}

void use_opencl_3_1(const clef::Device& device) {
    const clef::Context context{device};
    static_cast<void>(clef::Queue{context}.suggest_local_size(empty_kernel(context), 8));
}

/// What the classes do with an older function where the platform lacks its successor.
void use_opencl_1_1(const clef::Device& device) {
    const clef::Context context{device};
    const clef::Queue queue{context};
    const clef::Sampler sampler{context, false, clef::AddressingMode::clamp, clef::FilterMode::nearest};
    const clef::Image flat{context, format, clef::image_2d(2, 2)};
    const clef::Image deep{context, format, clef::image_3d(2, 2, 2)};
}

TEST_CASE("exactly the core functions that the classes never call have a reason in the guide") {
    CHECK(clef_test::passes_in_new_process("child: core coverage"));
}

// Clef asks for the platforms' versions once, so only a process's first call can meet a scripted one.
TEST_CASE("child: core coverage", "[.]") {
    constexpr auto newest = fake::Platform::v3_0_other;
    const clef_test::NoLoader no_loader;
    fake::Driver& driver = clef_test::fake_driver();
    driver.answer(driver.platform(newest), CL_PLATFORM_VERSION, fake::text("OpenCL 3.1 fake"));
    REQUIRE_FALSE(clef::platforms().empty());

    Names uncalled;
    for (const std::string& name : clef_test::fake_driver().core_functions()) {
        uncalled.insert(name);
    }
    REQUIRE(uncalled.contains("clFinish"));
    const auto record = [&](const auto& use) {
        GenerousDriver fake;
        use(fake);
        for (const fake::Call& call : fake.driver.calls()) {
            uncalled.erase(std::string{call.name});
        }
    };
    for (const std::string& name : frozen_calls::names()) {
        // The arguments of this one function are made through clef::api, which would prove nothing.
        if (name != "handles") {
            record([&](GenerousDriver& fake) { fake.run(name); });
        }
    }
    record([](const GenerousDriver& fake) { use_what_the_frozen_program_lacks(fake.queue); });
    record([](const GenerousDriver& fake) {
        // Shared memory is freed at once only if the driver refuses to free it in order.
        fake.driver.fail_call(1, CL_OUT_OF_RESOURCES, "clEnqueueSVMFree");
        const clef::Svm<int> shared{fake.queue, 1};
    });
    record([](const GenerousDriver& fake) { use_opencl_1_1(fake.device_of(fake::Platform::v1_1)); });
    record([](const GenerousDriver& fake) { use_opencl_3_1(fake.device_of(newest)); });
    CHECK(uncalled == functions_with_a_reason());
}

} // namespace core_coverage_test
