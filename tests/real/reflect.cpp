// clef-info's tests compare the values of platforms and devices with clinfo's. These cover the other objects.
#define CLEF_NO_FMT

#include "support/device_fixture.hpp"

#include <clef/format.hpp>
#include <clef/reflect.hpp>

#include <sstream>

namespace reflect_test {

using clef::reflect::Answer;
using clef::reflect::ask;
using clef::reflect::find_query;
using clef::reflect::Query;
using clef_test::contains;
using clef_test::DeviceFixture;

template <class T>
std::string printed(const T& value) {
    std::ostringstream stream;
    stream << value;
    return stream.str();
}

struct KernelFixture : DeviceFixture {
    clef::Program program = clef::Program::build(
        context, "__attribute__((reqd_work_group_size(4, 2, 1))) kernel void clear(global int* out) { *out = 0; }");
    clef::Kernel kernel = program.kernel("clear");
};

TEST_CASE("a query describes itself, and is found by each of its names", "[no-device]") {
    const Query query = find_query<clef::Device>("CL_DEVICE_MAX_NUM_SUB_GROUPS").value();
    CHECK(query.cpp_name() == "clef::DeviceInfo::max_num_sub_groups");
    CHECK(query.c_type() == "cl_uint");
    CHECK(query.command() == "clGetDeviceInfo");
    CHECK(query.id() == static_cast<cl_uint>(clef::DeviceInfo::max_num_sub_groups));
    CHECK(query.origins() == std::vector<std::string_view>{"CL_VERSION_2_1"});
    CHECK(query.since() == clef::Version{2, 1});
    CHECK(query.expected_size_bytes() == 4U);
    CHECK(find_query<clef::Device>(query.cpp_name()).value().c_name() == query.c_name());
    CHECK(find_query<clef::Device>("max_num_sub_groups").value().c_name() == query.c_name());
    CHECK_FALSE(find_query<clef::Device>("warp_size_nv").value().since());
    CHECK_FALSE(find_query<clef::Device>("name").value().expected_size_bytes());
    CHECK_FALSE(find_query<clef::Device>(""));
}

TEST_CASE_METHOD(DeviceFixture, "a query of the wrong name, object or input is an error that says so") {
    CHECK_THAT(printed(ask(device, "CL_DEVICE_NAEM")), contains("no query named \"CL_DEVICE_NAEM\""));
    CHECK_THAT(printed(ask(context, *find_query<clef::Device>("name"))), contains("for another kind of object"));
    CHECK_THAT(printed(ask(device, "name", {1})), contains("takes no input"));
}

TEST_CASE_METHOD(DeviceFixture, "a driver's refusal has its code and no size") {
    const clef::Buffer<float> buffer{context, 4};
    const clef_test::ExpectDriverErrors not_from_direct3d;
    const Answer answer = ask(buffer, "CL_MEM_D3D10_RESOURCE_KHR");
    REQUIRE_FALSE(answer);
    CHECK(answer.error().code() == clef::ErrorCode::invalid_value);
    CHECK_THAT(printed(answer), contains("clGetMemObjectInfo(CL_MEM_D3D10_RESOURCE_KHR)"));
    CHECK_FALSE(answer.size_bytes());
}

TEST_CASE_METHOD(DeviceFixture, "objects answer with addresses, and keep their reference counts") {
    const cl_uint references = context.reference_count();
    CHECK(ask(queue, "context")->as<std::uintptr_t>() == reinterpret_cast<std::uintptr_t>(context.raw()));
    CHECK(context.reference_count() == references);
    const Answer devices = ask(context, "devices");
    CHECK(devices.size_bytes() == sizeof(void*));
    CHECK(devices->items().at(0).as<std::uintptr_t>() == reinterpret_cast<std::uintptr_t>(device.raw()));
}

TEST_CASE_METHOD(DeviceFixture, "an image has its own queries and those of any memory") {
    if (!device.image_support()) {
        clef_test::skip_unsupported("images");
    }
    const clef::Image image{context, {clef::ChannelOrder::rgba, clef::ChannelType::float_}, clef::image_2d(8, 4)};
    CHECK(printed(ask(image, "format")) == "{image_channel_order: CL_RGBA, image_channel_data_type: CL_FLOAT}");
    CHECK(ask(image, "CL_MEM_TYPE")->as<clef::MemObjectType>() == image.type());
    CHECK_FALSE(find_query<clef::Memory>("CL_IMAGE_FORMAT"));
}

TEST_CASE_METHOD(KernelFixture, "programs, kernels and views answer as their getters do") {
    CHECK(ask(program, "source")->text() == program.source());
    CHECK(ask(program, "binaries")->items().at(0).text().size() == 2 * program.binary_sizes().at(0));
    CHECK(printed(ask(program.build_info(device), "status")) == "CL_BUILD_SUCCESS");
    CHECK(ask(kernel, "function_name").size_bytes() == sizeof "clear");
    CHECK(printed(ask(kernel.work_group_info(device), "compile_work_group_size")) == "[4, 2, 1]");
}

TEST_CASE_METHOD(KernelFixture, "a query about sub-groups passes its input on") {
    if (device.api_version() < clef::Version{2, 1} || device.max_num_sub_groups() == 0) {
        clef_test::skip_unsupported("sub-groups");
    }
    const auto view = kernel.sub_group_info(device);
    CHECK(ask(view, "sub_group_count_for_ndrange", {4, 2, 1})->as<std::size_t>() ==
          view.sub_group_count_for_ndrange({4, 2, 1}));
    CHECK_THAT(printed(ask(view, "sub_group_count_for_ndrange")), contains("needs an input"));
}

TEST_CASE_METHOD(KernelFixture, "an object prints its name, or else its class and address") {
    CHECK(printed(device.platform()) == device.platform().name());
    CHECK(printed(device) == device.name());
    CHECK(printed(kernel) == "clear");
    CHECK(printed(context) == "Context " + ask(queue, "context")->text());
    const clef::Kernel taken = std::move(kernel);
    CHECK(printed(kernel) == "Kernel (empty)"); // NOLINT(bugprone-use-after-move)
}

} // namespace reflect_test
