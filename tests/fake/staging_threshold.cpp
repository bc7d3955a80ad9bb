// Which transfers a GPU stages, told by the host addresses that the driver is given.
#include "support/fake.hpp"
#include "support/random_bytes.hpp"

#include <clef/staging.hpp>

#include <cstddef>
#include <vector>

namespace staging_threshold_test {

using clef_test::FakeQueue;
using Bytes = std::vector<unsigned char>;

/// How many bytes the recorded calls of `function` moved through memory other than `host`.
std::size_t staged_bytes(fake::Driver& driver, const char* function, const Bytes& host) {
    std::size_t staged = 0;
    for (const fake::Call& call : driver.calls(function)) {
        const bool is_direct = call.get("ptr") - fake::to_word(host.data()) < host.size();
        staged += is_direct ? 0 : call.get<std::size_t>("size");
    }
    return staged;
}

TEST_CASE_METHOD(FakeQueue, "a GPU goes direct below the default threshold, and stages from it on", "[threads]") {
    constexpr std::size_t threshold = clef::StagingOptions{}.threshold_bytes;
    const std::size_t size = GENERATE(threshold - 1, std::size_t{threshold});
    CAPTURE(size);
    // The default number of threads is the machine's, which may be too few to stage at all.
    const clef::Staging staging{queue, {.threads = 4}};
    const clef::Buffer<unsigned char> buffer{context, size};
    const Bytes source = clef_test::random_bytes(size);
    Bytes target(size);

    staging.write(buffer, source);
    staging.read(buffer, target);
    CHECK((target == source));
    const std::size_t up = staged_bytes(driver, "clEnqueueWriteBuffer", source);
    const std::size_t down = staged_bytes(driver, "clEnqueueReadBuffer", target);
    if (size < threshold) {
        CHECK(up == 0);
        CHECK(down == 0);
    } else {
        // A short head goes direct, to wait for earlier commands.
        CHECK(up > size / 100 * 99);
        CHECK(down > size / 100 * 99);
    }
}

} // namespace staging_threshold_test
