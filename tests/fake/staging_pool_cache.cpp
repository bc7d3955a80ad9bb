#include "support/fake.hpp"
#include "support/random_bytes.hpp"
#include "support/temporary_folder.hpp"

#include <clef/pool.hpp>
#include <clef/program_cache.hpp>
#include <clef/staging.hpp>

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <set>
#include <thread>
#include <vector>

namespace staging_pool_cache_test {

using clef::ErrorCode;
using clef_test::contains;
using clef_test::error_of;
using clef_test::FakeQueue;
using clef_test::random_bytes;

using Byte = unsigned char;

/// Fails the first call of `action`, then the second, and so on. `action` may throw only the driver's error.
template <class Action>
void fail_each_call(fake::Driver& driver, Action action) {
    for (std::size_t nth = 1;; ++nth) {
        CAPTURE(nth);
        driver.fail_call(nth, CL_INVALID_OPERATION);
        try {
            action();
        } catch (const clef::Error& error) {
            CHECK(error.code() == ErrorCode::invalid_operation);
        }
        if (driver.failed_call().empty()) {
            CHECK(nth > 5);
            driver.fail_call(SIZE_MAX, CL_INVALID_OPERATION);
            return;
        }
    }
}

TEST_CASE_METHOD(FakeQueue, "staging goes direct where it would gain nothing") {
    const clef::StagingOptions options{.threads = 4, .block_bytes = 4096, .threshold_bytes = 16384};
    const clef::Staging staging{queue, options};
    const auto data = random_bytes(16384);
    const clef::Buffer<Byte> buffer{context, data.size()};
    const auto commands_for = [&](const auto& target, const auto& source) {
        driver.forget_calls();
        staging.write(target, source);
        return driver.calls("clEnqueueWriteBuffer").size();
    };
    CHECK(commands_for(buffer, data) > 1);
    CHECK(commands_for(buffer, random_bytes(16383)) == 1);
    CHECK(commands_for(buffer, clef::PinnedArray{context, data}) == 1);
    CHECK(commands_for(clef::Buffer<Byte>{context, data.size(), clef::MemFlags::alloc_host_ptr}, data) == 1);
    CHECK(clef::Staging{clef::Queue{clef::Context{device_of(which, 1)}}, options}.pinned_bytes() == 0);
    CHECK(clef::Staging{queue, {.threads = 3}}.pinned_bytes() == 0);
}

TEST_CASE_METHOD(FakeQueue, "a staged transfer that fails midway throws, and leaves nothing pending", "[threads]") {
    const clef::Staging staging{queue, {.threads = 3, .block_bytes = 100, .force = true}};
    const auto data = random_bytes(1234);
    const clef::Buffer<Byte> buffer{context, data.size()};
    driver.defer_commands(true);
    for (const std::string call : {"clEnqueueWriteBuffer", "clEnqueueReadBuffer", "clFlush", "clWaitForEvents"}) {
        for (const std::size_t nth : {1U, 2U, 7U, 12U}) {
            // Each piece is waited for a second time, by its guard, which has no error to report.
            if (call == "clWaitForEvents" && nth > 1) {
                continue;
            }
            CAPTURE(call, nth);
            driver.fail_call(nth, CL_OUT_OF_RESOURCES, call);
            const auto error = error_of([&] {
                staging.write(buffer, data);
                return staging.read(buffer);
            });
            CHECK_THAT(error.what(), contains(call + " failed with CL_OUT_OF_RESOURCES"));
            CHECK(driver.pending_commands() == 0);
            queue.fill(buffer, Byte{0});
            staging.write(buffer, data);
            CHECK(staging.read(buffer) == data);
        }
    }
}

/// The buffer that a pooled one lies on.
cl_mem block_of(const clef::Memory& pooled) { return pooled.associated_memobject().value().raw(); }

TEST_CASE_METHOD(FakeQueue,
                 "a pool lends a block again only after its commands, if the driver calls back before them") {
    const clef::BufferPool pool{queue};
    const clef::UserEvent gate{context};
    cl_mem busy = block_of(pool.acquire<int>(256));
    // The driver doesn't see this command as one on the pooled buffer.
    static_cast<void>(queue.async(gate).fill(clef::Buffer<int>::retain(busy), 1));
    const auto second = pool.acquire<int>(256);
    const auto third = pool.acquire<int>(256);
    CHECK(block_of(second) != busy);
    CHECK(block_of(third) != busy);
    gate.complete();
    queue.finish();
    CHECK(block_of(pool.acquire<int>(256)) == busy);
}

TEST_CASE_METHOD(clef_test::FakeNvidiaQueue,
                 "on NVIDIA, whose release would block, a pool lets go of a buffer after its commands",
                 "[.][nvidia-pool]") {
    const clef::BufferPool pool{queue};
    const clef::UserEvent gate{context};
    const auto copy = clef::Buffer<int>::retain(pool.acquire<int>(256).raw());
    cl_mem busy = block_of(copy);
    static_cast<void>(queue.async(gate).fill(copy, 1));
    const auto second = pool.acquire<int>(256);
    const auto third = pool.acquire<int>(256);
    CHECK(driver.calls("clSetMemObjectDestructorCallback").empty());
    gate.complete();
    queue.finish();
    // The pool lets go of it now. The copy still holds the block, so the pool gives that up.
    CHECK(block_of(pool.acquire<int>(256)) != busy);
    CHECK(driver.calls("clSetMemObjectDestructorCallback").size() == 1);
    CHECK(pool.held_bytes() == 1024);
}

TEST_CASE_METHOD(clef_test::FakeNvidiaQueue, "on NVIDIA, no thread gets a block while its last buffer is being deleted",
                 "[.][nvidia-pool]") {
    const clef::BufferPool pool{queue};
    cl_mem block = block_of(pool.acquire<int>(256));
    const auto second = pool.acquire<int>(256);
    std::optional<clef::PooledBuffer<int>> meanwhile;
    std::atomic<bool> has_asked{false};
    driver.handle(which, "clReleaseMemObject", [&](const fake::Call&) {
        const fake::Word status = driver.proceed();
        if (!has_asked.exchange(true)) {
            std::thread{[&] { meanwhile.emplace(pool.acquire<int>(256)); }}.join();
        }
        return status;
    });
    CHECK(block_of(pool.acquire<int>(256)) == block);
    CHECK((meanwhile && block_of(*meanwhile) != block));
}

// Clef asks a platform for its name only once, so the cases that pose as NVIDIA need a process of their own.
TEST_CASE("a pool on NVIDIA", "[threads]") { CHECK(clef_test::passes_in_new_process("[nvidia-pool]")); }

TEST_CASE_METHOD(FakeQueue, "giving a buffer back queues nothing, and a pool asks for no reference count") {
    driver.refuse(nullptr, CL_MEM_REFERENCE_COUNT, CL_INVALID_VALUE);
    const clef::BufferPool pool{queue};
    for (int i = 0; i < 100; ++i) {
        std::optional lent{pool.acquire<int>(256)};
        driver.forget_calls();
        lent.reset();
        CHECK(call_names() == "clReleaseMemObject");
    }
    CHECK(pool.held_bytes() < std::size_t{20} * 1024);
}

TEST_CASE_METHOD(FakeQueue, "threads and callbacks share a pool, and place one new block at a time on a queue",
                 "[threads]") {
    if (GENERATE(false, true)) {
    }
    std::mutex mutex;
    std::set<fake::Word> placing;
    std::atomic<int> faults{0};
    driver.handle(which, "clEnqueueMigrateMemObjects", [&](const fake::Call& call) {
        std::unique_lock lock{mutex};
        faults += placing.insert(call.at(0)).second ? 0 : 1;
        lock.unlock();
        std::this_thread::sleep_for(std::chrono::microseconds{100});
        lock.lock();
        placing.erase(call.at(0));
        lock.unlock();
        return driver.proceed();
    });
    const clef::BufferPool pool{queue, 8 << 10};
    const auto work = [&](int thread) {
        for (int value = thread * 100; value < thread * 100 + 50; ++value) {
            auto pooled = pool.acquire<int>(256);
            const clef::Buffer<int> part = pooled.sub_buffer(0, 4);
            queue.async().fill(part, value).on_complete([owned = std::move(pooled)] {});
            queue.fill(pool.acquire<int>(256), -1);
            faults += queue.read(part) == std::vector(4, value) ? 0 : 1;
        }
    };
    std::thread others[] = {std::thread{work, 0}, std::thread{work, 1}, std::thread{work, 2}};
    for (std::thread& other : others) {
        other.join();
    }
    CHECK(faults == 0);
}

TEST_CASE_METHOD(FakeQueue, "a busy pool makes few buffers and few markers") {
    const clef::BufferPool pool{queue};
    for (int i = 0; i < 1000; ++i) {
        static_cast<void>(pool.acquire<int>(256));
    }
    CHECK(driver.calls("clCreateBuffer").size() < 40);
    CHECK(driver.calls("clEnqueueMarkerWithWaitList").size() < 100);
}

TEST_CASE_METHOD(FakeQueue, "when the device is full, a pool frees what it holds and tries again") {
    // Some drivers notice at creation, and some at first use.
    const char* const call = GENERATE("clCreateBuffer", "clEnqueueMigrateMemObjects");
    const clef::BufferPool pool{queue};
    static_cast<void>(pool.acquire<Byte>(1024));
    REQUIRE(pool.held_bytes() == 1024);
    driver.fail_call(1, CL_MEM_OBJECT_ALLOCATION_FAILURE, call);
    const auto buffer = pool.acquire<Byte>(5000);
    CHECK(driver.failed_call() == call);
    CHECK(buffer.size() == 5000);
    CHECK(pool.held_bytes() == 0);
}

TEST_CASE_METHOD(FakeQueue, "on a full device, a pool waits for the commands that keep its memory, then gives up") {
    const clef::BufferPool pool{queue};
    driver.defer_commands(true);
    queue.fill(pool.acquire<int>(256), 1);
    bool is_always_full = false;
    driver.handle(which, "clCreateBuffer", [&](const fake::Call& call) -> fake::Word {
        if (!is_always_full && !driver.calls("clFinish").empty()) {
            return driver.proceed();
        }
        *call.get<cl_int*>("errcode_ret") = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return 0;
    });
    CHECK(pool.try_acquire<int>(5000).has_value());
    is_always_full = true;
    CHECK(pool.try_acquire<int>(9000).error().code() == ErrorCode::mem_object_allocation_failure);
}

TEST_CASE_METHOD(FakeQueue, "a pool drops a block whose marker fails") {
    const clef::BufferPool pool{queue};
    static_cast<void>(pool.acquire<int>(256));
    SECTION("when it is queued") { driver.fail_call(1, CL_OUT_OF_RESOURCES, "clEnqueueMarkerWithWaitList"); }
    SECTION("later") {
        driver.answer(nullptr, CL_EVENT_COMMAND_EXECUTION_STATUS, fake::bytes_of(cl_int{CL_OUT_OF_RESOURCES}));
    }
    const auto second = pool.acquire<int>(256);
    const auto third = pool.acquire<int>(256);
    CHECK(pool.held_bytes() == 0);
    CHECK(driver.calls("clCreateBuffer").size() == 3);
}

TEST_CASE_METHOD(FakeQueue, "a pool and pinned blocks leak nothing, whichever call fails") {
    // They are kept until the end, since nothing can undo a mapping whose unmapping fails.
    std::vector<clef::Staging> stagings;
    fail_each_call(driver, [&] {
        const clef::Staging& staging =
            stagings.emplace_back(queue, clef::StagingOptions{.threads = 1, .block_bytes = 100, .force = true});
        const clef::BufferPool pool{queue};
        for (const std::size_t size : {250U, 240U}) {
            const auto buffer = pool.acquire<Byte>(size);
            staging.write(buffer, random_bytes(size));
            const auto arrived = staging.read(buffer);
            CHECK(arrived == random_bytes(size));
        }
    });
}

struct FakeCache : FakeQueue {
    static constexpr const char* source = "kernel void scale(global float* x, float by) {}";
    clef_test::TemporaryFolder folder;
    clef::ProgramCache cache{{.folder = folder.path}};

