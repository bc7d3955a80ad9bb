// The sanitizer's checks of the order of commands.
#include "real/sanitizer_fixture.hpp"
#include "support/skip.hpp"

#include <clef/profiler.hpp>

#include <future>
#include <thread>

namespace sanitizer_order_test {

using clef::Buffer;
using clef_test::contains;

struct Ordered : clef_test::SanitizerFixture {
    Buffer<float> x{context, 64};
    Buffer<float> y{context, 64};
};

TEST_CASE_METHOD(Ordered, "a missing event between two queues is found, even beside a profiler that polls") {
    const clef::Profiler profiler;
    SECTION("a kernel, then a read") {
        queue.launch(number, 64, x, 0, 1);
        CHECK(profiler.rows().size() == 1);
        CHECK_THAT(mistake_of([&] { return other.read(x); }),
                   contains("a race on bytes 4 to 255 of a buffer of 256") &&
                       contains("\n  kernel 'number' writes parameter 0 (global float* out); launched") &&
                       contains("\n  a transfer reads it"));
    }
    SECTION("a fill, then a kernel") {
        queue.fill(x, 1.0F);
        CHECK_THAT(mistake_of([&] { other.launch(add, 64, x, y); }),
                   contains("a fill writes it") && contains("kernel 'add' uses parameter 0 (global const float* x)"));
    }
    SECTION("a kernel that reads, then a write") {
        queue.launch(add, 64, x, y);
        CHECK_THAT(mistake_of([&] { other.write(x, Floats(64)); }), contains("a race"));
    }
    SECTION("a kernel that writes, then one that reads") {
        queue.launch(number, 64, x, 0, 1);
        CHECK_THAT(mistake_of([&] { other.launch(copy, 64, x, y); }), contains("a race"));
    }
    SECTION("two kernels that write the same element") {
        queue.launch(put, 33, x, 0, 1.0F);
        CHECK_THAT(mistake_of([&] { other.launch(put, 32, x, 32, 2.0F); }), contains("a race on bytes 128 to 131"));
    }
    SECTION("a flush, and an event of the wrong command") {
        const clef::Event earlier = queue.async().fill(y, 1.0F);
        queue.fill(x, 1.0F);
        queue.flush();
        CHECK_THAT(mistake_of([&] { other.async(earlier).copy(x, y); }), contains("a race"));
    }
    SECTION("another thread") {
        std::thread{[&] { queue.fill(x, 1.0F); }}.join();
        CHECK_THAT(mistake_of([&] { return other.read(x); }), contains("a race"));
    }
}

TEST_CASE_METHOD(Ordered, "every way of ordering two queues is silent") {
    const clef::Event written = queue.async().launch(put, 64, x, 0, 1.0F);
    SECTION("a wait list") { other.async(written).copy(x, y); }
    SECTION("a barrier") { other.async(written).barrier(); }
    SECTION("a marker") { other.async(queue.async().marker()).barrier(); }
    SECTION("a wait") { written.wait(); }
    SECTION("finish") { queue.finish(); }
    SECTION("a blocking call") { queue.write(y, Floats(64)); }
    SECTION("a poll") {
        while (written.command_execution_status() != clef::CommandExecutionStatus::complete) {
        }
    }
    SECTION("a callback") {
        const auto ended = std::make_shared<std::promise<void>>();
        written.on_complete([ended] { ended->set_value(); });
        ended->get_future().wait();
    }
    CHECK(other.read(x) == Floats(64, 1));
}

TEST_CASE_METHOD(Ordered, "a user event orders a command behind those that are queued later") {
    const clef::UserEvent gate{context};
    other.async(gate).copy(x, y);
    queue.write(x, Floats(64, 1));
    gate.complete();
    CHECK(other.read(y) == Floats(64, 1));
}

TEST_CASE_METHOD(Ordered, "commands that only may conflict are silent") {
    SECTION("kernels that write the even and the odd elements") {
        queue.launch(number, 32, x, 0, 2);
        other.launch(number, 32, x, 1, 2);
    }
    SECTION("kernels that read through pointers that aren't const") {
        const Buffer<float> z{context, 64};
        queue.launch(copy, 64, x, y);
        other.launch(copy, 64, x, z);
    }
    SECTION("a kernel and a transfer on two halves") {
        queue.launch(put, 32, x, 0, 1.0F);
        other.write(x.slice(32), Floats(32, 2));
    }
    SECTION("kernels on neighbouring sub-buffers") {
        const Buffer<float> whole{context, 2 * alignment()};
        queue.launch(put, alignment(), whole.sub_buffer(0, alignment()), 0, 1.0F);
        other.launch(put, alignment(), whole.sub_buffer(alignment(), alignment()), 0, 2.0F);
    }
    CHECK_NOTHROW(other.finish());
}

TEST_CASE_METHOD(Ordered, "an out-of-order queue orders commands only by events and barriers") {
    const auto flag = clef::CommandQueueProperties::out_of_order_exec_mode_enable;
    if (!has(device.get<clef::DeviceInfo::queue_on_host_properties>(), flag)) {
        clef_test::skip_unsupported("no out-of-order queues");
    }
    const clef::Queue unordered{context, device, flag};
    const clef::Event filled = unordered.async().fill(x, 1.0F);
    CHECK_THAT(mistake_of([&] { unordered.async().copy(x, y); }), contains("a race"));
    unordered.async(filled).copy(x, y);
    unordered.async().marker();
    CHECK_THAT(mistake_of([&] { unordered.async().fill(y, 2.0F); }), contains("a race"));
    unordered.barrier();
    unordered.launch(add, 64, x, y);
    CHECK(unordered.read(y) == Floats(64, 2));
}

TEST_CASE_METHOD(Ordered, "a command on mapped memory is found") {
    {
        const auto written = queue.map(x);
        CHECK_THAT(mistake_of([&] { queue.launch(add, 64, x, y); }),
                   contains("kernel 'add' uses memory that is mapped for writing: bytes 0 to 255 of a buffer of 256"));
        CHECK_THAT(mistake_of([&] { queue.copy(x, y); }), contains("a copy uses memory that is mapped"));
    }
    {
        const auto read = queue.map(x.slice(0, 8), clef::MapFlags::read);
        queue.launch(add, 64, x, y);
        queue.fill(x.slice(8), 1.0F);
        CHECK_THAT(mistake_of([&] { queue.fill(x, 1.0F); }), contains("mapped for reading"));
    }
    queue.fill(x, 1.0F);
}

TEST_CASE_METHOD(Ordered, "a host range that changes under an unfinished write is found") {
    Floats host(64, 1);
    SECTION("at the wait") {
        const clef::Transfer written = queue.async().write(x, host);
        host[63] = 2;
        CHECK_THAT(mistake_of([&] { written.wait(); }), contains("a host range of 256 bytes changed under"));
    }
    SECTION("at the next call, if a destructor did the waiting") {
        {
            const clef::Transfer written = queue.async().write(x, host);
            host[0] = 2;
        }
        CHECK_THAT(mistake_of([&] { queue.finish(); }), contains("changed under an unfinished write"));
    }
    SECTION("but not if a later read changes it") {
        const clef::Transfer written = queue.async().write(x, host);
        queue.launch(put, 64, x, 0, 3.0F);
        queue.read(x, host);
        CHECK(host == Floats(64, 3));
    }
}

TEST_CASE_METHOD(Ordered,
                 "threads that write their own parts of one buffer are silent, and each gets its own mistake") {
    if (clef_test::driver() == "oclgrind") {
        clef_test::skip_unsupported("its calls are not thread-safe");
    }
    std::vector<std::future<std::string>> threads;
    threads.reserve(4);
    for (int part = 0; part < 4; ++part) {
        threads.push_back(std::async(std::launch::async, [&, part] {
            const clef::Queue own{context, device};
            for (int round = 1; round <= 20; ++round) {
                own.launch(put, 16, x, 16 * part, static_cast<float>(round));
            }
            return mistake_of([&] { own.launch(put, 1, x, 70 + part, 1.0F); });
        }));
    }
    for (std::size_t part = 0; part < threads.size(); ++part) {
        CHECK_THAT(threads[part].get(), contains("element " + std::to_string(70 + part) + " of a buffer of 64"));
    }
    CHECK(queue.read(x) == Floats(64, 20));
}

} // namespace sanitizer_order_test
