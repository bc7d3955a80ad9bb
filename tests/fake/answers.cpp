// What a driver may answer to a query.
#include "fake/parts/width_checks.hpp"
#include "support/fake.hpp"

#include <CL/cl_ext.h>

namespace answers_test {

using clef::DeviceInfo;
using clef::ErrorCode;
using clef_test::contains;
using clef_test::error_of;
using clef_test::FakeQueue;
using fake::bytes_of;
using namespace std::string_literals;

struct Answers : FakeQueue {
    void answer(cl_uint query, fake::Bytes bytes) { driver.answer(device.raw(), query, std::move(bytes)); }

    /// As a lax driver does: it writes what fits, succeeds, and tells the whole size.
    void answer_without_checking_room(const fake::Bytes& bytes) {
        driver.replace(which, "clGetDeviceInfo",
                       [bytes](cl_device_id, cl_uint, std::size_t room, char* value, std::size_t* size) {
                           bytes.copy(value, room);
                           if (size) {
                               *size = bytes.size();
                           }
                           return CL_SUCCESS;
                       });
    }
};

TEST_CASE_METHOD(Answers, "a platform has no device, and leaves the count unwritten") {
    CHECK(platform_of(fake::Platform::empty).devices().empty());
    // With and without the code that says so.
    const cl_int status = GENERATE(CL_DEVICE_NOT_FOUND, CL_SUCCESS);
    driver.handle(which, "clGetDeviceIDs", [status](const fake::Call&) { return fake::to_word(status); });
    CHECK(platform_of(which).devices().empty());
    CHECK(clef::default_device().name() == "Fake other GPU");
}

TEST_CASE_METHOD(Answers, "a query returns handles") {
    const auto parts = device.partition(clef::DevicePartitionProperty{}.equally(2));
    const auto quarters = parts.at(0).partition(clef::DevicePartitionProperty{}.equally(1));
    const clef::Context shared{parts};
    const clef::Queue own{shared, parts.at(1)};
    const clef::Buffer<int> buffer{shared, 4};
    const clef::Buffer<int> part = buffer.sub_buffer(0, 2);
    const clef::Program program = clef::Program::build(shared, "kernel void k() {}");
    const clef::Kernel kernel = program.kernel("k");
    const clef::Event event = own.async().marker();

    const auto check_query = [&](const void* handle, const auto& query) {
        const unsigned before = driver.references(handle);
        {
            const auto result = query();
            CHECK(driver.references(handle) == before + 1);
        }
        CHECK(driver.references(handle) == before);
    };
    check_query(parts[0].raw(), [&] { return quarters.at(0).parent_device(); });
    check_query(parts[0].raw(), [&] { return shared.devices(); });
    check_query(parts[1].raw(), [&] { return program.devices(); });
    check_query(parts[1].raw(), [&] { return own.device(); });
    check_query(shared.raw(), [&] { return own.context(); });
    check_query(shared.raw(), [&] { return buffer.context(); });
    check_query(buffer.raw(), [&] { return part.associated_memobject(); });
    check_query(program.raw(), [&] { return kernel.program(); });
    check_query(own.raw(), [&] { return event.command_queue(); });
}

TEST_CASE_METHOD(Answers, "a size probe answers 0 for a fixed-size query") {
    driver.handle(which, "clGetDeviceInfo", [&](const fake::Call& call) -> fake::Word {
        if (call.get("param_value") != 0) {
            return driver.proceed();
        }
        *call.get<std::size_t*>("param_value_size_ret") = 0;
        return CL_SUCCESS;
    });
    answer(CL_DEVICE_UUID_KHR, "0123456789abcdef");
    driver.forget_calls();
    CHECK(device.max_compute_units() == 4);
    CHECK(device.type() == clef::DeviceType::gpu);
    CHECK(device.image_support());
    CHECK(device.platform().raw() == driver.platform(which));
    CHECK(device.get<DeviceInfo::uuid>()[15] == 'f');
    CHECK(driver.calls().size() == 5);
}

TEST_CASE_METHOD(Answers, "an answer is shorter or longer than its type, or no multiple of its element") {
    SECTION("a short integer keeps its value and its sign") {
        answer(CL_DEVICE_GLOBAL_MEM_SIZE, bytes_of(cl_uint{0xFFFF'FFFE}));
        CHECK(device.global_mem_size() == 0xFFFF'FFFE);
        answer(CL_DEVICE_IMAGE_SUPPORT, bytes_of(cl_uchar{1}));
        CHECK(device.image_support());
        answer(0x7777, bytes_of(cl_short{-2}));
        CHECK(device.get_raw<cl_long>(0x7777) == -2);
    }
    SECTION("a value whose size is given as 0 is kept") {
        driver.handle(which, "clGetDeviceInfo", [&](const fake::Call& call) {
            const fake::Word status = driver.proceed();
            *call.get<std::size_t*>("param_value_size_ret") = 0;
            return status;
        });
        answer(CL_DEVICE_MAX_COMPUTE_UNITS, bytes_of(cl_uint{12}));
        answer(0x7777, bytes_of(cl_long{-2}));
        CHECK(device.max_compute_units() == 12);
        CHECK(device.get_raw<cl_long>(0x7777) == -2);
        CHECK(device.platform() == platform_of(which));
    }
    SECTION("anything else that is short is an error") {
        answer(CL_DEVICE_UUID_KHR, "short");
        CHECK_THAT(device.try_get<DeviceInfo::uuid>().error().what(), contains("5 bytes for a type of 16"));
        answer(CL_DEVICE_PLATFORM, "ab");
        CHECK_THAT(error_of([&] { return device.platform(); }).what(), contains("CL_DEVICE_PLATFORM"));
    }
    SECTION("a long answer is an error") {
        answer(CL_DEVICE_MAX_COMPUTE_UNITS, bytes_of(cl_ulong{1} << 32U));
        CHECK(error_of([&] { return device.max_compute_units(); }).code() == ErrorCode::invalid_value);
    }
    SECTION("a long answer is an error even if the driver cuts it short itself") {
        answer_without_checking_room(std::string(24, '\1'));
        CHECK_FALSE(device.try_get<DeviceInfo::uuid>().has_value());
        CHECK_FALSE(device.try_get<DeviceInfo::platform>().has_value());
        CHECK_FALSE(device.try_get_raw<cl_int>(0x7777).has_value());
        CHECK_FALSE(device.try_get<DeviceInfo::max_compute_units>().has_value());
        CHECK_THROWS_WITH(device.max_compute_units(), contains("24 bytes for a type of 4"));
    }
    SECTION("a broken element is an error") {
        answer(CL_DEVICE_MAX_WORK_ITEM_SIZES, bytes_of(std::size_t{1}, cl_short{2}));
        CHECK_FALSE(device.try_get<DeviceInfo::max_work_item_sizes>().has_value());
        driver.answer(context.raw(), CL_CONTEXT_DEVICES, bytes_of(device.raw(), cl_short{2}));
        CHECK_THAT(error_of([&] { return context.devices(); }).what(), contains("CL_CONTEXT_DEVICES"));
    }
    SECTION("an array shrinks or grows after the probe") {
        const std::size_t count = GENERATE(1U, 5U);
        driver.handle(which, "clGetDeviceInfo", [&](const fake::Call& call) {
            const fake::Word status = driver.proceed();
            answer(call.get<cl_uint>("param_name"), std::string(count * sizeof(std::size_t), '\1'));
            return status;
        });
        const auto sizes = device.try_get<DeviceInfo::max_work_item_sizes>();
        CHECK((count == 1 ? sizes.value().size() == 1 : !sizes.has_value()));
        driver.handle(which, "clGetDeviceInfo", {});
    }
}

TEST_CASE_METHOD(Answers, "extensions are split at any white space") {
    answer(CL_DEVICE_EXTENSIONS, " cl_a  cl_ab\ncl_c "s);
    CHECK(device.extension_names() == std::vector{"cl_a"s, "cl_ab"s, "cl_c"s});
}

TEST_CASE_METHOD(Answers, "an event has no profiling times") {
    const clef::Event event = queue.async().marker();
    driver.handle(which, "clGetEventProfilingInfo", [](const fake::Call&) -> fake::Word {
        return static_cast<fake::Word>(CL_PROFILING_INFO_NOT_AVAILABLE);
    });
    CHECK_THROWS_WITH(event.duration_ns(), contains("profiling_enable"));
}

TEST_CASE_METHOD(Answers, "a string has no NUL, several at the end, size 0, or one inside a build log") {
    for (const std::string& given : {"name"s, "name\0"s, "name\0\0\0"s, ""s, "\0"s}) {
        answer(CL_DEVICE_NAME, given);
        CHECK(device.name() == given.substr(0, given.find('\0')));
    }
    driver.answer(nullptr, CL_PROGRAM_BUILD_LOG, "before\0after\0\0"s);
    CHECK(clef::Program::build(context, "").build_info(device).log() == "before\0after"s);
    const auto error = error_of<clef::BuildError>([&] { return clef::Program::build(context, "#error"); });
    CHECK_THAT(error.what(), contains("before\nafter"));
    CHECK(error.logs().at(0).text == "before\nafter");
}

TEST_CASE_METHOD(Answers, "an extension's name is a prefix of another, first or last, or between several spaces") {
    const fake::Bytes list = GENERATE("cl_first cl_khr_fp16_more   cl_middle  cl_last"s,
                                      "  cl_first cl_middle cl_khr_fp16_more cl_last \0"s);
    answer(CL_DEVICE_EXTENSIONS, list);
    driver.answer(driver.platform(which), CL_PLATFORM_EXTENSIONS, list);
    for (const std::string_view name : {"cl_first", "cl_middle", "cl_last", "cl_khr_fp16_more"}) {
        CHECK(device.has_extension(name));
        CHECK(platform_of(which).has_extension(name));
    }
    for (const std::string_view name : {"cl_khr_fp16", "cl_firs", "last", "cl_last_", "", " "}) {
        CHECK_FALSE(device.has_extension(name));
        CHECK_FALSE(platform_of(which).has_extension(name));
    }
}

TEST_CASE_METHOD(Answers, "a version string is empty or not OpenCL x.y") {
    for (const char* version : {"", "OpenCL", "OpenCL ", "OpenCL 3", "OpenCL x.y", "OpenCL -1.-1", "3.0", "%s%n",
                                "OpenCL 99999999999999999999.0"}) {
        CAPTURE(version);
        driver.answer(nullptr, CL_PLATFORM_VERSION, version);
        driver.answer(nullptr, CL_DEVICE_VERSION, version);
        CHECK(platform_of(which).api_version() == clef::Version{1, 0});
        CHECK(device.api_version() == clef::Version{1, 0});
        CHECK(clef::Queue{context}.read(clef::Buffer<int>{context, std::vector{5}}) == std::vector{5});
    }
}

TEST_CASE_METHOD(Answers, "a code is unregistered, or flags have unknown bits") {
    for (const cl_int code : {-9999, 999}) {
        driver.fail_call(1, code);
        const clef::Error error = error_of([&] { queue.finish(); });
        CHECK(static_cast<cl_int>(error.code()) == code);
        CHECK_THAT(error.what(), contains("clFinish") && contains("(" + std::to_string(code) + ")"));
    }
    const cl_bitfield bits = CL_DEVICE_TYPE_GPU | cl_bitfield{1} << 63U;
    answer(CL_DEVICE_TYPE, bytes_of(bits));
    CHECK(static_cast<cl_bitfield>(device.type()) == bits);
    CHECK(clef::to_string(device.type()) == "CL_DEVICE_TYPE_GPU | 0x8000000000000000");
    answer(CL_DEVICE_LOCAL_MEM_TYPE, bytes_of(cl_uint{0x999}));
    CHECK(clef::to_string(device.local_mem_type()) == "0x999");
}

TEST_CASE_METHOD(Answers, "size_t and cl_ulong differ, as in a 32-bit build") {
    const clef::Buffer<int> buffer{context, 1};
    const clef::Image image{context, {clef::ChannelOrder::rgba, clef::ChannelType::unorm_int8}, clef::image_2d(1, 1)};
    const clef::Program program = clef::Program::build(context, "kernel void k() {}");
    const clef::Kernel kernel = program.kernel("k");
    const clef::Event event = queue.async().marker();
    const auto results = width_checks::run({driver, platform_of(which), device, queue, buffer, image, program,
                                            program.build_info(device), kernel.work_group_info(device),
                                            kernel.sub_group_info(device), event.profiling()});
    CHECK(results.size() > 50);
    for (const auto& [query, is_right] : results) {
        CAPTURE(query);
        CHECK(is_right);
    }
    // Clef's own questions take the width from the same table.
    driver.answer(buffer.raw(), CL_MEM_SIZE, bytes_of(SIZE_MAX - 3));
    CHECK(buffer.size() == SIZE_MAX / sizeof(int));
}

} // namespace answers_test
