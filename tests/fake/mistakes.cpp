// What a user may get wrong at run time, and what the commonest calls may cost.
#include "support/fake.hpp"

namespace mistakes_test {

using clef::Buffer;
using clef_test::allocations_in;
using clef_test::contains;
using clef_test::error_of;
using fake::bytes_of;

struct User : clef_test::FakeQueue {
    Buffer<float> floats{context, 4};
    clef::Program program = clef::Program::build(context, R"(
        kernel void scale(float factor, global float* values) {}
        kernel void shapes(global Point* points, real weight, float3 direction, Ray ray) {}
        kernel void loose(global float4* vectors, global double* any, uint count) {})");
    clef::Kernel scale = program.kernel("scale");
};

TEST_CASE_METHOD(User, "2 or 2.0 for a float parameter; Buffer<int> for float*; too few arguments") {
    const Buffer<int> ints{context, 4};
    CHECK_THAT(error_of([&] { queue.launch(scale, 4, 2, floats); }).what(),
               contains("(float factor) of kernel 'scale' can't take int"));
    CHECK_THAT(error_of([&] { queue.launch(scale, 4, 2.0, floats); }).what(),
               contains("(float factor) of kernel 'scale' can't take double"));
    CHECK_THAT(error_of([&] { queue.launch(scale, 4, 2.0f, ints); }).what(),
               contains("(float* values) of kernel 'scale' can't take Buffer<int>"));
    CHECK_THAT(error_of([&] { queue.launch(scale, 4, 2.0f); }).what(),
               contains("'scale' takes 2 arguments (float factor, float* values), not 1"));
    CHECK(driver.calls("clSetKernelArg").empty());
    CHECK(driver.calls("clEnqueueNDRangeKernel").empty());
}

TEST_CASE_METHOD(User, "a try_ form returns a negative count as an error") {
    enum { four = 4 };
    CHECK(Buffer<char>::try_create(context, four).value().size() == 4);
    driver.forget_calls();
    CHECK_FALSE(Buffer<char>::try_create(context, -1).has_value());
    CHECK_FALSE(clef::Pipe<int>::try_create(context, -1).has_value());
    CHECK_FALSE(Buffer<float>::try_create(context, -1LL).has_value());
    CHECK_FALSE(clef::Svm<char>::try_create(queue, -1).has_value());
    CHECK_THAT(call_names(), !contains("clCreate") && !contains("clSVMAlloc"));
}

TEST_CASE_METHOD(User, "a buffer that was moved from as a kernel argument") {
    const Buffer<float> taken = std::move(floats);
    CHECK_THROWS_WITH(queue.launch(scale, 4, 2.0f, floats), contains("argument 1 is empty") && contains("moved from"));
    CHECK(driver.calls("clEnqueueNDRangeKernel").empty());
}

TEST_CASE_METHOD(User, "a transfer past the buffer's end; an element count whose size in bytes overflows") {
    std::vector<float> five(5);
    const Buffer<float> larger{context, five};
    const std::size_t wraps_to_one = SIZE_MAX / sizeof(float) + 2;
    driver.forget_calls();
    CHECK_THROWS_AS(queue.write(floats, five), clef::Error);
    CHECK_THROWS_AS(queue.async().read(floats, five), clef::Error);
    CHECK_THROWS_AS(queue.copy(larger, floats), clef::Error);
    CHECK_THROWS_AS(queue.fill(floats.slice(2, 3), 0.0f), clef::Error);
    CHECK_THROWS_AS(queue.map(floats.slice(SIZE_MAX, 2)), clef::Error);
    CHECK_THROWS_AS(floats.sub_buffer(0, wraps_to_one), clef::Error);
    CHECK_THAT(error_of([&] { return Buffer<float>(context, wraps_to_one); }).what(), contains("overflows"));
    CHECK_THAT(Buffer<float>::try_create(context, wraps_to_one).error().what(), contains("overflows"));
    CHECK_THAT(clef::Svm<float>::try_create(queue, wraps_to_one).error().what(), contains("overflows"));
    CHECK_THAT(call_names(), !contains("clEnqueue") && !contains("clCreate") && !contains("clSVMAlloc"));
}

TEST_CASE_METHOD(User, "filling a Buffer<float> with 1.0") {
    queue.fill(floats, 1.0);
    CHECK(driver.contents(floats.raw()) == bytes_of(1.0f, 1.0f, 1.0f, 1.0f));
}

TEST_CASE_METHOD(User, "Point*, a typedef, float3 or a struct holding one as a parameter") {
    struct Point {
        float x, y;
    };
    struct Ray {
        cl_float3 direction;
    };
    const Buffer<Point> points{context, 2};
    const cl_float3 direction{{1, 2, 3}};
    const clef::Kernel shapes = program.kernel("shapes");
    queue.launch(shapes, 2, points, 0.5f, direction, Ray{direction});
    CHECK(driver.kernel_argument(shapes.raw(), 0) == bytes_of(points.raw()));
    CHECK(driver.kernel_argument(shapes.raw(), 1) == bytes_of(0.5f));
    CHECK(driver.kernel_argument(shapes.raw(), 2) == bytes_of(1.0f, 2.0f, 3.0f, 0.0f));
    CHECK(driver.kernel_argument(shapes.raw(), 3) == bytes_of(direction));
}

TEST_CASE_METHOD(User, "Buffer<float> for float4*; Buffer<std::byte> for any pointer; an int for a uint") {
    const Buffer<std::byte> bytes{context, 8};
    const clef::Kernel loose = program.kernel("loose");
    queue.launch(loose, 1, floats, bytes, 3);
    CHECK(driver.kernel_argument(loose.raw(), 2) == bytes_of(cl_uint{3}));
    CHECK(driver.calls("clEnqueueNDRangeKernel").size() == 1);
}

TEST_CASE_METHOD(User, "an empty wait list, property list or range") {
    // It has an address, which must not reach the driver.
    std::vector<clef::Event> no_events;
    no_events.reserve(1);
    queue.async(no_events).marker();
    queue.async().marker();
    for (const fake::Call& call : driver.calls("clEnqueueMarkerWithWaitList")) {
        CHECK(call.get("num_events_in_wait_list") == 0);
        CHECK(call.get("event_wait_list") == 0);
    }

    driver.forget_calls();
    const clef::Context plain{device, clef::ContextProperties{}};
    const clef::Queue ordinary{plain, device, clef::QueueProperties{}};
    const clef::Sampler sampler{plain, clef::SamplerProperties{}};
    const Buffer<int> buffer{plain, 1, clef::MemFlags::read_write, clef::MemProperties{}};
    CHECK(driver.calls("clCreateContext").at(0).get("properties") == 0);
    CHECK(driver.calls("clCreateCommandQueueWithProperties").at(0).get("properties") == 0);
    CHECK(driver.calls("clCreateSamplerWithProperties").at(0).get("sampler_properties") == 0);
    CHECK(driver.calls("clCreateBuffer").size() == 1);

    driver.forget_calls();
    std::vector<float> nothing;
    clef::Event::wait_all(no_events);
    queue.write(floats, nothing);
    queue.read(floats, nothing);
    queue.fill(floats.slice(4), 1.0f);
    queue.launch(scale, 0, 1.0f, floats);
    CHECK(queue.map(floats.slice(4)).empty());
    CHECK_THAT(call_names(), !contains("clEnqueue") && !contains("clWaitForEvents"));

    const clef::UserEvent gate{context};
    const clef::Transfer skipped = queue.async(gate).write(floats, nothing);
    CHECK(driver.calls("clEnqueueMarkerWithWaitList").back().wait_list == std::vector{gate.raw()});
    gate.complete();
}

TEST_CASE_METHOD(User, "an exception unwinds past a pending transfer") {
    driver.defer_commands(true);
    if (GENERATE(false, true)) {
        driver.fail_call(1, CL_OUT_OF_HOST_MEMORY, "clWaitForEvents");
    }
    const auto abandon = [&] {
        const std::vector<float> host{1, 2, 3, 4};
        const clef::Transfer pending = queue.async().write(floats, host);
        REQUIRE(driver.pending_commands() == 1);
        throw std::domain_error("unwinding");
    };
    CHECK_THROWS_AS(abandon(), std::domain_error);
    CHECK(driver.pending_commands() == 0);
    CHECK(driver.contents(floats.raw()) == bytes_of(1.0f, 2.0f, 3.0f, 4.0f));
}

TEST_CASE_METHOD(User, "a scalar query costs one call and no allocation") {
    driver.forget_calls();
    CHECK(allocations_in([&] { (void)device.max_compute_units(); }) == 0);
    CHECK(call_names() == "clGetDeviceInfo");
    CHECK(allocations_in([&] { (void)device.max_work_item_sizes(); }) == 1);
}

TEST_CASE_METHOD(User, "a launch costs no allocation or retain, and asks each only for its queue") {
    // The first one reads the kernel's signature.
    queue.launch(scale, 4, 2.0f, floats);
    driver.forget_calls();
    CHECK(allocations_in([&] { queue.launch(scale, 4, 2.0f, floats); }) == 0);
    CHECK(call_names() == "clSetKernelArg clSetKernelArg clEnqueueNDRangeKernel");
    CHECK(driver.calls().back().get("event") == 0);
}

TEST_CASE_METHOD(User, "a launch after two events costs no allocation or retain, and asks each only for its queue") {
    const clef::Event first = queue.async().launch(scale, 4, 2.0f, floats);
    const clef::Event second = queue.async().marker();
    driver.forget_calls();
    CHECK(allocations_in([&] { queue.async(first, second).launch(scale, 4, 2.0f, floats); }) == 0);
    CHECK(call_names() ==
          "clSetKernelArg clSetKernelArg clGetEventInfo clGetEventInfo clEnqueueNDRangeKernel clReleaseEvent");
    CHECK(driver.calls().at(4).wait_list == std::vector{first.raw(), second.raw()});
}

} // namespace mistakes_test
