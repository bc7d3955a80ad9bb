#include "real/feature_fixture.hpp"
#include "support/device_fixture.hpp"
#include "support/error_of.hpp"
#include "support/random_bytes.hpp"

#include <clef/pool.hpp>
#include <clef/staging.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <optional>
#include <span>
#include <thread>
#include <vector>

namespace staging_and_pool_test {

using clef::ErrorCode;
using clef_test::contains;
using clef_test::DeviceFixture;
using clef_test::error_of;
using clef_test::random_bytes;

using Byte = unsigned char;
using Bytes = std::vector<Byte>;

constexpr clef::StagingOptions small_blocks{.threads = 3, .block_bytes = 1000, .force = true};

/// Gives how many of the threads returned true. Catch2's macros are for one thread.
template <class Work>
int count_successes(int count, Work work) {
    std::atomic<int> successes{0};
    std::vector<std::thread> threads;
    threads.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) {
        threads.emplace_back([&, i] { successes += work(static_cast<std::size_t>(i)) ? 1 : 0; });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
    return successes;
}

/// Oclgrind runs a queue's commands on whichever thread waits, with no lock.
void needs_shared_queues() {
    if (clef_test::driver() == "oclgrind") {
        clef_test::skip_unsupported("a queue that threads share");
    }
}

TEST_CASE_METHOD(DeviceFixture, "a pinned array is a range that transfers take") {
    const Bytes data = random_bytes(4099);
    const clef::PinnedArray source{context, data};
    clef::PinnedArray<Byte> target{context, data.size()};
    const clef::Buffer<Byte> buffer{context, data.size()};
    const clef::Transfer up = queue.async().write(buffer, source);
    queue.async(up).read(buffer, target).wait();
    CHECK(Bytes(target.begin(), target.end()) == data);

    const clef::PinnedArray<Byte> moved = std::move(target);
    CHECK(moved[4098] == data[4098]);
    CHECK(clef::PinnedArray<float>{context, 0}.empty());
    CHECK_THAT(error_of([&] { return clef::PinnedArray<float>{context, SIZE_MAX}; }).what(), contains("overflows"));
}

TEST_CASE_METHOD(DeviceFixture, "staging moves exactly its range, at awkward sizes", "[threads]") {
    const clef::Staging staging{queue, small_blocks};
    CHECK(staging.pinned_bytes() == 6000);
    for (const std::size_t size : {0U, 1U, 999U, 1000U, 1001U, 2000U, 2001U, 7000U, 6999U, 50021U}) {
        CAPTURE(size);
        Bytes expected = random_bytes(size + 20);
        const clef::Buffer buffer{context, expected};
        const Bytes data = random_bytes(size, 1);
        staging.write(buffer.slice(7), data);
        std::copy(data.begin(), data.end(), expected.begin() + 7);
        CHECK(queue.read(buffer) == expected);

        Bytes target = random_bytes(size + 20);
        staging.read(buffer.slice(7), std::span{target}.subspan(7, size));
        CHECK(target == expected);
    }
}

// A CPU stages only when forced to. tests/fake/staging_threshold.cpp holds where a GPU starts to stage.
TEST_CASE_METHOD(DeviceFixture, "staging with its default blocks moves small and large ranges, forced or not",
                 "[threads]") {
    const bool force = GENERATE(false, true);
    CAPTURE(force);
    const clef::Staging staging{queue, {.force = force}};
    if (force || has(device.type(), clef::DeviceType::cpu)) {
        CHECK((staging.pinned_bytes() > 0) == force);
    }
    for (const std::size_t count : {std::size_t{5}, clef::StagingOptions{}.threshold_bytes / 4 + 3}) {
        std::vector<cl_uint> data(count);
        std::generate(data.begin(), data.end(), std::minstd_rand{});
        const clef::Buffer<cl_uint> buffer{context, count + 1};
        staging.write(buffer.slice(1), data);
        CHECK((queue.read(buffer.slice(1)) == data));
        CHECK((staging.read(buffer.slice(1)) == data));
    }
}

TEST_CASE_METHOD(DeviceFixture, "staging refuses bad sizes") {
    const clef::Buffer<Byte> buffer{context, 10};
    const clef::Staging staging{queue, small_blocks};
    CHECK_THAT(error_of([&] { staging.write(buffer, Bytes(11)); }).what(), contains("past the end"));
    CHECK_THAT(error_of([&] { return clef::Staging{queue, {.block_bytes = 0}}; }).what(), contains("0 bytes"));
}

TEST_CASE_METHOD(DeviceFixture, "staging waits for earlier commands, on the buffer and on the host", "[threads]") {
    needs_shared_queues();
    const clef::Staging staging{queue, small_blocks};
    const Bytes data = random_bytes(9001);
    const clef::Buffer first{context, data};
    const clef::Buffer<Byte> second{context, data.size()};
    Bytes host(data.size());
    const clef::UserEvent gate{context};
    const clef::Transfer down = queue.async(gate).read(first, host);
    queue.fill(second, Byte{1});
    std::thread opener{[&] {
        std::this_thread::sleep_for(std::chrono::milliseconds{20});
        gate.complete();
    }};
    staging.write(second, host);
    opener.join();
    queue.fill(first, Byte{2});
    CHECK(staging.read(first) == Bytes(data.size(), 2));
    CHECK(queue.read(second) == data);
}

TEST_CASE_METHOD(DeviceFixture, "threads share a staging object", "[threads]") {
    needs_shared_queues();
    const clef::Staging staging{queue, small_blocks};
    CHECK(count_successes(4, [&](std::size_t thread) {
              const clef::Buffer<Byte> buffer{context, 12345};
              bool is_right = true;
              for (std::size_t round = 0; round < 5; ++round) {
                  const Bytes data = random_bytes(12345, thread * 5 + round);
                  staging.write(buffer, data);
                  is_right = is_right && staging.read(buffer) == data;
              }
              return is_right;
          }) == 4);
}

TEST_CASE_METHOD(DeviceFixture, "a pooled buffer has exactly its size, and works as a buffer") {
    const clef::BufferPool pool{queue};
    const auto program =
        clef::Program::build(context, "kernel void flip(global uchar* x) { x[get_global_id(0)] ^= 255; }");
    const clef::Kernel plain = program.kernel("flip");
    const auto typed = program.kernel<clef::Buffer<Byte>>("flip");
    for (const std::size_t size : {1U, 256U, 255U, 1001U, 1024U, 1000U, 1U}) {
        CAPTURE(size);
        const clef::PooledBuffer<Byte> buffer = pool.acquire<Byte>(size);
        Bytes data = random_bytes(size);
        queue.write(buffer, data);
        queue.launch(plain, size, buffer);
        queue.launch(typed, 1, buffer);
        std::for_each(data.begin() + 1, data.end(), [](Byte& byte) { byte ^= 255; });
        CHECK(queue.read(buffer) == data);
    }
    CHECK_THAT(error_of([&] { queue.launch(plain, 1, nullptr, pool.acquire<float>(1)); }).what(), contains("not 2"));
    CHECK(queue.read(pool.acquire<int>(0)).empty());
    CHECK_THAT(pool.try_acquire<int>(SIZE_MAX).error().what(), contains("overflows"));
}

TEST_CASE_METHOD(DeviceFixture, "a pool reuses memory, and keeps no more than its cap") {
    const clef::BufferPool pool{queue, 4096};
    static_cast<void>(pool.acquire<int>(256));
    queue.finish();
    CHECK(pool.held_bytes() == 1024);
    {
        // The driver may take a moment to say that the block is free. Until then, the pool makes others.
        std::vector<clef::PooledBuffer<float>> other_type;
        CHECK(clef_test::eventually([&] {
            if (pool.held_bytes() > 0) {
                other_type.push_back(pool.acquire<float>(250));
            }
            return pool.held_bytes() == 0;
        }));
        std::vector<clef::PooledBuffer<int>> many;
        many.reserve(7);
        for (int i = 0; i < 6; ++i) {
            many.push_back(pool.acquire<int>(256));
        }
        many.push_back(pool.acquire<int>(2000));
        many.erase(many.begin());
        CHECK(pool.held_bytes() == 1024);
    }
    CHECK(pool.held_bytes() == 4096);
    pool.clear();
    CHECK(pool.held_bytes() == 0);
}

TEST_CASE_METHOD(DeviceFixture, "a pool lends nothing that a pending command uses, on any of its queues") {
    const clef::Queue other{context, device};
    const clef::BufferPool pool{{queue, other}};
    const std::size_t size = GENERATE(1024U, 1000U);
    const Bytes data = random_bytes(size);
    const clef::Buffer<Byte> result{context, size};
    const clef::UserEvent gate{context};
    {
        const auto early = pool.acquire<Byte>(size);
        other.write(early, data);
        static_cast<void>(other.async(gate).copy(early, result));
    }
    for (int i = 0; i < 5; ++i) {
        queue.write(pool.acquire<Byte>(size), Bytes(size, 7));
        queue.finish();
    }
    gate.complete();
    CHECK(other.read(result) == data);
}

TEST_CASE_METHOD(DeviceFixture, "a copy of a pooled buffer keeps its memory, and a buffer may outlive its pool") {
    std::optional<clef::BufferPool> pool{std::in_place, queue};
    const std::size_t size = GENERATE(1024U, 1000U);
    const Bytes data = random_bytes(size);
    const bool as_part = GENERATE(false, true);
    const clef::Buffer<Byte> copy = [&] {
        const auto pooled = pool->acquire<Byte>(size);
        return as_part ? pooled.sub_buffer(0, size) : clef::Buffer<Byte>::retain(pooled.raw());
    }();
    queue.write(copy, data);
    for (int i = 0; i < 5; ++i) {
        queue.write(pool->acquire<Byte>(size), Bytes(size, 7));
        queue.finish();
    }
    const auto survivor = pool->acquire<Byte>(size);
    pool.reset();
    queue.copy(copy, survivor);
    CHECK(queue.read(survivor) == data);
}

TEST_CASE_METHOD(DeviceFixture, "a pool needs queues of one context") {
    CHECK_THAT(error_of([] { return clef::BufferPool{clef::List<clef::Queue>{}}; }).what(), contains("at least one"));
    const clef::Queue foreign{clef::Context{device}};
    CHECK(error_of([&] { return clef::BufferPool{{queue, foreign}}; }).code() == ErrorCode::invalid_context);
}

TEST_CASE_METHOD(DeviceFixture, "threads share a pool", "[threads]") {
    needs_shared_queues();
    const std::vector queues{queue, clef::Queue{context}, clef::Queue{context}, clef::Queue{context}};
    const clef::BufferPool pool{queues, 16 << 10};
    CHECK(count_successes(4, [&](std::size_t thread) {
              bool is_right = true;
              for (std::size_t round = 0; round < 40; ++round) {
                  const Bytes data = random_bytes(1024 - round % 3 * 200, thread * 40 + round);
                  const auto result = pool.acquire<Byte>(data.size());
                  {
                      const auto scratch = pool.acquire<Byte>(data.size());
                      queues[thread].write(scratch, data);
                      queues[thread].copy(scratch, result);
                  }
                  is_right = is_right && queues[thread].read(result) == data && pool.held_bytes() <= 16 << 10;
              }
              return is_right;
          }) == 4);
    for (const clef::Queue& each : queues) {
        each.finish();
    }
}

} // namespace staging_and_pool_test
