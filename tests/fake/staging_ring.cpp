// Staged transfers that go round their ring of pinned memory, on a driver that runs each command as late as it may.
#include "support/fake.hpp"
#include "support/random_bytes.hpp"

#include <clef/detail/staging/uncached_copy.hpp>
#include <clef/staging.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <span>
#include <thread>
#include <vector>

namespace staging_ring_test {

using clef_test::FakeQueue;
using clef_test::random_bytes;
using Bytes = std::vector<unsigned char>;

TEST_CASE_METHOD(FakeQueue, "staging reuses pinned memory only once the device is done with it", "[threads]") {
    const std::size_t threads = GENERATE(1U, 2U, 5U);
    // The last is more than one piece, and no whole number of them.
    const std::size_t block = GENERATE(1U, 333U, 150'001U);
    CAPTURE(threads, block);
    const clef::Staging staging{queue, {.threads = threads, .block_bytes = block, .force = true}};
    const Bytes data = random_bytes(staging.pinned_bytes() * 5 / 2 + 11);
    const clef::Buffer<unsigned char> buffer{context, data.size()};
    driver.defer_commands(true);

    staging.write(buffer, data);
    CHECK(driver.pending_commands() == 0);
    CHECK((queue.read(buffer) == data));
    CHECK((staging.read(buffer) == data));
}

TEST_CASE_METHOD(FakeQueue, "only the caller of a staged transfer queues commands, each for many pieces", "[threads]") {
    const clef::Staging staging{queue, {.threads = 4}};
    const Bytes data(clef::StagingOptions{}.threshold_bytes);
    const clef::Buffer<unsigned char> buffer{context, data.size()};
    std::atomic<int> by_others{0};
    driver.handle(which, "clEnqueueWriteBuffer", [&, caller = std::this_thread::get_id()](const fake::Call&) {
        by_others += std::this_thread::get_id() == caller ? 0 : 1;
        return driver.proceed();
    });
    staging.write(buffer, data);
    CHECK(by_others == 0);
    CHECK(driver.calls("clEnqueueWriteBuffer").size() <= 1 + (data.size() >> 20));
}

TEST_CASE("an uncached copy moves exactly its bytes, at any alignment") {
    const Bytes source = random_bytes(40'000);
    for (const std::size_t size : {0U, 1U, 63U, 64U, 130U, 16'384U, 39'001U}) {
        for (std::size_t start = 0; start < 64; start += 7) {
            CAPTURE(size, start);
            Bytes expected(size + 128);
            Bytes target = expected;
            std::copy_n(source.data() + 3, size, expected.data() + start);
            clef::detail::copy_uncached(std::as_writable_bytes(std::span{target}).data() + start,
                                        std::as_bytes(std::span{source}).data() + 3, size);
            CHECK((target == expected));
        }
    }
}

} // namespace staging_ring_test
