// Buffers and vectors that are large enough to take the quicker ways.
#include "real/feature_fixture.hpp"
#include "support/device_fixture.hpp"

#include <clef/staging.hpp>

#include <vector>

namespace large_transfers_test {

using clef::MemFlags;
using Words = std::vector<cl_ulong>;

/// A little more than `bytes`. A mark on every page shows a misplaced piece, and is quick without optimization.
Words marked(std::size_t bytes) {
    Words words(bytes / sizeof(cl_ulong) + 3);
    for (std::size_t i = 0; i < words.size(); i += 499) {
        words[i] = i + 1;
    }
    words.back() = 42;
    return words;
}

struct Large : clef_test::DeviceFixture {
    Words host = marked(clef::detail::large_copy_bytes);
};

TEST_CASE_METHOD(Large, "a large buffer has its own copy of the range, whatever the host may do with it") {
    const clef::Buffer<cl_ulong> seen{context, host.size()};
    for (const MemFlags flags : {MemFlags::read_only, MemFlags::host_no_access}) {
        CAPTURE(clef::to_string(flags));
        const clef::Buffer buffer{context, host, flags};
        ++host.back();
        queue.copy(buffer, seen);
        const Words result = queue.read(seen);
        --host.back();
        CHECK(has(buffer.flags(), flags));
        CHECK((result == host));
    }
}

TEST_CASE_METHOD(Large, "making a large buffer doesn't wait for a command that a user event holds back") {
    const clef::Buffer<cl_ulong> small{context, 1};
    const clef::UserEvent gate{context};
    const clef::Event held = queue.async(gate).fill(small, cl_ulong{1});
    const clef::Buffer buffer{context, host};
    CHECK(clef_test::is_pending(held));
    gate.complete();
    CHECK(queue.read_one(buffer, host.size() - 1) == 42);
}

TEST_CASE_METHOD(Large, "staging fills a new buffer, and reads it into a large new vector", "[threads]") {
    host = marked(std::size_t{32} << 20);
    const clef::Staging staging{queue, {.threads = 4, .force = true}};
    const clef::Buffer<cl_ulong> buffer{context, host.size()};
    staging.write(buffer, host);
    CHECK((staging.read(buffer) == host));
}

} // namespace large_transfers_test
