// Rules of the specification that no installed driver puts to the test.
#include "support/error_of.hpp"
#include "support/fake.hpp"

#include <vector>

namespace specification_test {

using clef::Image;
using clef::MemFlags;
using clef_test::contains;
using clef_test::FakeQueue;

constexpr clef::ImageFormat rgba{clef::ChannelOrder::rgba, clef::ChannelType::unorm_int8};

TEST_CASE_METHOD(clef_test::FakeDriver, "the default device is one that is available") {
    const clef::Device gpu = clef::default_device();
    driver.answer(gpu.raw(), CL_DEVICE_AVAILABLE, fake::bytes_of(cl_bool{CL_FALSE}));
    CHECK(clef::default_device().available());
    CHECK_THROWS_WITH(clef::default_device(gpu.platform().name() + ": " + gpu.name()), contains("(not available)"));
}

TEST_CASE_METHOD(FakeQueue, "an immutable image is never made without its pixels") {
    driver.handle(which, "clCreateImage", [&](const fake::Call& call) {
        const auto flags = static_cast<MemFlags>(call.get("flags"));
        CHECK(clef::has(flags, MemFlags::immutable_ext) == (call.get("host_ptr") != 0));
        return driver.proceed();
    });
    const Image image{context, rgba, clef::image_2d(2, 2), std::vector<cl_uchar4>(4), MemFlags::immutable_ext};
    CHECK(clef::has(image.flags(), MemFlags::immutable_ext));
}

TEST_CASE_METHOD(FakeQueue, "a command on a three-dimensional image gives the mipmap level 0") {
    std::size_t level = 9;
    driver.replace(which, "clEnqueueReadImage",
                   [&](cl_command_queue, cl_mem, cl_bool, const std::size_t* origin, const std::size_t*, std::size_t,
                       std::size_t, void*, cl_uint, const cl_event*, cl_event*) {
                       level = origin[3];
                       return CL_SUCCESS;
                   });
    static_cast<void>(queue.read<cl_uchar4>(Image{context, rgba, clef::image_3d(4, 4, 4)}));
    CHECK(level == 0);
}

TEST_CASE_METHOD(FakeQueue, "an async() that is used at once retains nothing, and a blocking write makes no event") {
    const clef::Buffer<int> x{context, 1};
    const clef::Event first = queue.async().fill(x, 1);
    const clef::Event second = queue.async().fill(x, 2);
    driver.forget_calls();
    queue.async(first, second).fill(x, 3);
    queue.write_one(x, 4);
    CHECK_THAT(call_names(), !contains("clRetain") && !contains("clWaitForEvents"));
    CHECK(driver.calls("clEnqueueWriteBuffer").at(0).get("event") == 0);
}

TEST_CASE_METHOD(FakeQueue, "a stored async() keeps temporary events, wherever they stand in its list") {
    const auto after = queue.async(queue.async().marker(), queue.async().marker());
    const auto made_elsewhere = [&] {
        const clef::Event local = queue.async().marker();
        return queue.async(local);
    }();
    driver.forget_calls();
    after.marker();
    made_elsewhere.marker();
    CHECK(driver.calls("clEnqueueMarkerWithWaitList").at(0).wait_list.size() == 2);
    CHECK(driver.misuses().empty());
}

TEST_CASE_METHOD(FakeQueue, "a fill behind a user event releases nothing but events while it waits") {
    struct Rgb {
        float red, green, blue;
    };
    const clef::Buffer<Rgb> x{context, 4};
    const clef::UserEvent gate{context};
    driver.forget_calls();
    const clef::Event filled = queue.async(gate).fill(x, {1, 2, 3});
    CHECK_THAT(call_names(), contains("clCreateBuffer") && !contains("clReleaseMemObject"));
    gate.complete();
    filled.wait();
}

} // namespace specification_test
