// A range of an unlucky size runs in parts, and acts as one command.
#include "support/device_fixture.hpp"
#include "support/kernel_disguises.hpp"
#include "support/temporary_folder.hpp"

#include <clef/api.hpp>
#include <clef/detail/program/records.hpp>
#include <clef/detail/split/verdicts.hpp>
#include <clef/profiler.hpp>
#include <clef/program_cache.hpp>
#include <clef/source.hpp>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>

namespace split_launches_test {

using clef::Buffer;
using clef::CommandQueueProperties;
using clef::Event;
using clef::NDRange;
using clef::Program;

constexpr const char* source = R"(
    #define AT(d, start) (get_global_id(d) - (start))
    size_t place(int4 start, int4 size) { return (AT(2, start.z) * size.y + AT(1, start.y)) * size.x + AT(0, start.x); }
    kernel void visit(global int* counts, int4 start, int4 size) { atomic_inc(counts + place(start, size)); }
    kernel void tell_size(global int* out) { out[get_global_id(0)] = get_global_size(0); })";

/// Counts the launches that the driver gets, by the hook that a Profiler uses.
struct PartCounter {
    static inline std::size_t parts = 0;
    static constexpr clef::detail::Observer observer{
        [](cl_command_queue) noexcept {},
        [](const clef::detail::QueuedCommand& command) noexcept { parts = command.events.size(); }};

    template <class Launch>
    static std::size_t parts_of(Launch launch) {
        parts = 0;
        clef::detail::current_observer = &observer;
        launch();
        clef::detail::current_observer = nullptr;
        return parts;
    }
};

struct Fixture : clef_test::DeviceFixture {
    /// A prime that is unlucky on this device. A CPU with many cores needs more work-items for that.
    std::size_t prime =
        has(device.type(), clef::DeviceType::cpu) && device.max_compute_units() > 12 ? 1'000'003 : 13'001;
    Program program = Program::build(context, source);
    clef::Kernel visit = program.kernel("visit");
    Buffer<int> counts = zeros(prime);
    cl_int4 row{{static_cast<int>(prime), 1, 1, 0}};

    [[nodiscard]] Buffer<int> zeros(std::size_t count) const { return Buffer<int>{context, std::vector<int>(count)}; }

    [[nodiscard]] bool is_all(const Buffer<int>& buffer, int value) const {
        const std::vector<int> values = queue.read(buffer);
        return std::all_of(values.begin(), values.end(), [&](int each) { return each == value; });
    }

    std::size_t parts_of(const clef::Kernel& kernel) const {
        return PartCounter::parts_of([&] { queue.launch(kernel, prime, counts, cl_int4{}, row); });
    }
};

TEST_CASE_METHOD(Fixture, "each work-item of an unlucky range runs once") {
    const auto typed = program.kernel<Buffer<int>, cl_int4, cl_int4>("visit");
    for (const NDRange& range : {NDRange{prime}, NDRange{prime}.offset(77), NDRange{prime, 2}.offset(5, 1000),
                                 NDRange{3, prime}, NDRange{1, 2, prime}.offset(1, 2, 3)}) {
        cl_int4 start{};
        cl_int4 size{{1, 1, 1, 0}};
        std::copy(range.offsets().begin(), range.offsets().end(), &start.s[0]);
        std::copy(range.global_sizes().begin(), range.global_sizes().end(), &size.s[0]);
        CAPTURE(size.s[0], size.s[1], size.s[2], start.s[0]);
        // The spare elements would show a work-item beyond the end.
        const auto items = static_cast<std::size_t>(size.s[0]) * static_cast<std::size_t>(size.s[1] * size.s[2]);
        const Buffer<int> seen = zeros(items + 1024);
        CHECK(PartCounter::parts_of([&] { queue.launch(visit, range, seen, start, size); }) > 1);
        queue.launch(typed, range, seen, start, size);
        std::vector<int> expected(items + 1024);
        std::fill_n(expected.begin(), items, 2);
        CHECK((queue.read(seen) == expected));
    }
}

TEST_CASE_METHOD(Fixture, "a launch stays whole if it is lucky, has a local size, or its kernel could tell") {
    const auto parts = [&](const NDRange& range) {
        return PartCounter::parts_of([&] { queue.launch(visit, range, counts, cl_int4{}, row); });
    };
    CHECK(parts(prime) == 2);
    CHECK(parts(NDRange{prime}.local(1)) == 1);
    CHECK(parts(prime / 256 * 256) == 1);
    CHECK(parts(1009) == 1);
    CHECK(PartCounter::parts_of([&] { queue.launch(program.kernel("tell_size"), prime, counts); }) == 1);
    CHECK(is_all(counts, static_cast<int>(prime)));
}

