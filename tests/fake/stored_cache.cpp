#include "support/fake.hpp"
#include "support/temporary_folder.hpp"

#include <clef/program_cache.hpp>

#include <string>

namespace stored_cache_test {

using clef_test::contains;
using clef_test::error_of;
using namespace std::string_literals;

// A whole entry as release 0.1.0 wrote it. If this stops being a hit, so does every entry that users have.
const char* const file_name = "4511e401b34ad759.clef-program";
const std::string entry = "CLEFPROG\1\0\0\0"
                          "\337\0\0\0\0\0\0\0"
                          "\36\0\0\0\0\0\0\0kernel void scale(float by) {}"
                          "\10\0\0\0\0\0\0\0-DX     "
                          "\0\0\0\0\0\0\0\0"
                          "\13\0\0\0\0\0\0\0OpenCL 3.0 "
                          "\13\0\0\0\0\0\0\0OpenCL 3.0 "
                          "\17\0\0\0\0\0\0\0OpenCL 3.0 4140"
                          "\17\0\0\0\0\0\0\0OpenCL 3.0 4139"
                          "\17\0\0\0\0\0\0\0OpenCL 3.0 4143"
                          "\17\0\0\0\0\0\0\0OpenCL 3.0 4141"
                          "\17\0\0\0\0\0\0\0OpenCL 3.0 4144"
                          "@\0\0\0\0\0\0\0"
                          "\35\0\0\0\0\0\0\0\nscale 0 4510 4515 0\tby\tfloat"
                          "\1\0\0\0\0\0\0\0"
                          "&\0\0\0\0\0\0\0binary!\nkernel void scale(float by) {}"
                          "b\372\206\246\240\177\313\354"s;

TEST_CASE_METHOD(clef_test::FakeQueue, "a stored entry of format 1 is a hit, with its parameters") {
    for (const int query : {CL_PLATFORM_NAME, CL_PLATFORM_VERSION}) {
        driver.answer(nullptr, static_cast<cl_uint>(query), fake::text("OpenCL 3.0 "));
    }
    for (const int query :
         {CL_DEVICE_VENDOR, CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION, CL_DEVICE_EXTENSIONS}) {
        driver.answer(nullptr, static_cast<cl_uint>(query), fake::text("OpenCL 3.0 " + std::to_string(query)));
    }
    driver.answer(nullptr, CL_DEVICE_ADDRESS_BITS, fake::bytes_of(cl_uint{64}));
    driver.refuse(nullptr, CL_KERNEL_ARG_TYPE_NAME, CL_KERNEL_ARG_INFO_NOT_AVAILABLE);

    const clef_test::TemporaryFolder folder;
    folder.write(file_name, entry);
    const clef::ProgramCache cache{{.folder = folder.path}};
    const clef::Kernel kernel = cache.build(context, "kernel void scale(float by) {}", "-DX").kernel("scale");
    CHECK(cache.statistics().hits == 1);
    CHECK_THAT(error_of([&] { queue.launch(kernel, 1, 2); }).what(), contains("(float by)"));
}

} // namespace stored_cache_test
