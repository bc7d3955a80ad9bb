#include "support/test.hpp"

#include <clef/clef.hpp>

namespace flags_test {

using clef::MemFlags;

template <class Left, class Right>
concept Combinable = requires(Left left, Right right) { left | right; };

static_assert(Combinable<MemFlags, MemFlags>);
static_assert(!Combinable<MemFlags, clef::MapFlags>);
static_assert(!Combinable<MemFlags, int>);
static_assert(!Combinable<clef::ChannelType, clef::ChannelType>);

constexpr cl_ulong bits(MemFlags flags) { return static_cast<cl_ulong>(flags); }

TEST_CASE("flags combine as their C values do") {
    constexpr MemFlags both = MemFlags::read_only | MemFlags::copy_host_ptr;
    CHECK(bits(both) == (CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR));
    CHECK((both & MemFlags::read_only) == MemFlags::read_only);
    CHECK((both ^ MemFlags::read_only) == MemFlags::copy_host_ptr);
    CHECK(bits(~MemFlags::read_only) == ~cl_ulong{CL_MEM_READ_ONLY});
}

TEST_CASE("compound assignment changes flags in place") {
    MemFlags flags{};
    flags |= MemFlags::read_only | MemFlags::use_host_ptr;
    CHECK(bits(flags) == (CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR));
    flags &= ~MemFlags::read_only;
    CHECK(flags == MemFlags::use_host_ptr);
    flags ^= MemFlags::use_host_ptr;
    CHECK(flags == MemFlags{});
}

TEST_CASE("has asks for every bit") {
    constexpr MemFlags both = MemFlags::read_only | MemFlags::copy_host_ptr;
    CHECK(clef::has(both, MemFlags::read_only));
    CHECK(clef::has(both, both));
    CHECK(clef::has(both, MemFlags{}));
    CHECK_FALSE(clef::has(MemFlags::read_only, both));
}

TEST_CASE("has_any asks for one of the bits, and ! for none") {
    constexpr MemFlags both = MemFlags::read_only | MemFlags::copy_host_ptr;
    CHECK(clef::has_any(MemFlags::read_only, both));
    CHECK_FALSE(clef::has_any(MemFlags::write_only, both));
    CHECK_FALSE(clef::has_any(both, MemFlags{}));
    CHECK(!(both & MemFlags::write_only));
    CHECK(!(both & MemFlags::read_only) == false);
}

} // namespace flags_test
