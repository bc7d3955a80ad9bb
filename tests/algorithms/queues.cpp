// The algorithms among events, threads, caches, profilers and shared memory.
#include "algorithms/fixture.hpp"
#include "support/temporary_folder.hpp"

#include <clef/profiler.hpp>
#include <clef/program_cache.hpp>

#include <numeric>
#include <thread>

namespace algorithms_test {

TEST_CASE("through async() an algorithm waits for its events, and the host doesn't") {
    const Target& on = target();
    if (clef_test::driver() == "oclgrind") {
        clef_test::skip_unsupported("commands behind a user event, which block its flush");
    }
    const clef::Buffer<cl_uint> keys{on.context, {3, 1, 2}};
    const clef::Buffer<cl_uint> none{on.context, 0};
    const clef::UserEvent gate{on.context};
    const clef::Event sorted = on.gpu.async(gate).sort(keys);
    const clef::Event nothing = on.gpu.async(std::vector{sorted}).sort(none);
    const clef::PendingValue<std::size_t> above =
        on.gpu.async(sorted, std::optional{nothing}).count_if(keys, clef::expr("x > limit").with("limit", 1U));
    CHECK(sorted.command_execution_status() != clef::CommandExecutionStatus::complete);
    gate.complete();
    CHECK(above.get() == 2);
    CHECK(on.queue.read(keys) == std::vector<cl_uint>{1, 2, 3});
}

TEST_CASE_METHOD(Seeded,
                 "in an out-of-order queue, an algorithm comes after the commands before it and before those after") {
    const Target& on = target();
    constexpr auto out_of_order = clef::CommandQueueProperties::out_of_order_exec_mode_enable;
    if (!has(on.device.queue_on_host_properties(), out_of_order) || clef_test::driver() == "oclgrind") {
        clef_test::skip_unsupported("out-of-order queues");
    }
    const clef::Queue queue{on.context, out_of_order};
    const clef::Algorithms gpu{queue};
    auto host = numbers<cl_uint>(200'000);
    const clef::Buffer source{on.context, host};
    const clef::Buffer<cl_uint> first{on.context, host.size()};
    const clef::Buffer<cl_uint> second{on.context, host};
    const clef::Buffer<cl_uint> third{on.context, host.size()};
    std::sort(host.begin(), host.end());
    for (int round = 0; round < 3; ++round) {
        queue.copy(source, first);
        // The two share scratch memory, though no event orders them.
        const clef::Event other = gpu.async().sort(second);
        gpu.sort(first);
        queue.copy(first, third);
        queue.finish();
        CHECK(queue.read(second) == host);
        CHECK(queue.read(third) == host);
    }
}

TEST_CASE("threads share one Algorithms, beside another context's") {
    if (clef_test::driver() == "oclgrind") {
        clef_test::skip_unsupported("threads");
    }
    const Target* const targets[] = {&target(), &target(), &target("portable")};
    bool is_right[std::size(targets)]{};
    std::vector<std::thread> threads;
    threads.reserve(std::size(targets));
    for (std::size_t i = 0; i < std::size(targets); ++i) {
        threads.emplace_back([&on = *targets[i], &right = is_right[i], i] {
            Seeded seeded{std::mt19937_64{i}};
            right = true;
            for (int round = 0; round < 5; ++round) {
                auto host = seeded.numbers<cl_int>(40'000 + i);
                const clef::Buffer keys{on.context, host};
                on.gpu.sort(keys);
                std::sort(host.begin(), host.end());
                right = right &&
                        on.gpu.reduce(keys, cl_long{0}) == std::accumulate(host.begin(), host.end(), cl_long{0}) &&
                        on.queue.read(keys) == host;
            }
        });
    }
    std::for_each(threads.begin(), threads.end(), [](std::thread& thread) { thread.join(); });
    CHECK(std::count(std::begin(is_right), std::end(is_right), true) == 3);
}

TEST_CASE("a new value builds nothing, a cache spares the build, and a profiler shows the algorithm's name") {
    const clef_test::TemporaryFolder folder;
    const clef::ProgramCache cache{{.folder = folder.path}};
    const clef::Profiler profiler;
    const clef::Context context{clef::default_device()};
    const clef::Queue queue{context};
    const clef::Buffer<cl_int> values{context, {1, 2}};
    for (const int run : {0, 1}) {
        const clef::Algorithms gpu{queue, cache};
        gpu.transform(values, values, clef::expr("x + more").with("more", 10 + run));
        gpu.transform(values, values, clef::expr("x + more").with("more", 100));
    }
    CHECK(queue.read(values) == std::vector{222, 223});
    // A kernel that allows smaller groups than its device is built a second time, for those.
    const std::size_t builds = clef_test::driver() == "rusticl" ? 2 : 1;
    CHECK(cache.statistics().misses == builds);
    CHECK(cache.statistics().hits == builds);
    const auto rows = profiler.rows();
    const auto row = std::find_if(rows.begin(), rows.end(), [](const auto& one) { return one.name == "transform"; });
    REQUIRE(row != rows.end());
    CHECK(row->calls == 4);
}

TEST_CASE("a sort's scratch is about one more copy of its keys, and a scan's under a hundredth") {
    const Target& on = target();
    if (clef_test::driver() == "oclgrind") {
        clef_test::skip_unsupported("a million elements in a simulator");
    }
    const clef::Buffer<cl_uint> keys{on.context, 1 << 20};
    on.gpu.release_scratch();
    CHECK(on.gpu.scratch_bytes() == 0);
    on.gpu.exclusive_scan(keys, keys);
    CHECK(on.gpu.scratch_bytes() < keys.size_bytes() / 100);
    on.gpu.sort(keys);
    const std::size_t held = on.gpu.scratch_bytes();
    CHECK(held > keys.size_bytes());
    // Groups of 32 have small tiles, each with a table.
    CHECK(held < keys.size_bytes() * (clef_test::driver() == "rusticl" ? 15 : 12) / 10);
    on.gpu.sort(keys.slice(1));
    CHECK(on.gpu.scratch_bytes() == held);
}

TEST_CASE_METHOD(Seeded, "the algorithms take shared memory, and slices of it") {
    const Target& on = target();
    if (on.device.api_version() < clef::Version{2, 0} ||
        on.device.svm_capabilities() == clef::DeviceSvmCapabilities{}) {
        clef_test::skip_unsupported("shared virtual memory");
    }
    auto host = numbers<cl_int>(50'001);
    const clef::Svm<cl_int> shared{on.queue, host.size()};
    on.queue.write(shared, host);
    on.gpu.sort(shared.slice(1));
    std::sort(host.begin() + 1, host.end());
    CHECK(on.queue.read(shared) == host);
    CHECK(on.gpu.reduce(shared, cl_long{0}) == std::accumulate(host.begin(), host.end(), cl_long{0}));
    CHECK_THROWS_WITH(on.gpu.transform(shared.slice(0, 9), shared.slice(1), "x"), clef_test::contains("overlaps"));
}

} // namespace algorithms_test
