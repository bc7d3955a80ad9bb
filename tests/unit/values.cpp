#include "support/test.hpp"

#include <clef/clef.hpp>

#include <bit>
#include <string_view>

namespace values_test {

template <class... Objects>
constexpr bool one_pointer_wide = ((sizeof(Objects) == sizeof(void*)) && ...);

static_assert(one_pointer_wide<clef::Platform, clef::Device, clef::Context, clef::Queue, clef::Program, clef::Kernel,
                               clef::TypedKernel<int>, clef::Event, clef::Transfer, clef::Memory, clef::Buffer<float>,
                               clef::Image, clef::Sampler, clef::Pipe<int>>);
static_assert(sizeof(clef::Boolean) == sizeof(cl_bool));
static_assert(sizeof(clef::FixedString<64>) == 64);
static_assert(sizeof(clef::Version) == sizeof(cl_uint));

TEST_CASE("to_string gives C names, and unknown values in hexadecimal") {
    CHECK(clef::to_string(clef::ChannelType::float_) == "CL_FLOAT");
    CHECK(clef::to_string(clef::ErrorCode::out_of_resources) == "CL_OUT_OF_RESOURCES");
    CHECK(clef::to_string(clef::ErrorCode{999}) == "0x3E7");
    CHECK(clef::to_string(clef::ErrorCode{-9999}) == "-9999");
}

TEST_CASE("to_string joins flags and keeps unknown bits") {
    using clef::MemFlags;
    CHECK(clef::to_string(MemFlags::copy_host_ptr | MemFlags::read_only) == "CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR");
    CHECK(clef::to_string(MemFlags::read_only | MemFlags{1ULL << 63}) == "CL_MEM_READ_ONLY | 0x8000000000000000");
    CHECK(clef::to_string(MemFlags{}) == "0x0");
    CHECK(clef::to_string(clef::DeviceType::all) == "CL_DEVICE_TYPE_ALL");
}

TEST_CASE("a Version packs as cl_version does") {
    constexpr clef::Version version{3, 1, 7};
    CHECK(version.raw() == (3U << 22 | 1U << 12 | 7U));
    CHECK(clef::Version::from_raw(version.raw()) == version);
    CHECK(clef::to_string(version) == "3.1.7");
    CHECK(clef::to_string(clef::Version::from_raw(~0U)) == "1023.1023.4095");
}

TEST_CASE("versions order by number") {
    CHECK(clef::Version(1, 2) < clef::Version(1, 10));
    CHECK(clef::Version(1, 1023, 4095) < clef::Version(2, 0));
    CHECK(clef::Version(0, 9, 5) > clef::Version(0, 9));
}

TEST_CASE("a FixedString ends at its terminator or its capacity") {
    constexpr clef::FixedString<4> full{{'a', 'b', 'c', 'd'}};
    constexpr clef::FixedString<4> shorter{{'a', '\0', 'x', 'y'}};
    CHECK(full.view() == std::string_view{"abcd"});
    CHECK(shorter.view() == std::string_view{"a"});
    CHECK(clef::FixedString<4>{}.view().empty());
    STATIC_REQUIRE(shorter == clef::FixedString<4>{{'a'}});
    STATIC_REQUIRE(full != shorter);
}

TEST_CASE("a Boolean is true for any nonzero cl_bool") {
    CHECK(static_cast<bool>(std::bit_cast<clef::Boolean>(cl_bool{0x100})));
    CHECK(std::bit_cast<cl_bool>(clef::Boolean{true}) == CL_TRUE);
    CHECK(std::bit_cast<cl_bool>(clef::Boolean{}) == CL_FALSE);
}

} // namespace values_test