TEST_CASE_METHOD(Fixture, "a program without a source stays whole, unless it comes from the cache") {
    CHECK(parts_of(Program::link(context, {Program::from_source(context, source).compile()}).kernel("visit")) == 1);
    CHECK(parts_of(Program::from_binaries(context, {device}, program.binaries()).build().kernel("visit")) == 1);

    const clef_test::TemporaryFolder folder;
    const clef::ProgramCache cache{{.folder = folder.path}};
    CHECK(parts_of(cache.build(context, source).kernel("visit")) == 2);
    const Program loaded = cache.build(context, source);
    CHECK(cache.statistics().hits == 1);
    CHECK(parts_of(loaded.kernel("visit")) == 2);
    CHECK(is_all(counts, 4));
    queue.launch(loaded.kernel("tell_size"), prime, counts);
    CHECK(is_all(counts, static_cast<int>(prime)));
}

TEST_CASE_METHOD(Fixture, "a source that was joined with its headers runs in parts") {
    const std::string text = clef::join_source({{"main.cl", "#include \"visit.h\"\n"}}, {{"visit.h", source}});
    CHECK(parts_of(Program::build(context, text).kernel("visit")) == 2);
    CHECK(is_all(counts, 1));
}

TEST_CASE_METHOD(Fixture, "a program is judged once for all its kernels") {
    CHECK(parts_of(visit) == 2);
    REQUIRE(clef::detail::set_recorded(program.raw(), &clef::detail::ProgramRecord::verdicts,
                                       std::vector<clef::detail::KernelVerdict>{{"visit"}}));
    CHECK(parts_of(program.kernel("visit")) == 1);
}

TEST_CASE_METHOD(Fixture, "a program that is built again is judged again") {
    const Program twice = Program::build(context, "kernel void k(global int* p) { p[get_global_id(0)] = V; }", "-DV=1");
    // A launch would do too, but a driver may hold its kernel for a while, and then refuses to build again.
    clef::detail::Attempt attempt;
    CHECK(clef::detail::verdict_on(attempt, twice.kernel("k").raw()).is_splittable);
    queue.launch(twice.build("-DV=get_global_size(0)").kernel("k"), prime, counts);
    CHECK(is_all(counts, static_cast<int>(prime)));
}

TEST_CASE_METHOD(Fixture, "private arrays that fit only in small groups don't overflow PoCL's stack") {
    if (!clef_test::driver().starts_with("pocl")) {
        clef_test::skip_unsupported("PoCL's stack");
    }
    const auto parts_with = [&](const char* size) {
        const Program sized = Program::build(context, R"(
            #define ZEROED(name) int name[SIZE] = {0}
            kernel void k(global int* p) {
                ZEROED(a);
                int i = get_global_id(0);
                for (int j = 0; j < SIZE; j += 500) a[j + p[i]] = 7;
                p[i] = a[p[i]];
            })",
                                             size);
        queue.fill(counts, 0);
        const std::size_t parts = PartCounter::parts_of([&] { queue.launch(sized.kernel("k"), prime, counts); });
        CHECK(is_all(counts, 7));
        return parts;
    };
    CHECK(parts_with("-DSIZE=65536") == 1);
    CHECK(parts_with("-DSIZE=1000") == 2);
}

TEST_CASE_METHOD(Fixture, "neighbours that each loop long finish their loops") {
    // Some drivers end a loop once the work-items that run side by side have made 65,535 rounds between them.
    const Program looping = Program::build(context, R"(kernel void k(global int* p) {
        int id = get_global_id(0), sum = 0;
        for (int round = 0; round < 2 + p[id]; ++round) {
            for (int i = 0; i < (id == round ? 40000 : 0); ++i) sum += 1 + (sum >> 30);
        }
        p[id] = sum;
    })");
    queue.launch(looping.kernel("k"), prime, counts);
    const std::vector<int> sums = queue.read(counts);
    CHECK(sums[0] == 40000);
    CHECK(sums[1] == 40000);
}

TEST_CASE_METHOD(Fixture, "each kernel is split or left whole by what it reaches") {
    const Program mixed = Program::build(context, R"(
        #define ASK(what) get_global_##what(0)
        typedef struct { float unused[65536]; } Table;
        #ifdef SERIAL
        uint total(void) { return 1; }
        #else
        ulong (total)(void) { return ASK(size); }
        #endif
        int to_pipeline(int x) { return x + 1; }
        kernel void plain(global int* p) { p[ASK(id)] = to_pipeline(p[ASK(id)]); }
        kernel void tell(global int* p) { p[ASK(id)] = total(); })");
    CHECK(PartCounter::parts_of([&] { queue.launch(mixed.kernel("plain"), prime, counts); }) == 2);
    CHECK(is_all(counts, 1));
    queue.launch(mixed.kernel("tell"), prime, counts);
    CHECK(is_all(counts, static_cast<int>(prime)));
}

