#include "support/device_fixture.hpp"

#include <clef/api.hpp>

#include <chrono>
#include <optional>
#include <stdexcept>
#include <thread>
#include <vector>

namespace events_test {

using clef::Buffer;
using clef_test::DeviceFixture;

bool is_complete(const clef::Event& event) {
    return event.command_execution_status() == clef::CommandExecutionStatus::complete;
}

TEST_CASE_METHOD(DeviceFixture, "an event describes its command") {
    const Buffer<int> buffer{context, 2};
    const clef::Event event = queue.async().fill(buffer, 7);
    event.wait();
    CHECK(is_complete(event));
    CHECK(event.command_type() == clef::CommandType::fill_buffer);
    CHECK(event.command_queue() == queue);
    CHECK(queue.read(buffer) == std::vector{7, 7});
}

TEST_CASE_METHOD(DeviceFixture, "profiling gives ordered times, on a queue that has it") {
    needs_times();
    const clef::Queue timed{context, clef::CommandQueueProperties::profiling_enable};
    const Buffer<int> buffer{context, 1024};
    const clef::Event event = timed.async().fill(buffer, 7);
    event.wait();
    const auto times = event.profiling();
    CHECK(times.queued() <= times.submit());
    CHECK(times.submit() <= times.start());
    CHECK(times.start() <= times.end());
    CHECK(event.duration_ns() == times.end() - times.start());
}

TEST_CASE_METHOD(DeviceFixture, "duration_ns waits for its command") {
    needs_times();
    const clef_test::ExpectDriverErrors asks_before_the_end;
    const clef::Queue timed{context, clef::CommandQueueProperties::profiling_enable};
    const Buffer<int> buffer{context, 1 << 20};
    const clef::Event event = timed.async().fill(buffer, 7);
    const cl_ulong duration = event.duration_ns();
    event.wait();
    CHECK(duration > 0);
    CHECK(duration == event.profiling().end() - event.profiling().start());
}

TEST_CASE_METHOD(DeviceFixture, "a command waits for every event of its list") {
    const clef::Queue second{context};
    const Buffer<int> buffer{context, {0, 0}};
    std::vector<int> result(2);
    const auto fill = [&](int index) {
        clef::Event event = queue.async().fill(buffer.slice(index, 1), index + 1);
        queue.flush();
        return event;
    };

    SECTION("one that may not be there") {
        std::optional<clef::Event> previous;
        previous = queue.async(previous).fill(buffer.slice(0, 1), 1);
        previous = queue.async(previous).fill(buffer.slice(1, 1), 2);
        queue.flush();
        second.async(previous).read(buffer, result).wait();
    }
    SECTION("variables") {
        const clef::Event one = fill(0);
        const clef::Event two = fill(1);
        second.async(one, two).read(buffer, result).wait();
    }
    SECTION("temporaries that a stored async() outlives") {
        const auto after = second.async(fill(0), fill(1));
        after.read(buffer, result).wait();
    }
    SECTION("on the host, an event and a transfer") {
        const clef::Event one = fill(0);
        clef::Event::wait_all(one, second.async(one, fill(1)).read(buffer, result));
    }
    SECTION("a vector") {
        const std::vector events{fill(0), fill(1)};
        second.async(events).read(buffer, result).wait();
    }
    SECTION("a temporary vector") {
        const auto after = second.async(std::vector{fill(0), fill(1)});
        after.read(buffer, result).wait();
    }
    SECTION("an empty vector") {
        fill(0).wait();
        fill(1).wait();
        second.async(std::vector<clef::Event>{}).read(buffer, result).wait();
    }
    SECTION("through a command that has nothing to do") {
        second.async(fill(0), fill(1)).fill(buffer.slice(2), 9).wait();
        second.read(buffer, result);
    }
    CHECK(result == std::vector{1, 2});
}

TEST_CASE_METHOD(DeviceFixture, "a pending event holds a command back") {
    const Buffer<int> buffer{context, {0, 0}};
    const clef::Event ended = queue.async().fill(buffer, 1);
    ended.wait();
    const auto gate = clef::Event::adopt(clef::api::create_user_event(context.raw()).value());
    const bool as_vector = GENERATE(false, true);
    const clef::Event held =
        as_vector ? queue.async(std::vector{ended, gate}).fill(buffer, 7) : queue.async(ended, gate).fill(buffer, 7);

    // Time enough for a driver that starts commands at once to have run it.
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
    CHECK_FALSE(is_complete(held));
    clef::api::set_user_event_status(gate.raw(), CL_COMPLETE).value();
    held.wait();
    CHECK(queue.read(buffer) == std::vector{7, 7});
}

TEST_CASE_METHOD(DeviceFixture, "transfers and launches chain") {
    const auto program =
        clef::Program::build(context, "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }");
    const Buffer<int> buffer{context, 2};
    const std::vector source{1, 2};
    std::vector<int> result(2);
    const clef::Transfer up = queue.async().write(buffer, source);
    const clef::Event done = queue.async(up).launch(program.kernel("twice"), 2, buffer);
    queue.async(up, done).read(buffer, result).wait();
    CHECK(result == std::vector{2, 4});
    CHECK(is_complete(up.event()));
}

TEST_CASE_METHOD(DeviceFixture, "a Transfer has ended once it is gone") {
    const std::vector expected(1 << 18, 7);
    const Buffer<int> buffer{context, expected};
    std::vector<int> result(expected.size());
    std::vector<clef::Event> events;

    SECTION("by unwinding") {
        const auto leave = [&] {
            const clef::Transfer down = queue.async().read(buffer, result);
            events.push_back(down.event());
            throw std::runtime_error("leave");
        };
        CHECK_THROWS_WITH(leave(), "leave");
        CHECK(is_complete(events.at(0)));
    }
    SECTION("by assignment") {
        clef::Transfer transfer = queue.async().read(buffer, result);
        events.push_back(transfer.event());
        transfer = queue.async().write(buffer, expected);
        CHECK(is_complete(events.at(0)));
    }
    CHECK((result == expected));
}

} // namespace events_test
