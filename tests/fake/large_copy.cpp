// Which new buffers are written to, and which are left to the driver to copy.
#include "support/fake.hpp"

#include <span>
#include <string>

namespace large_copy_test {

using clef::MemFlags;

struct LargeCopy : clef_test::FakeNvidiaQueue {
    fake::Bytes host = fake::Bytes(clef::detail::large_copy_bytes, 7);

    LargeCopy() { host.back() = 9; }

    /// Whether the driver was asked for a copy with exactly these flags, and for no command.
    bool is_left_to_driver(const clef::Memory& buffer, MemFlags flags = MemFlags::read_write) {
        return buffer.flags() == (flags | MemFlags::copy_host_ptr) && driver.calls("clEnqueueWriteBuffer").empty();
    }
};

TEST_CASE_METHOD(LargeCopy, "on NVIDIA a large new buffer is written to, before its constructor returns",
                 "[.][large-copy]") {
    driver.defer_commands(true);
    const MemFlags flags = GENERATE(MemFlags::read_write, MemFlags::read_only | MemFlags::host_write_only);
    const auto buffer = flags == MemFlags::read_write ? clef::Buffer{context, host}
                                                      : clef::Buffer<char>::try_create(context, host, flags).value();
    CHECK(driver.calls("clCreateBuffer").size() == 1);
    CHECK(buffer.flags() == flags);
    CHECK(driver.pending_commands() == 0);
    CHECK((driver.contents(buffer.raw()) == host));
}

TEST_CASE_METHOD(LargeCopy, "on NVIDIA the driver still makes a copy that a write would change the meaning of",
                 "[.][large-copy]") {
    for (const MemFlags flags :
         {MemFlags::host_no_access, MemFlags::host_read_only, MemFlags::immutable_ext, MemFlags::alloc_host_ptr}) {
        CAPTURE(clef::to_string(flags));
        CHECK(is_left_to_driver(clef::Buffer{context, host, flags}, flags));
    }
    const clef::Context both{{device, device_of(which, 1)}};
    CHECK(is_left_to_driver(clef::Buffer{both, host}));
    CHECK(is_left_to_driver(clef::Buffer{context, std::span{host}.subspan(1)}));
    CHECK(clef::Buffer<char>::wrap(context, host).host_ptr() == host.data());
}

TEST_CASE_METHOD(clef_test::FakeQueue, "other drivers make a large copy themselves") {
    const clef::Buffer buffer{context, fake::Bytes(clef::detail::large_copy_bytes, 7)};
    CHECK(clef::has(buffer.flags(), MemFlags::copy_host_ptr));
    CHECK(driver.calls("clEnqueueWriteBuffer").empty());
}

TEST_CASE_METHOD(LargeCopy, "if writing a large new buffer fails, the driver makes the copy", "[.][large-copy]") {
    const std::string call = GENERATE("clCreateBuffer", "clCreateCommandQueue", "clEnqueueWriteBuffer", "clFinish");
    CAPTURE(call);
    driver.fail_call(1, CL_MEM_OBJECT_ALLOCATION_FAILURE, call);
    const clef::Buffer buffer{context, host};
    CHECK(driver.failed_call() == call);
    CHECK(buffer.flags() == (MemFlags::read_write | MemFlags::copy_host_ptr));
    CHECK((driver.contents(buffer.raw()) == host));
}

TEST_CASE_METHOD(clef_test::FakeQueue,
                 "a fill beyond the driver's reach fills a new buffer from its start, and copies") {
    const clef::Buffer buffer{context, std::vector<cl_uint>{1, 2, 3, 4, 5}};
    const cl_uint value = 7;
    clef::detail::fill_beyond_reach({queue.raw()}, {buffer.raw(), sizeof value, 3 * sizeof value}, &value,
                                    sizeof value);
    const auto fills = driver.calls("clEnqueueFillBuffer");
    REQUIRE(fills.size() == 1);
    CHECK(fills[0].get("offset") == 0);
    CHECK(queue.read(buffer) == std::vector<cl_uint>{1, 7, 7, 7, 5});
}

// Clef asks a platform for its name only once, so the cases that pose as NVIDIA need a process of their own.
TEST_CASE("large new buffers on NVIDIA") { CHECK(clef_test::passes_in_new_process("[large-copy]")); }

} // namespace large_copy_test
