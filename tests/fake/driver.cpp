// The fake driver itself: the other tests prove nothing unless it notices what it should.
#include "support/fake.hpp"

namespace fake_driver_test {

using clef_test::error_of;
using clef_test::FakeDriver;
using clef_test::FakeQueue;
using Strings = std::vector<std::string>;

TEST_CASE_METHOD(FakeDriver, "the fake driver lists its platforms in order") {
    Strings names;
    for (const clef::Platform& platform : clef::platforms()) {
        names.push_back(platform.name());
    }
    CHECK(names == Strings{"Fake 3.0", "Fake empty", "Fake other", "Fake 1.2", "Fake 1.1"});
    CHECK(clef::default_device().name() == "Fake 3.0 GPU");
}

TEST_CASE_METHOD(FakeQueue, "the fake driver keeps a buffer's bytes and records the calls") {
    const clef::Buffer<int> buffer{context, std::vector{1, 2, 3}};
    CHECK(queue.read(buffer) == std::vector{1, 2, 3});
    queue.fill(buffer, 7);
    CHECK(driver.contents(buffer.raw()) == fake::bytes_of(7, 7, 7));
    CHECK(driver.calls("clEnqueueFillBuffer").at(0).get("size") == 3 * sizeof(int));
    CHECK_THROWS(driver.calls("clEnqueueFilBuffer"));
}

TEST_CASE_METHOD(FakeQueue, "the fake driver holds commands until something waits") {
    const clef::Buffer<int> buffer{context, 1};
    driver.defer_commands(true);
    queue.fill(buffer, 7);
    CHECK(driver.contents(buffer.raw()) == fake::bytes_of(0));
    queue.finish();
    CHECK(driver.contents(buffer.raw()) == fake::bytes_of(7));
}

TEST_CASE_METHOD(FakeQueue, "the fake driver lets a test replace or fail a function") {
    driver.replace(which, "clFlush", [](cl_command_queue) { return CL_OUT_OF_RESOURCES; });
    CHECK(error_of([&] { queue.flush(); }).code() == clef::ErrorCode::out_of_resources);
    driver.fail_call(2, CL_OUT_OF_HOST_MEMORY);
    queue.finish();
    CHECK(error_of([&] { queue.finish(); }).code() == clef::ErrorCode::out_of_host_memory);
    CHECK(driver.failed_call() == "clFinish");
}

TEST_CASE_METHOD(FakeDriver, "the fake driver notices a leak and a release too many") {
    {
        const clef::Context context{device_of(fake::Platform::v3_0)};
        CHECK(driver.leaks() == Strings{"cl_context"});
        const clef::Context stolen = clef::Context::adopt(context.raw());
    }
    CHECK(driver.misuses() == Strings{"clReleaseContext: a destroyed cl_context"});
    driver.reset();
}

} // namespace fake_driver_test
