#include "support/device_fixture.hpp"
#include "support/error_of.hpp"

#include <string_view>

namespace programs_test {

using clef::ErrorCode;
using clef_test::contains;
using clef_test::DeviceFixture;
using clef_test::error_of;

constexpr std::string_view broken = "kernel void broken(global int* out) { *out = no_such_name; }";

TEST_CASE_METHOD(DeviceFixture, "a build takes options, and views that have no terminator") {
    constexpr std::string_view text = "kernel void answer(global int* out) { *out = ANSWER; }!";
    const auto source = text.substr(0, text.size() - 1);
    const auto program = clef::Program::build(context, source, std::string_view{"-DANSWER=421", 11});
    CHECK(program.source() == std::string{source});
    CHECK(program.build_info(device).status() == clef::BuildStatus::success);

    const clef::Buffer<int> out{context, 1};
    queue.launch(program.kernel(std::string_view{"answers", 6}), 1, out);
    CHECK(queue.read(out) == std::vector{42});
}

TEST_CASE_METHOD(DeviceFixture, "a failed build throws with the device's log") {
    const clef_test::ExpectDriverErrors failed_build;
    const auto error = error_of<clef::BuildError>([&] { return clef::Program::build(context, broken); });
    CHECK(error.code() == ErrorCode::build_program_failure);
    CHECK_THAT(error.what(), contains("clBuildProgram") && contains("(-11)") && contains("no_such_name"));
    const auto logs = error.logs();
    REQUIRE(logs.size() == 1);
    CHECK(logs[0].device_name == device.name());
    CHECK_THAT(logs[0].text, contains("no_such_name"));
}

TEST_CASE_METHOD(DeviceFixture, "try_build returns the program or the log") {
    CHECK(clef::Program::try_build(context, "kernel void fine() {}")->kernel_names() == "fine");
    const clef_test::ExpectDriverErrors failed_build;
    const auto result = clef::Program::try_build(context, broken);
    REQUIRE_FALSE(result.has_value());
    CHECK_THAT(result.error().logs().at(0).text, contains("no_such_name"));
}

TEST_CASE_METHOD(DeviceFixture, "a misspelt kernel's error lists the program's kernels") {
    const auto program = clef::Program::build(context, "kernel void blur() {}");
    const clef_test::ExpectDriverErrors wrong_name;
    const clef::Error error = error_of([&] { return program.kernel("bulr"); });
    CHECK(error.code() == ErrorCode::invalid_kernel_name);
    CHECK_THAT(error.what(), contains("'bulr'") && contains("blur"));
}

} // namespace programs_test