TEST_CASE_METHOD(Fixture, "a profiler sees one command for all the parts, and advises where there can be none") {
    needs_times();
    const clef::Profiler profiler;
    const clef::Queue timed{context, device};
    const Event done = timed.async().launch(visit, prime, counts, cl_int4{}, row);
    timed.finish();
    REQUIRE(clef::detail::first_part_of(done.raw()) != done.raw());
    REQUIRE(profiler.rows().size() == 1);
    CHECK(profiler.rows()[0].calls == 1);
    CHECK(profiler.rows()[0].device_ns == done.duration_ns());
    timed.launch(visit, prime, counts, cl_int4{}, row);
    timed.finish();
    CHECK(profiler.rows()[0].calls == 2);
    CHECK(profiler.rows()[0].untimed_calls == 0);

    const clef::Kernel tell_size = program.kernel("tell_size");
    timed.launch(tell_size, prime / 256 * 256, counts);
    CHECK(profiler.summary().find("rounded_up") == std::string::npos);
    timed.launch(tell_size, prime, counts);
    timed.launch(tell_size, prime, counts);
    timed.finish();
    CHECK(profiler.summary().find("Kernel 'tell_size': the size of 2 of its launches") != std::string::npos);
    CHECK(profiler.summary().find("rounded_up") != std::string::npos);
}

TEST_CASE_METHOD(Fixture, "the wait list holds back every part, and the event waits for all") {
    const bool is_out_of_order = GENERATE(false, true);
    const auto flags =
        is_out_of_order ? CommandQueueProperties::out_of_order_exec_mode_enable : CommandQueueProperties{};
    if (is_out_of_order && !has(device.queue_on_host_properties(), flags)) {
        clef_test::skip_unsupported("out-of-order queues");
    }
    // A launch that has run once has nothing left to compile, so a part that ignored the gate would run at once.
    const clef::Queue gated{context, device, flags};
    gated.async().launch(visit, prime, counts, cl_int4{}, row).wait();
    const clef::UserEvent gate{context};
    const Event filled = gated.async(gate).fill(counts, 5);
    const Event done = gated.async(filled).launch(visit, prime, counts, cl_int4{}, row);
    // Oclgrind's flush would block.
    if (clef_test::driver() != "oclgrind") {
        gated.flush();
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{30});
    gate.complete();
    std::vector<int> seen(prime);
    gated.async(done).read(counts, seen).wait();
    CHECK((seen == std::vector(prime, 6)));
    CHECK(done.command_type() == clef::CommandType::ndrange_kernel);
}

TEST_CASE_METHOD(Fixture, "no part runs after a wait list fails") {
    if (clef_test::driver() == "oclgrind" || clef_test::driver() == "rusticl") {
        clef_test::skip_unsupported("failed wait lists");
    }
    const clef::Queue gated{context, device};
    const clef::UserEvent gate{context};
    const Event done = gated.async(gate).launch(visit, prime, counts, cl_int4{}, row);
    gate.fail();
    CHECK_THROWS_AS(done.wait(), clef::Error);
    CHECK(is_all(counts, 0));
}

TEST_CASE_METHOD(Fixture, "an event's times span the parts, through every object that holds it") {
    needs_times();
    const clef::Queue timed{context, device, CommandQueueProperties::profiling_enable};
    Event done = timed.async().launch(visit, prime, counts, cl_int4{}, row);
    done.wait();
    cl_event raw = done.raw();
    const Event first = Event::retain(clef::detail::first_part_of(raw));
    REQUIRE(first != done);
    clef::api::retain_event(raw).value();
    {
        const Event adopted = Event::adopt(raw);
    }
    const clef::ProfilingInfoView times = done.profiling();
    done = {};
    CHECK(times.queued() == first.profiling().queued());
    CHECK(times.start() == first.profiling().start());
    CHECK(times.end() >= first.profiling().end());
    CHECK(Event::retain(raw).duration_ns() == times.end() - times.start());
}

TEST_CASE_METHOD(Fixture, "a disguised kernel gives what it gives when the driver launches it whole") {
    const std::string rounds = clef_test::environment("CLEF_DISGUISES");
    for (unsigned seed = 0; seed < (rounds.empty() ? 3 : std::stoul(rounds)); ++seed) {
        const std::string function = seed % 3 == 0 ? "get_global_id" : clef_test::revealing_functions[seed / 3 % 6];
        const clef_test::Disguised text = clef_test::Disguiser{seed, seed % 3 == 0}.kernel(function);
        CAPTURE(text.options, text.source);
        const auto built = [&] {
            const clef_test::ExpectDriverErrors some_compilers_refuse;
            return Program::try_build(context, text.source, text.options);
        }();
        if (!built) {
            CHECK(seed % 3 != 0);
            continue;
        }
        const clef::Kernel kernel = built->kernel("k");
        const Buffer<cl_ulong> ours{context, std::vector<cl_ulong>(prime)};
        const Buffer<cl_ulong> whole{context, std::vector<cl_ulong>(prime)};
        CHECK(PartCounter::parts_of([&] { queue.launch(kernel, prime, ours); }) == (seed % 3 == 0 ? 2 : 1));
        cl_mem raw = whole.raw();
        clef::api::set_kernel_arg(kernel.raw(), 0, sizeof(cl_mem), &raw).value();
        clef::api::enqueue_nd_range_kernel(queue.raw(), kernel.raw(), 1, nullptr, &prime, nullptr, {}, nullptr).value();
        CHECK((queue.read(ours) == queue.read(whole)));
    }
}

} // namespace split_launches_test
