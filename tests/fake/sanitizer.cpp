// What the sanitizer asks of a driver, and that it leaves nothing behind.
#include "support/fake.hpp"

#include <clef/sanitizer.hpp>

#include <thread>
#include <vector>

namespace fake_sanitizer_test {

struct Sanitized : clef::Sanitizer, clef_test::FakeQueue {};

TEST_CASE_METHOD(Sanitized, "a sanitizer holds no more of the driver's objects after many commands than after one") {
    const clef::Buffer<int> numbers{context, 8};
    queue.fill(numbers, 0);
    const std::size_t objects = driver.leaks().size();
    for (int i = 0; i < 200; ++i) {
        const clef::Buffer<int> brief{context, 8};
        queue.async(queue.async().fill(brief, i)).copy(brief, numbers);
    }
    CHECK(driver.leaks().size() == objects);
}

TEST_CASE_METHOD(Sanitized, "a driver's refusal stays the driver's under a sanitizer") {
    const clef::Buffer<int> numbers{context, 8};
    driver.fail_call(1, CL_OUT_OF_RESOURCES, "clEnqueueFillBuffer");
    CHECK(clef_test::error_of([&] { queue.fill(numbers, 1); }).code() == clef::ErrorCode::out_of_resources);
    // That fill never ran, so it races with nothing.
    CHECK_NOTHROW(clef::Queue{context, device}.fill(numbers, 1));
}

TEST_CASE_METHOD(Sanitized, "a buffer that has no room for guards goes without") {
    driver.fail_call(1, CL_MEM_OBJECT_ALLOCATION_FAILURE, "clCreateBuffer");
    const clef::Buffer<int> numbers{context, {1, 2, 3}};
    CHECK(queue.read(numbers) == std::vector{1, 2, 3});
}

struct SanitizedNvidia : clef::Sanitizer, clef_test::FakeNvidiaQueue {};

TEST_CASE_METHOD(SanitizedNvidia, "sanitizer-on-nvidia", "[.]") {
    const clef::UserEvent gate{context};
    clef::Buffer<int> numbers{context, {1, 2, 3}};
    queue.migrate(numbers);
    queue.async(gate).fill(numbers, 1);
    driver.forget_calls();
    numbers = {};
    CHECK(driver.calls("clReleaseMemObject").empty());
    gate.complete();
    queue.finish();
    // The sub-buffer, and the padded buffer.
    CHECK(driver.calls("clReleaseMemObject").size() == 2);
}

TEST_CASE("where a sub-buffer's release blocks, that of a guarded buffer waits until its commands have ended") {
    CHECK(clef_test::passes_in_new_process("sanitizer-on-nvidia"));
}

TEST_CASE_METHOD(Sanitized, "threads make memory and queue commands under a sanitizer", "[threads]") {
    const clef::Buffer<int> shared{context, 3};
    std::vector<std::jthread> threads;
    threads.reserve(shared.size());
    for (std::size_t part = 0; part < shared.size(); ++part) {
        threads.emplace_back([&, part] {
            const clef::Queue own{context, device};
            for (int i = 1; i <= 50; ++i) {
                const clef::Buffer<int> brief{context, 1, clef::uninitialized};
                own.async(own.async().fill(brief, i)).copy(brief, shared.slice(part, 1));
            }
        });
    }
    threads.clear();
    CHECK(queue.read(shared) == std::vector{50, 50, 50});
}

} // namespace fake_sanitizer_test
