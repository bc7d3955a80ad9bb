#include "support/device_fixture.hpp"

#include <array>
#include <span>
#include <vector>

namespace buffers_test {

using clef::ErrorCode;
using clef_test::contains;
using clef_test::DeviceFixture;

using clef::Buffer;

TEST_CASE_METHOD(DeviceFixture, "a buffer counts elements and copies its range") {
    std::vector host{1, 2, 3};
    const Buffer buffer{context, host, clef::MemFlags::read_only};
    host[0] = 9;
    CHECK(buffer.size() == 3);
    CHECK(buffer.size_bytes() == 3 * sizeof(int));
    CHECK(clef::has(buffer.flags(), clef::MemFlags::read_only));
    CHECK(queue.read(buffer) == std::vector{1, 2, 3});
    CHECK(queue.read(Buffer<int>::try_create(context, host).value()) == host);
}

TEST_CASE_METHOD(DeviceFixture, "transfers touch only their slice and their range") {
    const Buffer<int> buffer{context, {0, 0, 0, 0, 0}};
    queue.write(buffer, std::array{1});
    queue.write(buffer.slice(1).slice(1, 2), std::vector{2, 3});
    CHECK(queue.read(buffer) == std::vector{1, 0, 2, 3, 0});
    CHECK(queue.read(buffer.slice(3)) == std::vector{3, 0});
    std::vector target{9, 9, 9};
    queue.read(buffer.slice(2), std::span{target}.first(2));
    CHECK(target == std::vector{2, 3, 9});
}

TEST_CASE_METHOD(DeviceFixture, "fill converts its value to the element type") {
    const Buffer<float> buffer{context, 4};
    queue.fill(buffer, 1.0);
    queue.fill(buffer.slice(1, 2), 2);
    CHECK(queue.read(buffer) == std::vector{1.0f, 2.0f, 2.0f, 1.0f});
}

TEST_CASE_METHOD(DeviceFixture, "fill takes an element whose size is no power of two") {
    using Triple = std::array<cl_int, 3>;
    const Buffer<Triple> buffer{context, 4};
    queue.fill(buffer, Triple{});
    queue.fill(buffer.slice(1, 2), Triple{1, 2, 3});
    queue.async().fill(buffer.slice(3), Triple{4, 5, 6}).wait();
    CHECK(queue.read(buffer) == std::vector<Triple>{{0, 0, 0}, {1, 2, 3}, {1, 2, 3}, {4, 5, 6}});
}

TEST_CASE_METHOD(DeviceFixture, "copy goes between buffers and slices") {
    const Buffer<int> source{context, {1, 2, 3}};
    const Buffer<int> target{context, {0, 0, 0, 0, 0, 0}};
    queue.copy(source, target);
    queue.copy(source.slice(1), target.slice(4));
    CHECK(queue.read(target) == std::vector{1, 2, 3, 0, 2, 3});
}

TEST_CASE_METHOD(DeviceFixture, "commands on empty ranges change nothing") {
    const Buffer<int> buffer{context, {1, 2}};
    std::vector<int> none;
    queue.write(buffer, none);
    queue.read(buffer, none);
    queue.fill(buffer.slice(1, 0), 9);
    queue.copy(buffer.slice(2), buffer);
    queue.async().write(buffer, none).wait();
    CHECK(queue.read(buffer.slice(2)).empty());
    CHECK(queue.read(buffer) == std::vector{1, 2});
}

// Without ExpectDriverErrors, so that Oclgrind fails the run if any of these reaches it.
TEST_CASE_METHOD(DeviceFixture, "sizes out of bounds are refused before the driver sees them") {
    const Buffer<int> buffer{context, {1, 2, 3}};
    std::vector<int> four(4);
    const auto past_the_end = contains("run past the end");
    CHECK_THROWS_WITH(queue.write(buffer, four), contains("4 elements at offset 0 run past the end of 3"));
    CHECK_THROWS_WITH(queue.read(buffer, four), past_the_end);
    CHECK_THROWS_WITH(queue.write(buffer.slice(0, 1), std::array{8, 9}), past_the_end);
    CHECK_THROWS_WITH(queue.copy(Buffer<int>{context, four}, buffer), past_the_end);
    CHECK_THROWS_WITH(buffer.slice(4), past_the_end);
    CHECK_THROWS_WITH(buffer.slice(2, SIZE_MAX), past_the_end);
    CHECK_THROWS_WITH(buffer.slice(-1), contains("negative"));
    CHECK_THROWS_WITH(Buffer<int>(context, SIZE_MAX / 4 + 2), contains("overflows"));
    CHECK(Buffer<int>::try_create(context, SIZE_MAX / 4 + 2).error().code() == ErrorCode::invalid_buffer_size);
    CHECK(queue.read(buffer) == std::vector{1, 2, 3});
}

TEST_CASE_METHOD(DeviceFixture, "a buffer of no elements is an error that says so") {
    const clef_test::ExpectDriverErrors refused;
    CHECK_THROWS_WITH(Buffer<int>(context, 0), contains("size 0"));
    CHECK_THROWS_WITH(Buffer<int>(context, std::vector<int>{}), contains("size 0"));
}

} // namespace buffers_test
