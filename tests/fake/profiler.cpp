#include "support/fake.hpp"
#include "support/temporary_folder.hpp"

#include <clef/profiler.hpp>

#include <thread>

namespace profiler_test {

using clef_test::contains;
using clef_test::FakeQueue;

/// `queue` is older than the profiler, and `timed` is newer. Every command takes 2 microseconds.
struct Profiled : FakeQueue {
    clef::Profiler profiler{3};
    clef::Queue timed{context, device};
    clef::Buffer<int> numbers{context, 512};

    Profiled() { take_ns(2000); }

    void take_ns(cl_ulong duration) {
        driver.answer(nullptr, CL_PROFILING_COMMAND_START, fake::bytes_of(cl_ulong{1000}));
        driver.answer(nullptr, CL_PROFILING_COMMAND_END, fake::bytes_of(1000 + duration));
    }
};

std::string trace_of(const clef::Profiler& profiler) {
    const clef_test::TemporaryFolder folder;
    profiler.write_trace(folder.path / "trace.json");
    std::ostringstream text;
    text << std::ifstream{folder.path / "trace.json"}.rdbuf();
    return text.str();
}

bool is_timed(const clef::Queue& queue) {
    return clef::has(queue.properties(), clef::CommandQueueProperties::profiling_enable);
}

TEST_CASE_METHOD(Profiled, "a summary lists the longest time first, and says what it could not time") {
    timed.fill(numbers, 1);
    timed.fill(numbers, 2);
    queue.fill(numbers, 3);
    CHECK(profiler.rows().at(0).bytes_per_second == clef_test::Approx(2048 / 2e-6));
    take_ns(12'000);
    timed.launch(clef::Program::build(context, "kernel void scale() {}").kernel("scale"), 8);
    CHECK(profiler.summary() == "Command          Calls  Device time   Share        Bytes           Rate\n"
                                "scale                1     12.00 us   75.0%\n"
                                "fill buffer          3      4.00 us   25.0%     6.00 KiB   976.56 MiB/s\n"
                                "\n"
                                "The times leave out 1 of the calls. Those have not ended, have failed, or are on a "
                                "queue made before the profiler.\n");
}

TEST_CASE_METHOD(FakeQueue, "queues keep times, and commands make events, only while a profiler exists") {
    const clef::Buffer<int> numbers{context, 4};
    std::optional<clef::Profiler> outer{std::in_place};
    {
        const clef::Profiler inner;
        CHECK(is_timed(clef::Queue{context}));
        CHECK(
            is_timed(clef::Queue{context, device, clef::QueueProperties{}.priority_khr(clef::QueuePriorityKhr::low)}));
        queue.fill(numbers, 1);
        CHECK(inner.rows().at(0).calls == 1);
    }
    queue.fill(numbers, 1);
    CHECK(outer->rows().at(0).calls == 2);

    outer.reset();
    CHECK_FALSE(is_timed(clef::Queue{context}));
    driver.forget_calls();
    queue.fill(numbers, 1);
    CHECK(driver.calls("clEnqueueFillBuffer").at(0).get("event") == 0);
}

TEST_CASE_METHOD(Profiled, "a profiler holds few events and a limited trace, however many commands there are") {
    const std::size_t objects_before = driver.leaks().size();
    driver.forget_calls();
    for (int i = 0; i < 1000; ++i) {
        timed.fill(numbers, i);
    }
    CHECK(driver.leaks().size() <= objects_before + 64);
    CHECK(driver.calls("clWaitForEvents").empty());
    CHECK(driver.calls("clGetEventInfo").size() + driver.calls("clGetEventProfilingInfo").size() < 2200);
    CHECK(profiler.rows().at(0).device_ns == 1000ULL * 2000);

    CHECK_THAT(trace_of(profiler), contains(R"("commandsLeftOut":997)"));
    const clef_test::TemporaryFolder folder;
    CHECK_THROWS_WITH(profiler.write_trace(folder.path / "absent" / "trace.json"),
                      contains("absent") && contains("No such file"));
}

TEST_CASE_METHOD(FakeQueue, "a trace keeps names as text, and gives commands that overlap a row each") {
    driver.answer(device.raw(), CL_DEVICE_NAME, fake::text("\"}]\\\n"));
    driver.answer(nullptr, CL_PROFILING_COMMAND_END, fake::bytes_of(cl_ulong{1'002'003}));
    driver.answer(nullptr, CL_PROFILING_COMMAND_START, fake::bytes_of(cl_ulong{0}));
    const clef::Profiler profiler;
    const clef::Queue timed{context, device};
    timed.marker();
    timed.marker();
    CHECK_THAT(trace_of(profiler), contains(R"("name":"\u0022}]\u005c\u000a")") && contains(R"("dur":1002.003,)") &&
                                       contains(R"("name":"queue 1, overlapping")"));
}

TEST_CASE_METHOD(Profiled, "a refused command is not counted, and one with no times has none") {
    driver.fail_call(1, CL_OUT_OF_RESOURCES, "clEnqueueFillBuffer");
    CHECK_THROWS(timed.fill(numbers, 1));
    CHECK(profiler.rows().empty());
    driver.refuse(nullptr, CL_PROFILING_COMMAND_END, CL_PROFILING_INFO_NOT_AVAILABLE);
    timed.fill(numbers, 1);
    CHECK(profiler.rows().at(0).untimed_calls == 1);
    CHECK(profiler.rows().at(0).share == 0);
}

TEST_CASE_METHOD(Profiled, "profilers come, go and are read while threads queue commands", "[threads]") {
    std::vector<std::jthread> threads(3);
    for (std::jthread& thread : threads) {
        thread = std::jthread{[&] {
            const clef::Queue own{context, device};
            const clef::Buffer<int> own_numbers{context, 8};
            for (int i = 0; i < 200; ++i) {
                own.fill(own_numbers, i);
            }
        }};
    }
    for (int i = 0; i < 20; ++i) {
        const clef::Profiler brief;
        static_cast<void>(brief.summary() + profiler.summary());
    }
    threads.clear();
    CHECK(profiler.rows().at(0).calls == 600);
    CHECK(profiler.rows().at(0).device_ns == 600ULL * 2000);
}

} // namespace profiler_test
