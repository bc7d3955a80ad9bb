// A call that blocks returns only when its commands have ended, whoever has flushed the queue.
#include "real/feature_fixture.hpp"

#include <clef/staging.hpp>

#include <array>
#include <atomic>
#include <chrono>
#include <span>
#include <thread>

namespace blocking_test {

using clef_test::FeatureFixture;

/// Flushes a queue over and over from another thread, as a BufferPool that threads share does now and then.
class Flusher {
public:
    explicit Flusher(const clef::Queue& queue)
        : thread_([this, flushed = queue] {
              while (!is_stopping_) {
                  flushed.flush();
              }
          }) {}
    Flusher(const Flusher&) = delete;
    Flusher& operator=(const Flusher&) = delete;
    ~Flusher() {
        is_stopping_ = true;
        thread_.join();
    }

private:
    std::atomic<bool> is_stopping_{false};
    std::thread thread_;
};

/// How often `round_trip(number)` gives another number back, in a tenth of a second of trying.
template <class RoundTrip>
int misses(RoundTrip round_trip) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds{100};
    int number = 0;
    int missed = 0;
    do {
        ++number;
        missed += round_trip(number) != number ? 1 : 0;
    } while (std::chrono::steady_clock::now() < end);
    return missed;
}

TEST_CASE_METHOD(FeatureFixture, "finish waits for commands that have been flushed") {
    const clef::Buffer<int> buffer{context, std::size_t{1} << 20};
    for (int round = 1; round <= 5; ++round) {
        int last = 0;
        queue.fill(buffer, round);
        const clef::Transfer read = queue.async().read(buffer.slice(buffer.size() - 1, 1), std::span{&last, 1});
        queue.flush();
        queue.finish();
        CHECK(last == round);
        CHECK(read.event().command_execution_status() == clef::CommandExecutionStatus::complete);
    }
}

TEST_CASE_METHOD(FeatureFixture, "a transfer blocks while another thread flushes its queue", "[threads]") {
    if (driver_is(clef_test::oclgrind_21)) {
        clef_test::skip_unsupported("a queue that threads share");
    }
    const clef::Buffer<int> buffer{context, 1};
    const clef::Image image{context, {clef::ChannelOrder::r, clef::ChannelType::signed_int32}, clef::image_2d(1, 1)};
    const clef::Staging staging{queue};
    // It outlives every round, so that a call that returns early gives a wrong number and not a crash.
    std::array host{0};

    const auto through = [&host](auto write, auto read) {
        return [&host, write, read](int number) {
            host[0] = number;
            write();
            // A write that isn't over would pass this on, and a read that isn't would leave it.
            host[0] = 0;
            read();
            return host[0];
        };
    };

    const Flusher flusher{queue};
    CHECK(misses(through([&] { queue.write(buffer, host); }, [&] { queue.read(buffer, host); })) == 0);
    CHECK(misses(through([&] { queue.write(image, host); }, [&] { queue.read(image, host); })) == 0);
    CHECK(misses(through([&] { staging.write(buffer, host); }, [&] { staging.read(buffer, host); })) == 0);
    CHECK(misses(through([&] { queue.write_rect(buffer, {}, host, {}, {1}); },
                         [&] { queue.read_rect(buffer, {}, host, {}, {1}); })) == 0);
    CHECK(misses([&](int number) {
              queue.fill(buffer, number);
              return queue.map(buffer, clef::MapFlags::read)[0];
          }) == 0);
    CHECK(misses([&](int number) {
              host[0] = number;
              const clef::Transfer written = queue.async().write(image, host);
              return queue.map<int>(image, clef::MapFlags::read).row(0)[0];
          }) == 0);
}

} // namespace blocking_test
