#include "support/device_fixture.hpp"
#include "support/error_of.hpp"

#include <cstddef>
#include <vector>

namespace kernels_test {

using clef::ErrorCode;
using clef_test::contains;
using clef_test::DeviceFixture;
using clef_test::error_of;

using clef::Buffer;

constexpr const char* source = R"(
    typedef float real;
    typedef struct { int x; int y; } Point;
    typedef struct { float3 direction; float length; } Ray;

    kernel void scale(float factor, global float* data) { data[get_global_id(0)] *= factor; }
    kernel void store(uint value, global uint* out) { *out = value; }
    kernel void reverse4(global float4* data) { *data = (*data).wzyx; }
    kernel void is_null(global const float* maybe, global int* out) { *out = maybe == 0; }
    kernel void shift(Point by, global Point* points) {
        points[get_global_id(0)].x += by.x;
        points[get_global_id(0)].y += by.y;
    }
    kernel void gather(real first, float3 vector, Ray ray, global real* out) {
        out[0] = first;
        out[1] = vector.z;
        out[2] = ray.direction.y;
        out[3] = ray.length;
    }
    kernel void flatten(global float3* vectors) { vectors->z = 0; }
    kernel __attribute__((reqd_work_group_size(2, 1, 1))) void in_pairs(global float* data) { *data = 0; }
    kernel void swap_pairs(global int* data, local int* pair) {
        pair[get_local_id(0)] = data[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        data[get_global_id(0)] = pair[1 - get_local_id(0)];
    }
    kernel void locate(global int* out) {
        size_t x = get_global_id(0), y = get_global_id(1);
        out[(y - get_global_offset(1)) * 2 + x - get_global_offset(0)] = 100 * get_local_size(0) + 10 * y + x;
    })";

struct Kernels : DeviceFixture {
    clef::Program program = clef::Program::build(context, source);
    clef::Kernel scale = program.kernel("scale");
    Buffer<float> data{context, {1.0f, 2.0f}};
};

TEST_CASE_METHOD(Kernels, "each launch uses its own arguments") {
    const Buffer<float> other{context, {5.0f, 6.0f}};
    queue.launch(scale, 2, 2.0f, data);
    queue.launch(scale, 1, 3.0f, other);
    queue.launch(scale, 0, 9.0f, data);
    CHECK(queue.read(data) == std::vector{2.0f, 4.0f});
    CHECK(queue.read(other) == std::vector{15.0f, 6.0f});
}

TEST_CASE_METHOD(Kernels, "a wrong argument's error names the kernel, the parameter and both types") {
    if (GENERATE(false, true)) {
        // Types that have passed must not excuse others.
        queue.launch(scale, 2, 1.0f, data);
    }
    const Buffer<int> integers{context, 2};
    CHECK_THROWS_WITH(queue.launch(scale, 2, 2, data), contains("(float factor) of kernel 'scale' can't take int"));
    CHECK_THROWS_WITH(queue.launch(scale, 2, 2.0, data),
                      contains("(float factor) of kernel 'scale' can't take double"));
    CHECK_THROWS_WITH(queue.launch(scale, 2, 2.0f, integers),
                      contains("(float* data) of kernel 'scale' can't take Buffer<int>"));
    CHECK_THROWS_WITH(queue.launch(scale, 2, data, 2.0f), contains("can't take Buffer<float>"));
    CHECK_THROWS_WITH(queue.launch(scale, 2, 2.0f, clef::Local<float>{2}), contains("can't take Local<float>"));
    CHECK_THROWS_WITH(queue.launch(scale, 2, 2.0f),
                      contains("'scale' takes 2 arguments (float factor, float* data), not 1"));
    CHECK_THROWS_WITH(queue.launch(scale, 2, 2.0f, data, 1), contains("not 3"));
    CHECK(queue.read(data) == std::vector{1.0f, 2.0f});
}

TEST_CASE_METHOD(Kernels, "a typed kernel is checked once and converts its arguments") {
    const auto typed = program.kernel<float, Buffer<float>>("scale");
    queue.launch(typed, 2, 3, data);
    CHECK(queue.read(data) == std::vector{3.0f, 6.0f});
    CHECK(typed.untyped().function_name() == "scale");
    CHECK_THROWS_WITH((program.kernel<int, Buffer<float>>("scale")), contains("float factor"));
    CHECK_THROWS_WITH(program.kernel<float>("scale"), contains("takes 2 arguments"));
}

TEST_CASE_METHOD(Kernels, "a typed kernel can start empty, and has the getters of a kernel") {
    clef::TypedKernel<Buffer<float>> typed;
    CHECK_FALSE(typed);
    CHECK_THROWS_WITH(queue.launch(typed, 2, data), contains("the kernel is empty"));
    CHECK_THROWS_WITH(typed.num_args(), contains("the kernel is empty"));
    typed = program.kernel<Buffer<float>>("in_pairs");
    REQUIRE(typed);
    CHECK(typed.function_name() == "in_pairs");
    CHECK(typed.program() == program);
    CHECK(typed.get<clef::KernelInfo::num_args>() == 1);
    CHECK(typed.arg_info(0).name() == "data");
    CHECK(typed.work_group_info(device).compile_work_group_size()[0] == 2);
}

TEST_CASE_METHOD(Kernels, "set_args sets every argument for launches that pass none") {
    queue.launch(scale, 2, 1.0f, data);
    CHECK_THROWS_WITH(queue.launch(scale, 2), contains("takes 2 arguments"));
    CHECK_THROWS_WITH(scale.set_args(2.0f), contains("takes 2 arguments"));
    CHECK_THROWS_WITH(scale.set_args(2, data), contains("can't take int"));
    scale.set_args(2.0f, data);
    queue.launch(scale, 2);
    queue.launch(scale, 2);
    CHECK(queue.read(data) == std::vector{4.0f, 8.0f});
}

TEST_CASE_METHOD(Kernels, "a struct of three floats is no float3") {
    struct Unpadded {
        float x, y, z;
    };
    const clef::Kernel flatten = program.kernel("flatten");
    CHECK_THROWS_WITH(queue.launch(flatten, 1, Buffer<Unpadded>{context, 4}), contains("a struct of 12 bytes"));
    const Buffer<cl_float3> padded{context, {cl_float3{{1, 2, 3}}}};
    queue.launch(flatten, 1, padded);
    CHECK(queue.read(padded).at(0).s[2] == 0);
}

TEST_CASE_METHOD(Kernels, "an error says what to do about a common mistake") {
    const clef_test::ExpectDriverErrors mistakes;
    CHECK_THROWS_WITH(queue.launch(program.kernel("in_pairs"), clef::NDRange{2}.local(1), data),
                      contains("reqd_work_group_size is 2 x 1 x 1"));
    CHECK_THROWS_WITH(clef::Program::from_source(context, source).kernel("scale"), contains("no built kernels"));
    CHECK_THROWS_WITH(Buffer<float>(context, 4, clef::MemFlags::use_host_ptr), contains("use wrap()"));
}

TEST_CASE_METHOD(Kernels, "structs pass by value and by pointer") {
    struct Point {
        cl_int x;
        cl_int y;
    };
    const Buffer<Point> points{context, {Point{1, 2}, Point{3, 4}}};
    queue.launch(program.kernel("shift"), 2, Point{10, 20}, points);
    const Point last = queue.read(points).at(1);
    CHECK(last.x == 13);
    CHECK(last.y == 24);
}

TEST_CASE_METHOD(Kernels, "typedefs, float3 and a struct that holds one pass") {
    struct Ray {
        cl_float3 direction;
        cl_float length;
    };
    const Buffer<float> out{context, 4};
    queue.launch(program.kernel("gather"), 1, 1.0f, cl_float3{{0, 0, 2}}, Ray{{{0, 3, 0}}, 4}, out);
    CHECK(queue.read(out) == std::vector{1.0f, 2.0f, 3.0f, 4.0f});
}

TEST_CASE_METHOD(Kernels, "the check refuses only what is surely wrong") {
    const Buffer<float> lanes{context, {1.0f, 2.0f, 3.0f, 4.0f}};
    queue.launch(program.kernel("reverse4"), 1, lanes);
    CHECK(queue.read(lanes) == std::vector{4.0f, 3.0f, 2.0f, 1.0f});

    const Buffer<std::byte> bytes{context, 4};
    queue.launch(program.kernel("store"), 1, 0x07070707, bytes);
    CHECK(queue.read(bytes) == std::vector(4, std::byte{7}));

    const Buffer<int> out{context, 1};
    queue.launch(program.kernel("is_null"), 1, nullptr, out);
    CHECK(queue.read(out) == std::vector{1});
}

TEST_CASE_METHOD(Kernels, "Local gives each work-group its memory") {
    const clef::Kernel swap_pairs = program.kernel("swap_pairs");
    const Buffer<int> numbers{context, {1, 2, 3, 4}};
    queue.launch(swap_pairs, clef::NDRange{4}.local(2), numbers, clef::Local<int>{2});
    CHECK(queue.read(numbers) == std::vector{2, 1, 4, 3});
    CHECK_THROWS_WITH(queue.launch(swap_pairs, 4, numbers, numbers), contains("local int* pair"));
    CHECK_THROWS_WITH(clef::Local<int>{SIZE_MAX}, contains("overflows"));
}

TEST_CASE_METHOD(Kernels, "a range's groups and offsets reach the kernel") {
    const Buffer<int> out{context, 4};
    queue.launch(program.kernel("locate"), clef::NDRange{2, 2}.local(2, 1).offset(1, 5), out);
    CHECK(queue.read(out) == std::vector{251, 252, 261, 262});
}

TEST_CASE_METHOD(Kernels, "set_arg checks each argument, and keeps it between launches") {
    scale.set_arg(0, 2.0f);
    scale.set_arg(1, data);
    queue.launch(scale, 2);
    scale.set_arg(0, 5.0f);
    queue.launch(scale, 2);
    CHECK(queue.read(data) == std::vector{10.0f, 20.0f});
    CHECK_THROWS_WITH(scale.set_arg(0, 2), contains("(float factor) of kernel 'scale' can't take int"));
    CHECK(error_of([&] { scale.set_arg(2, 2.0f); }).code() == ErrorCode::invalid_arg_index);
}

TEST_CASE_METHOD(Kernels, "a launch that the driver refuses says why") {
    const clef_test::ExpectDriverErrors refused;
    CHECK_THROWS_WITH(queue.launch(scale, 2), contains("'scale'") && contains("not all of its 2 arguments are set"));
    const std::size_t too_many = 2 * device.max_work_group_size();
    const Buffer<float> large{context, too_many};
    CHECK_THROWS_WITH(queue.launch(scale, clef::NDRange{too_many}.local(too_many), 2.0f, large),
                      contains("exceed its work_group_size"));
}

} // namespace kernels_test
