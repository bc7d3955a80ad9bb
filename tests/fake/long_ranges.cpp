// Launches and fills beyond 2^31, on a driver that counts them in signed numbers of 32 bits.
#include "support/fake.hpp"

#include <array>
#include <cstdint>
#include <vector>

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

TEST_CASE("the slabs of an image's box cover it, with at most 2^30 pixels in each") {
    /// A slab's first row and slice, and how many it has of each.
    using Slabs = std::vector<std::array<std::size_t, 4>>;
    const auto slabs_of = [](std::size_t width, std::size_t height, std::size_t depth) {
        Slabs slabs;
        const clef::detail::ImageBox box{nullptr, clef::MemObjectType::image3d, 1, {0, 10, 20}, {width, height, depth}};
        clef::detail::for_each_slab(box, [&](const clef::detail::ImageBox& part) {
            slabs.push_back({part.origin[1], part.origin[2], part.extent[1], part.extent[2]});
        });
        return slabs;
    };
    CHECK(slabs_of(3, 4, 5) == Slabs{{10, 20, 4, 5}});
    CHECK(slabs_of(2048, 2048, 600) == Slabs{{10, 20, 2048, 256}, {10, 276, 2048, 256}, {10, 532, 2048, 88}});
    CHECK(slabs_of(32768, 32770, 2) ==
          Slabs{{10, 20, 32768, 1}, {32778, 20, 2, 1}, {10, 21, 32768, 1}, {32778, 21, 2, 1}});
}

} // namespace long_ranges_test
