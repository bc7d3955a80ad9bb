// Launches beyond 2^31 work-items, on a driver that counts them in signed numbers of 32 bits.
#include "support/fake.hpp"

#include <cstdint>
#include <string>

namespace long_ranges_test {

using clef::NDRange;
using clef_test::contains;

struct LongRanges : clef_test::FakeNvidiaQueue {
    LongRanges() { driver.answer(device.raw(), CL_DEVICE_ADDRESS_BITS, fake::bytes_of(cl_uint{64})); }

    void launch(const std::string& body, const NDRange& range, const std::string& beside = "") const {
        const std::string source = beside + "\nkernel void work(global ulong* out) { *out = " + body + "; }";
        queue.launch(clef::Program::build(context, source).kernel("work"), range, out);
    }

    /// 2^31.
    std::size_t far = std::size_t{1} << 31U;
    clef::Buffer<cl_ulong> out{context, 1};
};

TEST_CASE_METHOD(LongRanges, "a launch is refused if its IDs would be wrong", "[.][long-ranges]") {
    const std::string id = "get_global_id(0)";
    CHECK_NOTHROW(launch(id, NDRange{2048}.offset(far - 1024)));
    CHECK_NOTHROW(launch(id, NDRange{far * 5}.local(64)));
    CHECK_NOTHROW(launch(id, far + 1));
    CHECK_THROWS_WITH(launch(id, NDRange{256}.offset(far)), contains("gets get_global_id(0) wrong"));
    CHECK_THROWS_WITH(launch(id, (far * 2) + 15), contains("get_global_id(0)"));
    CHECK_THROWS_WITH(launch(id, {1, far + 256}), contains("get_global_id(1)"));
}

TEST_CASE_METHOD(LongRanges, "a launch is refused if its kernel may see a wrong size", "[.][long-ranges]") {
    const std::string other = "kernel void other(global ulong* out) { *out = get_global_size(0); }";
    CHECK_NOTHROW(launch("get_global_size(0)", far - 256));
    CHECK_NOTHROW(launch("get_global_id(0)", far, other));
    CHECK_NOTHROW(launch("get_num_groups(0)", far));
    CHECK_THROWS_WITH(launch("get_global_size(0)", far), contains("get_global_size(0)"));
    CHECK_THROWS_WITH(launch("get_num_groups(0)", far + 1), contains("get_num_groups(0)"));
    CHECK_THROWS_WITH(launch("SIZE", far, "#include \"size.h\""), contains("get_global_size(0)"));
}

// Clef asks a platform for its name only once, so the cases that pose as NVIDIA need a process of their own.
TEST_CASE("long ranges on NVIDIA") {
    if (SIZE_MAX == UINT32_MAX) {
        clef_test::skip_unsupported("sizes of 64 bits");
    }
    CHECK(clef_test::passes_in_new_process("[long-ranges]"));
}

} // namespace long_ranges_test
