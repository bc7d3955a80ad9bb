#include "support/device_fixture.hpp"

#include <clef/ext/usm.hpp>
#include <clef/profiler.hpp>

#include <map>
#include <span>
#include <thread>

namespace profiler_test {

struct Profiled {
    clef::Profiler profiler;

    [[nodiscard]] clef::Profiler::Row row(const std::string& name) const {
        const auto rows = profiler.rows();
        const auto found = std::find_if(rows.begin(), rows.end(), [&](const auto& one) { return one.name == name; });
        REQUIRE(found != rows.end());
        return *found;
    }
};

struct Fixture : Profiled, clef_test::DeviceFixture {
    clef::Buffer<int> numbers{context, 1024};
};

constexpr const char* source = "kernel void count(global int* x) { x[get_global_id(0)] += 1; }";

TEST_CASE_METHOD(Fixture, "a profiler's totals are the driver's own times, for the queues of every thread") {
    needs_times();
    const clef::Program program = clef::Program::build(context, source);
    constexpr std::size_t launches = 70;
    std::vector<clef::Event> events[2];
    std::vector<std::jthread> threads;
    for (std::vector<clef::Event>& own : events) {
        threads.emplace_back([&] {
            const clef::Queue own_queue{context, device};
            const clef::Buffer<int> x{context, std::vector<int>(64)};
            const clef::Kernel count = program.kernel("count");
            for (std::size_t i = 0; i < launches; ++i) {
                own.push_back(own_queue.async().launch(count, 64, x));
            }
            own_queue.finish();
        });
        // Oclgrind can't run the queues of one context at once.
        if (clef_test::driver() == "oclgrind") {
            threads.back().join();
        }
    }
    threads.clear();

    std::uint64_t expected_ns = 0;
    for (const std::vector<clef::Event>& own : events) {
        for (const clef::Event& event : own) {
            expected_ns += event.duration_ns();
        }
    }
    const clef::Profiler::Row count = row("count");
    CHECK(count.is_kernel);
    CHECK(count.calls == 2 * launches);
    CHECK(count.untimed_calls == 0);
    CHECK(count.device_ns == expected_ns);
}

TEST_CASE_METHOD(Fixture, "a profiler counts the bytes of each kind of transfer") {
    std::vector<int> host(1024);
    const clef::Buffer<int> other{context, 1024};
    queue.write(numbers, host);
    queue.write(numbers.slice(0, 10), std::span{host}.first(10));
    queue.fill(numbers.slice(8, 100), 1);
    queue.copy(numbers.slice(0, 50), other);
    queue.read_rect(numbers, {.row_pitch = 32}, host, {.row_pitch = 32}, {5, 3});
    static_cast<void>(queue.map(numbers.slice(4, 20)));
    static_cast<void>(queue.read(numbers));
    std::map<std::string, std::uint64_t> expected{{"write buffer", 4136}, {"fill buffer", 400},
                                                  {"copy buffer", 200},   {"read buffer rect", 60},
                                                  {"map buffer", 80},     {"read buffer", 4096}};
    if (device.image_support()) {
        const clef::Image image{context, {clef::ChannelOrder::rgba, clef::ChannelType::float_}, clef::image_2d(4, 2)};
        queue.fill(image, cl_float4{});
        queue.copy(numbers, image);
        static_cast<void>(queue.read<float>(image));
        expected.insert({{"fill image", 128}, {"copy buffer to image", 128}, {"read image", 128}});
    }
    queue.finish();

    std::map<std::string, std::uint64_t> seen;
    for (const clef::Profiler::Row& one : profiler.rows()) {
        if (one.bytes > 0) {
            seen[one.name] = one.bytes;
        }
    }
    CHECK(seen == expected);
    CHECK(row("write buffer").calls == 2);
    CHECK(row("write buffer").untimed_calls == (measures_times() ? 0U : 2U));
}

TEST_CASE_METHOD(Fixture, "a profiler counts the bytes of a fill of USM, and none for a migration") {
    if (!device.has_extension("cl_intel_unified_shared_memory")) {
        clef_test::skip_unsupported("cl_intel_unified_shared_memory");
    }
    const clef::Usm<int> shared{queue, 16, clef::UsmKind::shared};
    queue.fill(shared, 1);
    queue.migrate(shared, clef::MemMigrationFlags::host);
    queue.finish();
    CHECK(row("mem fill INTEL").bytes == 64);
    CHECK(row("migrate mem INTEL").bytes == 0);
}

TEST_CASE_METHOD(Fixture, "a profiler doesn't wait for a command that is held back") {
    needs_times();
    const clef::UserEvent gate{context};
    const clef::Event filled = queue.async(gate).fill(numbers, 1);
    CHECK(row("fill buffer").untimed_calls == 1);
    gate.complete();
    filled.wait();
    CHECK(row("fill buffer").untimed_calls == 0);
}

TEST_CASE_METHOD(Fixture, "a driver without a clock gives no times, and a profiler says so") {
    if (measures_times()) {
        clef_test::skip_unsupported("the driver has a clock");
    }
    using clef_test::contains;
    const clef::Event filled = queue.async().fill(numbers, 1);
    queue.finish();
    CHECK_THROWS_WITH(filled.duration_ns(), contains("rusticl") && contains("measures no times"));
    CHECK_THROWS_WITH(filled.profiling().queued(), contains("measures no times"));
    CHECK(row("fill buffer").device_ns == 0);
    CHECK(row("fill buffer").untimed_calls == 1);
    CHECK_THAT(profiler.summary(), contains("measures no times") && !contains(" ns"));
}

} // namespace profiler_test
