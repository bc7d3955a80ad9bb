// A closure may own any object, and runs once whether its command completes or fails.
#include "real/feature_fixture.hpp"

#include <clef/api.hpp>
#include <clef/ext/usm.hpp>
#include <clef/pinned.hpp>
#include <clef/pool.hpp>
#include <clef/staging.hpp>

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

namespace callbacks_test {

using clef::Buffer;
using clef::Queue;
using clef::UserEvent;
using clef_test::eventually;
using Ints = std::vector<int>;
using Status = clef::CommandExecutionStatus;

/// Any object, which its last owner destroys.
using Owned = std::shared_ptr<void>;

template <class Object>
Owned own(Object object) {
    return std::make_shared<Object>(std::move(object));
}

/// Its `alive` is released only after its `object` has been destroyed.
struct Cargo {
    std::shared_ptr<int> alive;
    Owned object;
};

struct Closures : clef_test::FeatureFixture {
    const Buffer<int> buffer{context, Ints(1024, 5)};
    const Buffer<int> other{context, 4};
    const clef::BufferPool pool{queue};
    Ints host = Ints(1024);

    [[nodiscard]] clef::BufferPool used_pool() const {
        clef::BufferPool used{queue};
        queue.fill(used.acquire<int>(256), 1);
        return used;
    }

    /// A way to make each object that waits, queues a command or flushes when it is destroyed.
    [[nodiscard]] std::vector<std::pair<const char*, std::function<Owned()>>> makers() {
        std::vector<std::pair<const char*, std::function<Owned()>>> all{
            {"Transfer", [&] { return own(queue.async().read(buffer, host)); }},
            {"PendingRead", [&] { return own(queue.async().read(buffer)); }},
            {"PinnedArray", [&] { return own(clef::PinnedArray<int>{context, 4}); }},
            {"Mapping", [&] { return own(queue.map(buffer)); }},
            {"PendingMapping", [&] { return own(queue.async().map(buffer)); }},
            {"PooledBuffer", [&] { return own(pool.acquire<int>(256)); }},
            {"BufferPool", [&] { return own(used_pool()); }},
            {"Staging", [&] { return own(clef::Staging{queue, {.threads = 2, .block_bytes = 64, .force = true}}); }},
            {"Queue", [&] { return own(queue); }}};
        if (device.try_get<clef::DeviceInfo::svm_capabilities>().value_or({}) != clef::DeviceSvmCapabilities{}) {
            all.emplace_back("Svm", [&] { return own(clef::Svm<int>{queue, 4}); });
        }
        if (device.has_extension("cl_intel_unified_shared_memory")) {
            all.emplace_back("Usm", [&] { return own(clef::Usm<int>{queue, 4, clef::UsmKind::host}); });
        }
        return all;
    }

    /// For each such object, `hand_over(gate, closure)` gives a closure that owns it to the driver, behind the gate.
    template <class HandOver>
    void check_each_object(HandOver hand_over) {
        const clef_test::ExpectDriverErrors asks_for_svm;
        for (const auto& [name, make] : makers()) {
            INFO(name);
            const auto alive = std::make_shared<int>();
            const UserEvent gate{context};
            hand_over(gate, [cargo = Cargo{alive, make()}](auto...) {});
            gate.complete();
            queue.finish();
            REQUIRE(eventually([&] { return alive.use_count() == 1; }));
        }
    }
};

TEST_CASE_METHOD(Closures, "an event's closure may own any object", "[threads]") {
    check_each_object(
        [&](const UserEvent& gate, auto closure) { queue.async(gate).fill(other, 1).on_complete(std::move(closure)); });
}

TEST_CASE_METHOD(Closures, "a buffer's closure may own any object", "[threads]") {
    check_each_object([&](const UserEvent& gate, auto closure) {
        const Buffer<int> brief{context, 4};
        brief.on_destroy(std::move(closure));
        static_cast<void>(queue.async(gate).fill(brief, 1));
    });
}

TEST_CASE_METHOD(Closures, "a native kernel may own any object, and is destroyed if it never runs", "[threads]") {
    if (!has(device.execution_capabilities(), clef::DeviceExecCapabilities::native_kernel)) {
        clef_test::skip_unsupported("native kernels");
    }
    const clef_test::ExpectDriverErrors on_purpose;
    const auto calls = std::make_shared<int>(0);
    const Queue doomed{context};
    const UserEvent failing{context};
    const clef::Event never = doomed.async(failing).launch_native([calls] { ++*calls; });
    failing.fail();
    CHECK_THROWS(never.wait());
    CHECK(eventually([&] { return calls.use_count() == 1; }));
    CHECK(*calls == 0);

    check_each_object([&](const UserEvent& gate, auto closure) {
        static_cast<void>(queue.async(gate).launch_native(std::move(closure)));
    });
}

TEST_CASE_METHOD(Closures, "a closure may own the transfer that it is called for, or one that ends later",
                 "[threads]") {
    const bool ends_later = GENERATE(false, true);
    if (ends_later && skips_on(clef_test::oclgrind_21, "a wait on another thread")) {
        return;
    }
    const auto alive = std::make_shared<int>();
    const UserEvent gate{context};
    const UserEvent second_gate{context};
    const clef::Event first = queue.async(gate).fill(other, 1);
    clef::Transfer down = ends_later ? queue.async(second_gate).read(buffer, host) : queue.async().read(buffer, host);
    const clef::Event watched = ends_later ? first : down.event();
    watched.on_complete([cargo = Cargo{alive, own(std::move(down))}] {});
    gate.complete();
    watched.wait();
    if (ends_later) {
        CHECK(clef_test::is_pending(second_gate));
        CHECK(alive.use_count() == 2);
    }
    second_gate.complete();
    REQUIRE(eventually([&] { return alive.use_count() == 1; }));
    queue.finish();
    CHECK(host == Ints(1024, 5));
}

/// Notes the calls of its closures.
struct Calls {
    std::atomic<int> count{0};
    std::atomic<Status> status{Status::queued};