    /// Builds, and gives whether that took the source.
    bool compiles(const clef::Context& in, const char* text = source, const char* options = "") const {
        driver.forget_calls();
        CHECK(cache.build(in, text, options).kernel("scale").num_args() == 2);
        return !driver.calls("clCreateProgramWithSource").empty();
    }
};

TEST_CASE_METHOD(FakeCache, "the key covers source, options, devices and driver") {
    CHECK(compiles(context));
    CHECK_FALSE(compiles(context));
    CHECK(compiles(context, "kernel void scale(global int* x, int by) {}"));
    CHECK(compiles(context, source, "-DX"));
    const clef::Context both{{device, device_of(which, 1)}};
    CHECK(compiles(both));
    CHECK_FALSE(compiles(both));
    for (const int query : {CL_DRIVER_VERSION, CL_DEVICE_NAME}) {
        driver.answer(device.raw(), static_cast<cl_uint>(query), fake::text("another"));
        CHECK(compiles(context));
    }
}

TEST_CASE_METHOD(FakeCache, "an entry that is foreign, refused or unwritable costs a rebuild") {
    CHECK(compiles(context));
    const auto entry = folder.files().at(0);
    SECTION("another program's") {
        std::filesystem::remove(entry);
        CHECK(compiles(context, "kernel void scale(int a, int b) {}"));
        std::filesystem::rename(folder.files().at(0), entry);
    }
    SECTION("refused") { driver.fail_call(1, CL_INVALID_BINARY, "clCreateProgramWithBinary"); }
    SECTION("not built") { driver.fail_call(1, CL_BUILD_PROGRAM_FAILURE, "clBuildProgram"); }
    SECTION("a folder in its place") {
        std::filesystem::remove(entry);
        folder.write(entry / "file", "x");
    }
    SECTION("a file in the folder's place") {
        std::filesystem::remove_all(folder.path);
        std::ofstream{folder.path} << "x";
    }
    CHECK(compiles(context));
    CHECK((!is_directory(folder.path) || folder.files().size() == 1));
}

TEST_CASE_METHOD(FakeCache, "arguments are checked on a hit, though the driver describes none") {
    CHECK(compiles(context));
    driver.refuse(nullptr, CL_KERNEL_ARG_TYPE_NAME, CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    const clef::Kernel kernel = cache.build(context, source).kernel("scale");
    CHECK(cache.statistics().hits == 1);
    CHECK_THAT(error_of([&] { queue.launch(kernel, 1, nullptr, 2); }).what(), contains("(float by)"));

    // The parameters are noted in the process, so a driver needn't keep a binary's options either.
    driver.answer(nullptr, CL_PROGRAM_BUILD_OPTIONS, fake::text(""));
    const clef::Kernel again = cache.build(context, source).kernel("scale");
    CHECK(cache.statistics().hits == 2);
    CHECK_THAT(error_of([&] { queue.launch(again, 1, nullptr, 2); }).what(), contains("(float by)"));
}

TEST_CASE_METHOD(FakeCache, "a failed build is reported and not stored") {
    CHECK_THAT(cache.try_build(context, "#error no good").error().what(), contains("no good"));
    CHECK(folder.files().empty());
}

TEST_CASE_METHOD(FakeCache, "a header that changes during the build is not stored") {
    const clef_test::TemporaryFolder headers;
    headers.write("a.h", "1");
    driver.handle(which, "clBuildProgram", [&](const fake::Call&) {
        headers.write("a.h", "2");
        return driver.proceed();
    });
    CHECK(cache.try_build(context, "#include <a.h>", "-I \"" + headers.path.generic_string() + '"').has_value());
    CHECK(cache.statistics().misses == 1);
    CHECK(folder.files().empty());
}

TEST_CASE_METHOD(FakeCache, "the cache leaks nothing and stays right, whichever call fails") {
    fail_each_call(driver, [&] {
        cache.clear();
        static_cast<void>(cache.build(context, source));
        const clef::Kernel kernel = cache.build(context, source).kernel("scale");
        queue.launch(kernel, 1, nullptr, 2.0F);
        CHECK_THROWS_AS(queue.launch(kernel, 1, nullptr, 2), clef::Error);
    });
}

TEST_CASE_METHOD(FakeCache, "threads share a cache while it is cleared", "[threads]") {
    std::atomic<int> right{0};
    const auto work = [&] {
        for (int i = 0; i < 20; ++i) {
            right += cache.build(context, source).kernel_names() == "scale" ? 1 : 0;
            if (i % 7 == 0) {
                cache.clear();
            }
        }
    };
    std::thread others[] = {std::thread{work}, std::thread{work}, std::thread{work}};
    for (std::thread& other : others) {
        other.join();
    }
    CHECK(right == 60);
    CHECK(cache.statistics().hits > 0);
    CHECK(cache.statistics().hits + cache.statistics().misses == 60);
}

} // namespace staging_pool_cache_test
