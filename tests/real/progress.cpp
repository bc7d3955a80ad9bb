// Commands run, in the order that a plain program expects, though nobody flushes or finishes their queue.
#include "real/feature_fixture.hpp"

#include <clef/profiler.hpp>
#include <clef/staging.hpp>

#include <algorithm>
#include <atomic>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace progress_test {

using clef_test::eventually;
using Status = clef::CommandExecutionStatus;

static_assert(std::is_convertible_v<clef::Mapping<int>&, std::span<const int>>);
static_assert(!std::is_convertible_v<clef::Mapping<int>, std::span<const int>>);

struct Fixture : clef_test::FeatureFixture {
    clef::Buffer<cl_uint> x{context, 1};
    /// Sets an odd number, after a while.
    clef::Kernel slow = clef::Program::build(context, R"(
        kernel void slow(global uint* x, uint rounds) {
            uint v = 1;
            for (uint i = 0; i < rounds; ++i) v = v * v + 12345u + i;
            x[0] = v | 1;
        })")
                            .kernel("slow");

    /// Whether at most `limit` buffers of 8 MiB exist at once, in a loop that gives each launch a new one.
    template <class AfterLaunch>
    bool keeps_at_most(int limit, const clef::Queue& on, AfterLaunch after_launch) const {
        static std::atomic<int> alive;
        bool is_within = true;
        for (int round = 0; round < 48 && is_within; ++round) {
            const clef::Buffer<cl_uint> temporary{context, 2 << 20, clef::uninitialized};
            ++alive;
            temporary.on_destroy([] { --alive; });
            on.launch(slow, 1, temporary, 2000U);
            after_launch();
            // A driver may report a buffer's end from a thread of its own, which a busy machine delays.
            is_within = eventually([limit] { return alive <= limit; });
        }
        on.finish();
        static_cast<void>(eventually([] { return alive <= 2; }));
        return is_within;
    }
};

TEST_CASE_METHOD(Fixture, "polling an event, or giving it a callback, starts its command") {
    const clef::Event polled = queue.async().fill(x, 3U);
    CHECK(eventually([&] { return polled.command_execution_status() == Status::complete; }));
    const auto is_called = std::make_shared<std::atomic<bool>>();
    queue.async().fill(x, 4U).on_complete([is_called] { *is_called = true; });
    CHECK(eventually([&] { return is_called->load(); }));
}

TEST_CASE_METHOD(Fixture, "a command that waits for another queue's event starts that queue") {
    const clef::Queue other{context, device};
    const clef::Event filled = other.async().fill(x, 3U);
    auto pending = queue.async(filled).read(x);
    const bool has_ended = eventually([&] { return pending.event().command_execution_status() == Status::complete; });
    other.flush();
    CHECK(has_ended);
    CHECK(pending.get()[0] == 3);
}

TEST_CASE_METHOD(Fixture, "neither a flush nor a poll blocks behind a user event") {
    const clef::UserEvent gate{context};
    const clef::Event before = queue.async().fill(x, 1U);
    const clef::Event behind = queue.async(gate).fill(x, 2U);
    queue.flush();
    CHECK(eventually([&] { return before.command_execution_status() == Status::complete; }));
    CHECK(clef_test::is_pending(behind));
    gate.complete();
    CHECK(eventually([&] { return behind.command_execution_status() == Status::complete; }));
}

TEST_CASE_METHOD(Fixture, "a loop that never waits holds a bounded amount of memory") {
    CHECK(keeps_at_most(24, queue, [] {}));
}

TEST_CASE_METHOD(Fixture, "a profiler doesn't keep the buffers of commands that have ended") {
    const clef::Profiler profiler;
    const clef::Queue timed{context, device};
    CHECK(keeps_at_most(8, timed, [&] { timed.finish(); }));
}

TEST_CASE_METHOD(Fixture, "any number of commands can be queued behind a user event") {
    const clef::UserEvent gate{context};
    static_cast<void>(queue.async(gate).marker());
    for (cl_uint i = 1; i <= 6; ++i) {
        const clef::Buffer<char> large{context, 64 << 20, clef::uninitialized};
        queue.fill(x, i);
    }
    gate.complete();
    CHECK(queue.read_one(x) == 6);
}

TEST_CASE_METHOD(Fixture, "on an out-of-order queue, a blocking command waits for the commands before it") {
    constexpr auto out_of_order = clef::CommandQueueProperties::out_of_order_exec_mode_enable;
    if (!has(device.get<clef::DeviceInfo::queue_properties>(), out_of_order)) {
        clef_test::skip_unsupported("out-of-order queues");
    }
    const clef::Queue loose{context, device, out_of_order};
    const cl_uint rounds = driver_is(clef_test::oclgrind_21) ? 100 : 3'000'000;
    const auto launch = [&] {
        loose.write_one(x, 0U);
        loose.launch(slow, 1, x, rounds);
    };
    launch();
    CHECK(loose.read_one(x) != 0);
    launch();
    CHECK(loose.map(x)[0] != 0);
    launch();
    CHECK(clef::Staging{loose}.read(x)[0] != 0);
    launch();
    loose.write_one(x, 2U);
    loose.finish();
    CHECK(loose.read_one(x) == 2);
}

TEST_CASE_METHOD(Fixture, "the last Queue waits for its commands, but not behind a user event") {
    const clef::UserEvent gate{context};
    clef::Event behind;
    {
        const clef::Queue own{context, device};
        own.launch(slow, 1, x, 2000U);
        behind = own.async(gate).fill(x, 2U);
    }
    CHECK(queue.read_one(x) % 2 == 1);
    gate.complete();
    CHECK(queue.read_one(x) == 2);
    clef::Queue{context, device}.fill(x, 4U);
    CHECK(queue.read_one(x) == 4);
}

TEST_CASE_METHOD(Fixture, "a call that would block inside a callback is refused") {
    const clef::UserEvent trigger{context};
    const clef::UserEvent never{context};
    std::atomic<int> refusals{0};
    const auto count_refusal = [&refusals](auto call) {
        try {
            call();
        } catch (const clef::Error& error) {
            refusals += std::string_view{error.what()}.find("must not block") != std::string_view::npos ? 1 : 0;
        }
    };
    trigger.on_complete([&] {
        count_refusal([&] { queue.finish(); });
        count_refusal([&] { queue.write_one(x, 1U); });
        count_refusal([&] { never.wait(); });
    });
    trigger.complete();
    CHECK(eventually([&] { return refusals == 3; }));
    never.complete();
}

TEST_CASE_METHOD(Fixture, "waiting for a user event that has failed throws, and the commands behind it don't run") {
    const clef_test::ExpectDriverErrors on_purpose;
    const clef::UserEvent gate{context};
    const clef::Queue own{context, device};
    // Nobody holds this command's event.
    static_cast<void>(own.async(gate).fill(x, 2U));
    gate.fail();
    CHECK_THAT(clef_test::refusal([&] { gate.wait(); }), clef_test::contains("CL_INVALID_OPERATION"));
    CHECK(queue.read_one(x) == 0);
}

} // namespace progress_test