    static auto closure(const std::shared_ptr<Calls>& calls) {
        return [calls](Status reached) {
            calls->status = reached;
            ++calls->count;
        };
    }
};

/// Which event a closure is set on. The last two never run, and go straight to their end.
enum class Watched { fill, marker, gate };

/// Sets a closure on an event behind a gate, before or after that completes or fails. Gives the status of its one call.
Status only_call(const Closures& fixture, Watched which, Status status, bool is_late, bool fails) {
    const auto calls = std::make_shared<Calls>();
    const Queue own_queue{fixture.context};
    const UserEvent gate{fixture.context};
    const clef::Event command =
        which == Watched::marker ? own_queue.async(gate).marker() : own_queue.async(gate).fill(fixture.other, 1);
    const clef::Event& watched = which == Watched::gate ? gate : command;
    if (!is_late) {
        watched.on_status(status, Calls::closure(calls));
    }
    fails ? gate.fail(clef::ErrorCode::out_of_resources) : gate.complete();
    own_queue.flush();
    if (is_late) {
        static_cast<void>(clef::api::wait_for_events({command.raw()}));
        watched.on_status(status, Calls::closure(calls));
    }
    REQUIRE(eventually([&] { return calls.use_count() == 1; }));
    CHECK(calls->count == 1);
    static_cast<void>(clef::api::wait_for_events({command.raw()}));
    return calls->status;
}

TEST_CASE_METHOD(Closures, "a closure runs once, whether it is set early or late, and learns of a failure",
                 "[threads]") {
    const clef_test::ExpectDriverErrors on_purpose;
    for (const Status status : {Status::submitted, Status::running, Status::complete}) {
        for (const Watched which : {Watched::fill, Watched::marker, Watched::gate}) {
            for (const bool is_late : {false, true}) {
                CAPTURE(status, which, is_late);
                const Status reached = only_call(*this, which, status, is_late, false);
                CHECK((reached <= status && reached >= Status::complete));
                // A command may be submitted before it fails.
                const Status failed = only_call(*this, which, status, is_late, true);
                CHECK((failed < Status::complete || status == Status::submitted));
            }
        }
    }
}

TEST_CASE_METHOD(Closures, "a command behind an event that has already failed never runs, and its queue goes on") {
    const UserEvent gate{context};
    gate.fail(clef::ErrorCode::out_of_resources);
    const auto failure = clef_test::contains("CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST");
    // NVIDIA may refuse the command itself, with another code.
    const auto refusal = driver_is(clef_test::nvidia_580) ? clef_test::contains("CL_OUT_OF_RESOURCES") : failure;
    CHECK_THAT(clef_test::refusal([&] { queue.async(gate).read(buffer, host).wait(); }), failure || refusal);
    CHECK_THAT(clef_test::refusal([&] { queue.async(gate).fill(buffer, 7).wait(); }), failure || refusal);
    CHECK(host == Ints(1024));
    CHECK(queue.read(buffer) == Ints(1024, 5));
}

} // namespace callbacks_test
