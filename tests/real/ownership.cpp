#include "support/device_fixture.hpp"

#include <clef/api.hpp>

#include <set>
#include <unordered_set>
#include <utility>

namespace ownership_test {

using clef::ErrorCode;
using clef_test::contains;
using clef_test::DeviceFixture;

using Ints = clef::Buffer<int>;

static_assert(!std::is_constructible_v<clef::Context, cl_context>);
static_assert(!std::is_constructible_v<Ints, cl_mem>);
static_assert(!std::is_copy_constructible_v<clef::Kernel>);

TEST_CASE_METHOD(DeviceFixture, "copying retains, and moving doesn't") {
    const Ints original{context, 1};
    {
        Ints copy = original;
        CHECK(original.reference_count() == 2);
        Ints moved = std::move(copy);
        CHECK(original.reference_count() == 2);
        copy = moved;
        CHECK(original.reference_count() == 3);
        moved = Ints{context, 1};
        CHECK(original.reference_count() == 2);
        const Ints& alias = copy;
        copy = alias;
        CHECK(copy == original);
    }
    CHECK(original.reference_count() == 1);
}

TEST_CASE_METHOD(DeviceFixture, "adopt takes over a reference, and retain adds one") {
    cl_mem raw = clef::api::create_buffer(context.raw(), clef::MemFlags::read_write, 8, nullptr).value();
    const Ints adopted = Ints::adopt(raw);
    CHECK(adopted.raw() == raw);
    CHECK(adopted.size() == 2);
    CHECK(Ints::retain(raw).reference_count() == 2);
    CHECK(adopted.reference_count() == 1);
}

TEST_CASE("a null handle is no object", "[no-device]") {
    CHECK_THROWS_WITH(Ints::adopt(nullptr), contains("null"));
    CHECK_THROWS_WITH(clef::Context::retain(nullptr), contains("null"));
    CHECK(clef::Event::try_retain(nullptr).error().code() == ErrorCode::invalid_value);
}

TEST_CASE_METHOD(DeviceFixture, "an object from a query has a reference of its own") {
    const cl_uint before = context.reference_count();
    CHECK(queue.context().reference_count() == before + 1);
    CHECK(context.reference_count() == before);
}

TEST_CASE_METHOD(DeviceFixture, "objects compare and hash by handle") {
    const Ints one{context, 1};
    const Ints two{context, 1};
    CHECK(one != two);
    CHECK((one < two) != (two < one));
    CHECK(one == clef::Memory::retain(one.raw()));
    CHECK(std::set<Ints>{one, two, one}.size() == 2);
    CHECK(std::unordered_set<Ints>{one, two, one}.size() == 2);
}

TEST_CASE_METHOD(DeviceFixture, "a kernel outlives its program, and moves") {
    clef::Kernel kernel = clef::Program::build(context, "kernel void one(global int* x) { *x = 1; }").kernel("one");
    const clef::Kernel moved = std::move(kernel);
    const Ints out{context, 1};
    CHECK(moved.reference_count() == 1);
    queue.launch(moved, 1, out);
    CHECK(queue.read(out) == std::vector{1});
    CHECK_THROWS_WITH(queue.launch(kernel, 1, out), contains("moved from")); // NOLINT(bugprone-use-after-move)
}

TEST_CASE_METHOD(DeviceFixture, "clef::api works on the classes' handles, and returns its errors") {
    const Ints buffer{context, 1};
    const clef::Event filled = queue.async().fill(buffer, 5);
    int value = 0;
    CHECK(clef::api::enqueue_read_buffer(queue.raw(), buffer.raw(), true, 0, sizeof value, &value, filled, nullptr)
              .has_value());
    CHECK(value == 5);

    const clef_test::ExpectDriverErrors refused;
    const auto result = clef::api::create_buffer(context.raw(), clef::MemFlags::read_write, 0, nullptr);
    CHECK(result.error().code() == ErrorCode::invalid_buffer_size);
    CHECK_THAT(result.error().what(), contains("clCreateBuffer failed with CL_INVALID_BUFFER_SIZE (-61)"));
}

} // namespace ownership_test
