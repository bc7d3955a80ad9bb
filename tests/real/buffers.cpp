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

TEST_CASE_METHOD(DeviceFixture, "a buffer of no elements takes commands as an empty vector would") {
    std::vector<int> none;
    const Buffer<int> full{context, {1, 2}};
    for (const Buffer<int>& empty :
         {Buffer<int>(context, 0), Buffer<int>(context, none), full.sub_buffer(1, 0), Buffer<int>::wrap(context, none),
          Buffer<int>::try_create(context, 0).value(), Buffer<char>(context, 0).reinterpret<int>()}) {
        const Buffer<int> copy = empty.sub_buffer(0, 0);
        CHECK(empty.raw() == nullptr);
        CHECK(Buffer<int>{empty}.size() == 0);
        CHECK(empty.size_bytes() == 0);
        queue.write(empty, none);
        queue.read(empty, none);
        queue.async().fill(empty, 9).wait();
        queue.copy(empty, full);
        queue.copy(empty, copy);
        queue.migrate(empty);
        queue.migrate({empty, full});
        CHECK(queue.read(empty.slice(0)).empty());
        CHECK(queue.async().read(empty).get().empty());
        CHECK(queue.map(empty).empty());
        CHECK_THROWS_WITH(queue.copy(full, empty), contains("past the end of 0 elements"));
    }
    CHECK(queue.read(full) == std::vector{1, 2});
    CHECK_THROWS_WITH(Buffer<int>(clef::Context{}, 0), contains("the context is empty"));
}

TEST_CASE_METHOD(DeviceFixture, "a kernel gets null for a buffer of no elements, and never one that was moved from") {
    const clef::Kernel kernel =
        clef::Program::build(context, "kernel void is_null(global int* x, global int* answer) { *answer = !x; }")
            .kernel("is_null");
    const Buffer<int> answer{context, {7}};
    Buffer<int> empty{context, 0};
    queue.launch(kernel, 1, answer, answer);
    CHECK(queue.read_one(answer) == 0);
    queue.launch(kernel, 1, empty, answer);
    CHECK(queue.read_one(answer) == 1);

    const Buffer<int> taken = std::move(empty);
    CHECK(taken.size() == 0);
    // NOLINTBEGIN(bugprone-use-after-move)
    CHECK_THROWS_WITH(queue.launch(kernel, 1, empty, answer), contains("moved from"));
    CHECK_THROWS_WITH(queue.fill(empty, 0), contains("moved from"));
    // NOLINTEND(bugprone-use-after-move)
}

TEST_CASE_METHOD(DeviceFixture, "one element is read or written by its index") {
    const Buffer<float> buffer{context, {1.0f, 2.0f, 3.0f, 4.0f}};
    CHECK(queue.read_one(buffer) == 1.0f);
    CHECK(queue.read_one(buffer.slice(1), 2) == 4.0f);
    queue.write_one(buffer, 5);
    queue.write_one(buffer.slice(1), 6.0, 1);
    queue.async().write_one(buffer, 7, 3).wait();
    CHECK(queue.read(buffer) == std::vector{5.0f, 2.0f, 6.0f, 7.0f});
    CHECK_THROWS_WITH(queue.read_one(buffer, 4), contains("at offset 4 run past the end of 4"));
    CHECK_THROWS_WITH(queue.write_one(buffer.slice(0, 1), 0, 1), contains("past the end"));
}

TEST_CASE_METHOD(DeviceFixture, "a read through async() owns its memory, wherever it is moved") {
    const Buffer<int> buffer{context, {1, 2, 3}};
    const clef::UserEvent gate{context};
    std::vector<clef::PendingRead<int>> reads;
    reads.push_back(queue.async(gate).read(buffer));
    queue.fill(buffer, 9);
    reads.push_back(queue.async().read(buffer.slice(1)));
    CHECK(reads[0].event().command_execution_status() > clef::CommandExecutionStatus::complete);
    gate.complete();
    CHECK(reads[0].get() == std::vector{1, 2, 3});
    CHECK_THROWS_WITH(reads[0].get(), contains("already"));
    reads[0] = std::move(reads[1]);
    CHECK(reads[0].get() == std::vector{9, 9});
}

TEST_CASE_METHOD(DeviceFixture, "a buffer converts to the slice of all its elements") {
    const auto clear_last = [&](clef::Slice<int> part) { queue.write_one(part, 0, part.size() - 1); };
    const Buffer<int> buffer{context, {1, 2, 3}};
    clear_last(buffer);
    clear_last(buffer.slice(0, 1));
    CHECK(queue.read(buffer) == std::vector{0, 2, 0});
}

} // namespace buffers_test
