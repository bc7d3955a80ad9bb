// Launches that are surely wrong, on which some driver would crash or do nothing.
#include "support/device_fixture.hpp"
#include "support/error_of.hpp"

#include <clef/ext/command_buffer.hpp>

#include <array>
#include <cstdlib>
#include <filesystem>

namespace launch_checks_test {

using clef::ErrorCode;
using clef::NDRange;
using clef::Program;
using clef_test::contains;
using clef_test::error_of;

constexpr const char* source = R"(
    kernel void count(global int* out) { atomic_inc(out); }
    kernel void touch(global int* out, local int* room, int size) {
        room[size - 1] = 5;
        barrier(CLK_LOCAL_MEM_FENCE);
        *out = room[size - 1];
    })";

struct Fixture : clef_test::DeviceFixture {
    Program program = Program::build(context, source);
    clef::Kernel count = program.kernel("count");
    clef::Buffer<int> out{context, std::array{0}};

    /// Does the same to the queue and, if the device has them, to a command buffer.
    template <class Use>
    void on_each_route(Use use) const {
        use(queue);
        if (device.has_extension("cl_khr_command_buffer")) {
            clef::CommandBuffer commands{queue};
            use(commands);
        }
    }
};

TEST_CASE_METHOD(Fixture, "a range that can't be counted or numbered is refused") {
    on_each_route([&](auto& route) {
        const auto refusal = [&](const NDRange& range) { return error_of([&] { route.launch(count, range, out); }); };
        CHECK(refusal(NDRange{8}.offset(SIZE_MAX - 3)).code() == ErrorCode::invalid_global_offset);
        CHECK(refusal({1 << 22, 1 << 22, 1 << 22}).code() == ErrorCode::invalid_global_work_size);
        CHECK_THAT(refusal({SIZE_MAX, SIZE_MAX}).what(), contains("was a size negative?"));
        if constexpr (sizeof(std::size_t) == 8) {
            CHECK_THAT(refusal(SIZE_MAX).what(), contains("1.84e+19 work-items"));
            CHECK(refusal({1ULL << 32U, 1ULL << 32U}).code() == ErrorCode::invalid_global_work_size);
        }
    });
    queue.launch(count, NDRange{SIZE_MAX, 0}.local(0, 0), out);
    queue.launch(count, NDRange{3}.offset(1U << 30U), out);
    CHECK(queue.read(out) == std::vector{3});
}

TEST_CASE_METHOD(Fixture, "each work-item sees its own ID, or the launch is refused") {
    const clef::Kernel last = Program::build(context, R"(
        kernel void last(global int* out, ulong id) { if (get_global_id(0) == id) *out += 1; })")
                                  .kernel("last");
    const auto launch = [&](std::size_t offset, std::size_t size) {
        queue.launch(last, NDRange{size}.offset(offset), out, cl_ulong{offset + size - 1});
    };
    launch((1U << 31U) - 2048, 2048);
    CHECK(queue.read_one(out) == 1);
    if (clef_test::driver() == "intel") {
        CHECK_THROWS_WITH(launch((1U << 31U) - 1024, 2048), contains("from 2^31 on"));
    } else {
        launch((1U << 31U) - 1024, 2048);
        CHECK(queue.read_one(out) == 2);
    }
    if (sizeof(std::size_t) > 4 && clef_test::driver() == "rusticl") {
        CHECK_THROWS_WITH(launch(0, SIZE_MAX >> 31U), contains("to 32 bits"));
    }
}

TEST_CASE_METHOD(Fixture, "a kernel runs in the groups that it requires, and in no others", "[remote]") {
    const clef::Kernel sized = Program::build(context, R"(
        __attribute__((reqd_work_group_size(4, 2, 1)))
        kernel void sized(global int* out) { *out = 10 * get_local_size(0) + get_local_size(1); })")
                                   .kernel("sized");
    queue.launch(sized, {16, 4}, out);
    CHECK(queue.read_one(out) == 42);
    const auto names_size = contains("its reqd_work_group_size is 4 x 2 x 1");
    CHECK_THROWS_WITH(queue.launch(sized, NDRange{16, 4}.local(8, 1), out), names_size);
    CHECK_THROWS_WITH(queue.launch(sized, 16, out), names_size);
    const clef_test::ExpectDriverErrors expected;
    CHECK_THROWS_WITH(queue.launch(sized, {6, 4}, out), names_size && contains("don't divide it"));
}

TEST_CASE_METHOD(Fixture, "a launch names what is missing, too large, or of another context", "[no-execution]") {
    const clef::Context other{device};
    const clef::Buffer<int> foreign{other, 1};
    clef::Kernel touch = program.kernel("touch");
    CHECK_THROWS_WITH(touch.set_arg(0, foreign), contains("(int* out)") && contains("belongs to another context"));
    CHECK_THROWS_WITH(clef::Queue{other}.launch(count, 1, out), contains("another context than the queue"));

    const clef_test::ExpectDriverErrors expected;
    touch.set_arg(1, clef::Local<int>{1});
    CHECK_THROWS_WITH(queue.launch(touch, 1), contains("it lacks parameter 0 (int* out), parameter 2 (int size)"));
    CHECK_THROWS_WITH(queue.launch(touch, 1, out, clef::Local<int>{1 << 26}, 1), contains("local_mem_size"));
}

