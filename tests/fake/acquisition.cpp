// The guard that every graphics API shares, here with OpenGL's functions.
#include "support/fake.hpp"

#include <clef/ext/gl.hpp>
#include <clef/ext/va_api.hpp>

namespace acquisition_test {

using clef_test::contains;
using clef_test::error_of;
using Events = std::vector<cl_event>;

constexpr const char* acquire_call = "clEnqueueAcquireGLObjects";
constexpr const char* release_call = "clEnqueueReleaseGLObjects";

struct Shared : clef_test::FakeQueue {
    clef::GlSharing gl = (driver.advertise(which, "cl_khr_gl_sharing"), clef::GlSharing{platform_of(which)});
    clef::Buffer<float> buffer = gl.buffer<float>(context, 1);
    clef::Image image = gl.renderbuffer(context, 2);

    /// The calls that order the two APIs, in order.
    [[nodiscard]] std::string steps() const {
        std::string seen;
        for (const fake::Call& call : driver.calls()) {
            seen += call.name == acquire_call ? "acquire " : "";
            seen += call.name == release_call ? "release " : "";
            seen += call.name == "clFinish" ? "finish " : "";
        }
        return seen;
    }
};

TEST_CASE_METHOD(Shared, "the guard releases what it acquired, and waits") {
    std::vector<std::vector<cl_mem>> lists;
    for (const char* function : {acquire_call, release_call}) {
        driver.handle(which, function, [&](const fake::Call& call) {
            const auto* const objects = call.get<cl_mem*>("mem_objects");
            lists.emplace_back(objects, objects + call.get<cl_uint>("num_objects"));
            CHECK(call.get("event") == 0);
            return driver.proceed();
        });
    }
    driver.defer_commands(true);
    {
        const clef::Acquisition held = gl.acquire(queue, buffer, image);
        CHECK(steps() == "acquire ");
    }
    CHECK(steps() == "acquire release finish ");
    CHECK(driver.pending_commands() == 0);
    CHECK(lists == std::vector<std::vector<cl_mem>>(2, {buffer.raw(), image.raw()}));
}

TEST_CASE_METHOD(Shared, "the guard outlives its queue and its objects") {
    const clef::Acquisition held = gl.acquire(clef::Queue{context}, std::vector{gl.buffer<int>(context, 3)});
    CHECK(driver.references(held.objects().at(0).raw()) == 1);
}

TEST_CASE_METHOD(Shared, "on an out-of-order queue the release comes after the other commands") {
    const clef::Queue unordered{context, clef::CommandQueueProperties::out_of_order_exec_mode_enable};
    gl.acquire(unordered, buffer).release();
    CHECK(steps() == "acquire finish release finish ");
}

TEST_CASE_METHOD(Shared, "acquiring and releasing take wait lists and give events") {
    const clef::Event drawn = queue.async().marker();
    {
        clef::PendingAcquisition held = gl.acquire(queue.async(drawn), buffer, image);
        const clef::Event released = held.release(queue.async(held.event(), drawn));
        CHECK(driver.calls(acquire_call).at(0).wait_list == Events{drawn.raw()});
        CHECK(driver.calls(release_call).at(0).wait_list == Events{held.event().raw(), drawn.raw()});
        CHECK(released != held.event());
    }
    CHECK(steps() == "acquire release ");
}

TEST_CASE_METHOD(Shared, "no objects make no call, and their event still waits") {
    const std::vector<clef::Image> none;
    gl.acquire(queue, none).release();
    const clef::UserEvent gate{context};
    const auto held = gl.acquire(queue.async(gate), none);
    CHECK(held.event().command_execution_status() != clef::CommandExecutionStatus::complete);
    gate.complete();
    held.event().wait();
    CHECK(steps().empty());
}

TEST_CASE_METHOD(Shared, "a moved guard releases once, and an overwritten one at once") {
    clef::Acquisition first = gl.acquire(queue, buffer);
    {
        clef::Acquisition second = gl.acquire(queue, image);
        first = std::move(second);
    }
    CHECK(steps() == "acquire acquire release finish ");
    CHECK(first.objects().at(0) == image);
    first.release();
    first.release();
    CHECK(driver.calls(release_call).size() == 2);
}

TEST_CASE_METHOD(Shared, "a refused release is reported, and tried again by the destructor") {
    {
        clef::Acquisition held = gl.acquire(queue, buffer);
        driver.fail_call(1, CL_OUT_OF_RESOURCES, release_call);
        CHECK_THAT(error_of([&] { held.release(); }).what(), contains(release_call));
        driver.fail_call(1, CL_OUT_OF_RESOURCES, release_call);
        CHECK_THAT(error_of([&] { return held.release(queue.async()); }).what(), contains(release_call));
    }
    CHECK(steps() == "acquire release release release finish ");
}

TEST_CASE_METHOD(Shared, "whichever call fails, nothing stays acquired and nothing leaks") {
    int balance = 0;
    for (const auto& [function, change] : {std::pair{acquire_call, 1}, std::pair{release_call, -1}}) {
        driver.handle(which, function, [&, step = change](const fake::Call&) {
            balance += step;
            return driver.proceed();
        });
    }
    std::size_t failures = 0;
    for (bool has_struck = true; has_struck; ++failures) {
        driver.fail_call(failures + 1, CL_OUT_OF_HOST_MEMORY);
        try {
            gl.acquire(queue.async(), buffer, image).release();
        } catch (const clef::Error& error) {
            CHECK_THAT(error.what(), contains(driver.failed_call()));
        }
        has_struck = !driver.failed_call().empty();
        CHECK(balance == 0);
    }
    driver.fail_call(0, CL_SUCCESS);
    CHECK(failures > 5);
}

TEST_CASE_METHOD(clef_test::FakeQueue, "nothing is acquired that the driver couldn't release") {
    driver.advertise(which, "cl_intel_va_api_media_sharing");
    driver.withhold(which, "clEnqueueReleaseVA_APIMediaSurfacesINTEL");
    driver.answer(nullptr, CL_MEM_CONTEXT, fake::bytes_of(context.raw()));
    const clef::VaApiSharing va{platform_of(which)};
    CHECK_THAT(error_of([&] { return va.acquire(queue, va.surface(context, 1)); }).what(),
               contains("clEnqueueReleaseVA_APIMediaSurfacesINTEL"));
    CHECK_THAT(call_names(), !contains("Acquire"));
}

TEST_CASE_METHOD(clef_test::FakeQueue, "OpenGL's functions are found where only the loader exports them") {
    if (!clef::detail::library().find(acquire_call)) {
        clef_test::skip_unsupported("a loader that exports OpenGL's functions");
    }
    driver.advertise(which, "cl_khr_gl_sharing");
    for (const char* function : {"clCreateFromGLBuffer", acquire_call, release_call}) {
        driver.withhold(which, function);
    }
    const clef::GlSharing gl{platform_of(which)};
    gl.acquire(queue, gl.buffer<int>(context, 1)).release();
    CHECK(driver.calls(release_call).size() == 1);
}

} // namespace acquisition_test