TEST_CASE("a program that is built for one device after another runs on those it was built for", "[no-execution]") {
    if (clef_test::driver() != "intel-gpu") {
        clef_test::skip_unsupported("a driver with two devices that keeps both builds");
    }
    const std::vector devices = clef::default_device().platform().devices();
    const clef::Context context{devices};
    const clef::Buffer<int> out{context, 1};
    const Program program = Program::from_source(context, source).build("", {devices.at(0)});
    const auto launch_on = [&](const clef::Device& device) {
        const clef::Queue queue{context, device};
        queue.launch(program.kernel("count"), 1, out);
        queue.finish();
    };
    CHECK_NOTHROW(launch_on(devices.at(0)));
    CHECK_THROWS_WITH(launch_on(devices.at(1)), contains("isn't built for the queue's device"));
    CHECK_THROWS_WITH(program.kernel("count").work_group_info(devices.at(1)), contains("isn't built for"));
    program.build("", {devices.at(1)});
    CHECK_NOTHROW(launch_on(devices.at(0)));
    CHECK_NOTHROW(launch_on(devices.at(1)));
}

TEST_CASE("a work-group of no items is refused") {
    CHECK_THROWS_WITH(NDRange{64}.local(0), contains("can't be 0"));
    CHECK_THROWS_WITH(NDRange(8, 8).local(4, 0), contains("CL_INVALID_WORK_GROUP_SIZE"));
}

TEST_CASE_METHOD(Fixture, "more local memory than the device has is refused, whenever it is asked for") {
    clef::Kernel touch = program.kernel("touch");
    const int fits = static_cast<int>(device.local_mem_size() / sizeof(int)) / 2;
    queue.launch(touch, 1, out, clef::Local<int>{fits}, fits);
    CHECK(queue.read(out) == std::vector{5});
    const clef_test::ExpectDriverErrors expected;
    CHECK_THROWS_WITH(queue.launch(touch, 1, out, clef::Local<int>{16 * fits}, 16 * fits), contains("local_mem_size"));
    if (has(device.type(), clef::DeviceType::cpu)) {
        touch.set_args(out, clef::Local<int>{8 * fits}, 8 * fits);
        on_each_route([&](auto& route) { CHECK_THROWS_WITH(route.launch(touch, 1), contains("local_mem_size")); });
    }
    queue.launch(touch, 1, out, clef::Local<int>{1}, 1);
}

TEST_CASE_METHOD(Fixture, "a range comes from an Extent or an array") {
    const int plain[] = {2, 5};
    queue.launch(count, clef::Extent{3, 4}, out);
    queue.launch(count, std::array<std::size_t, 3>{1, 2, 3}, out);
    queue.launch(count, plain, out);
    queue.launch(count, {7}, out);
    queue.launch(count, NDRange({2, 2}), out);
    CHECK(queue.read(out) == std::vector{12 + 6 + 10 + 7 + 4});

    STATIC_REQUIRE(NDRange{clef::Extent{3, 4}}.dimensions() == 2);
    STATIC_REQUIRE(NDRange{clef::Extent{3, 1, 2}}.dimensions() == 3);
    STATIC_REQUIRE(NDRange{clef::Extent{3, 1}}.local(4, 4).rounded_up().global_sizes()[1] == 4);
    STATIC_REQUIRE(NDRange{std::array{3, 1}}.dimensions() == 2);
    STATIC_REQUIRE(!std::is_constructible_v<NDRange, std::array<int, 4>>);
    STATIC_REQUIRE(!std::is_constructible_v<NDRange, std::array<float, 2>>);
    CHECK_THROWS_WITH(NDRange{clef::Extent(3, 4)}.local(1), contains("so 2, not 1"));
    CHECK_THROWS_WITH(NDRange{clef::Extent{3}}.local(1).offset(1, 1), contains("so 1, not 2"));
    CHECK_THROWS_WITH(NDRange(std::array{3, -1}), contains("negative"));
}

TEST_CASE("PoCL with two devices", "[.]") {
    const std::vector devices = clef::default_device().platform().devices();
    REQUIRE(devices.size() == 2);
    const clef::Context context{devices};
    const clef::Queue without{context, devices[0]};
    const clef::Queue with{context, devices[1]};
    const clef::Buffer<int> out{context, std::array{0}};
    const Program built = Program::from_source(context, source).build("", {devices[1]});
    const Program loaded =
        Program::from_binaries(context, {devices[0]}, std::array{Program::build(context, source).binaries()[0]})
            .build();
    const clef::Kernel count = built.kernel("count");
    for (int round = 0; round < 2; ++round) {
        CHECK(error_of([&] { without.launch(count, 1, out); }).code() == ErrorCode::invalid_program_executable);
        with.launch(count, 1, out);
    }
    CHECK(with.read(out) == std::vector{2});
    CHECK_THROWS_WITH(with.launch(loaded.kernel("count"), 1, out), contains("isn't built for the queue's device"));
    without.launch(loaded.kernel("count"), 1, out);
    CHECK(without.read(out) == std::vector{3});
}

TEST_CASE("a launch on a device that the program wasn't built for is refused") {
    const std::string driver = clef_test::driver();
    if (driver != "pocl" && driver != "pocl7") {
        clef_test::skip_unsupported("only PoCL can be given a second device");
    }
    // PoCL reads the variable once, so this takes a process of its own.
    const std::string devices = driver == "pocl" ? "'pthread basic' '" : "'cpu cpu-minimal' '";
    const std::string self = std::filesystem::read_symlink("/proc/self/exe").string();
    // NOLINTNEXTLINE(cert-env33-c, concurrency-mt-unsafe)
    CHECK(std::system(("POCL_DEVICES=" + devices + self + "' 'PoCL with two devices'").c_str()) == 0);
}

} // namespace launch_checks_test
