// Bad input is a clear error before anything is written.
#include "algorithms/fixture.hpp"
#include "support/expect_driver_errors.hpp"

namespace algorithms_test {

using clef_test::contains;

TEST_CASE("an output that is too short is refused") {
    const Target& on = target();
    const clef::Buffer<cl_uint> in{on.context, {1, 2, 3, 4}};
    const Guarded<cl_uint> out{on, 3};
    const auto is_too_short = contains("has 3 elements, and needs 4");
    CHECK_THROWS_WITH(on.gpu.transform(in, out.slice(), "x"), is_too_short && contains("transform"));
    CHECK_THROWS_WITH(on.gpu.transform(in, out.slice(), in, "a + b"), is_too_short);
    CHECK_THROWS_WITH(on.gpu.exclusive_scan(in, out.slice()), is_too_short);
    CHECK_THROWS_WITH(on.gpu.gather(in, in, out.slice()), is_too_short);
    CHECK_THROWS_WITH(on.gpu.lower_bound(in, in, out.slice()), is_too_short);
    CHECK_THROWS_WITH(on.gpu.sort_by_key(in, out.slice()), is_too_short);
    const clef::Expression all = clef::expr("x % 100 < limit").with("limit", 100U);
    CHECK_THROWS_WITH(on.gpu.copy_if(in, out.slice(), all), is_too_short);
    CHECK_THROWS_WITH(on.gpu.async().copy_if(in, out.slice(), all), contains("through async() it needs the input's 4"));
    CHECK_THROWS_WITH(on.gpu.reduce_into(in, out.slice().slice(3)), contains("has 0 elements, and needs 1"));
    CHECK(out.holds({}));

    const clef::Buffer<cl_uint> many{on.context, 128};
    const clef::Buffer<cl_char> positions{on.context, 4};
    CHECK_THROWS_WITH(on.gpu.lower_bound(many, in, positions), contains("char can't count to 128"));
}

TEST_CASE("ranges that overlap wrongly are refused, through a sub-buffer too") {
    const Target& on = target();
    const std::size_t step = on.device.mem_base_addr_align() / 8;
    const Guarded<cl_uint> guarded{on, 10};
    const auto x = guarded.slice();
    CHECK_THROWS_WITH(on.gpu.transform(x.slice(0, 9), x.slice(1), "x"), contains("the output overlaps the input"));
    CHECK_THROWS_WITH(on.gpu.inclusive_scan(x.slice(1), x.slice(0, 9)), contains("overlaps"));
    CHECK_THROWS_WITH(on.gpu.copy_if(x.slice(0, 6), x.slice(4), "x > 0"), contains("overlaps"));
    CHECK_THROWS_WITH(on.gpu.gather(x.slice(0, 2), x.slice(2), x.slice(8)), contains("the target overlaps the source"));
    CHECK_THROWS_WITH(on.gpu.sort_by_key(x, x), contains("overlaps"));
    CHECK_THROWS_WITH(on.gpu.histogram(x, x.slice(9)), contains("overlaps"));
    CHECK(guarded.holds({}));

    const clef::Buffer<cl_uint> whole{on.context, 3 * step};
    const clef::Buffer<cl_uint> part = whole.sub_buffer(step, 2 * step);
    CHECK_THROWS_WITH(on.gpu.transform(whole.slice(0, 2 * step), part, "x"), contains("overlaps"));
}

TEST_CASE("another context's buffer, and one that kernels can't write, are refused") {
    const Target& on = target();
    const clef::Buffer<cl_uint> foreign{clef::Context{on.device}, {2, 1}};
    CHECK_THROWS_WITH(on.gpu.sort(foreign), contains("another context"));
    CHECK_THROWS_WITH(on.gpu.reduce(foreign), contains("the input belongs to another context"));
    const clef::Buffer<cl_uint> fixed{on.context, {2, 1}, clef::MemFlags::read_only};
    CHECK_THROWS_WITH(on.gpu.sort(fixed), contains("CL_MEM_READ_ONLY"));
    CHECK_THROWS_WITH(clef::Algorithms{}.sort(fixed), contains("the object is empty"));
}

TEST_CASE("an expression that doesn't compile is quoted") {
    const Target& on = target();
    const clef_test::ExpectDriverErrors expected;
    const Guarded<cl_float> x{on, 4};
    CHECK_THROWS_AS(on.gpu.transform(x.slice(), x.slice(), "x * scale"), clef::BuildError);
    CHECK_THROWS_WITH(on.gpu.count_if(x.slice(), "x >"),
                      contains("the expression \"x >\" of (float x) doesn't compile"));
    CHECK_THROWS_WITH(clef::expr("x").with("two words", 1), contains("'two words' is not a name"));
    CHECK_THROWS_WITH(on.gpu.reduce(x.slice(), clef::op::bit_or),
                      contains("clef::op::bit_or can't combine elements of float"));
    CHECK_THROWS_WITH(on.gpu.unique(Guarded<Affine>{on, 2}.slice()), contains("Affine need an expression"));
    const clef::Buffer<cl_uint> bins{on.context, 2};
    CHECK_THROWS_WITH(on.gpu.histogram(x.slice(), bins, 1.0, 1.0), contains("low bound must be less"));
    CHECK(x.holds({}));
}

struct Tally {
    cl_uint count;
};

constexpr clef::detail::DeviceStruct clef_device_struct(const Tally* /*type*/) {
    return {"clef_Tally_2ed079c9", "typedef struct { uint count; } clef_Tally_2ed079c9;\n"};
}

TEST_CASE("an error calls a struct of typed kernels by the user's name") {
    const Guarded<Tally> tallies{target(), 2};
    CHECK_THROWS_WITH(target().gpu.unique(tallies.slice()), contains("elements of Tally need"));
}

TEST_CASE("doubles work where the device has them, and are refused by name where it doesn't") {
    const Target& on = target();
    const clef::Buffer<cl_double> values{on.context, {1.0, 0x1p-40}};
    if (on.device.has_feature("fp64")) {
        CHECK(on.gpu.reduce(values) == 1.0 + 0x1p-40);
    } else {
        CHECK_THROWS_WITH(on.gpu.reduce(values), contains("has no doubles (cl_khr_fp64)"));
        CHECK_THROWS_WITH(on.gpu.sort(values), contains("has no doubles (cl_khr_fp64)"));
    }
}

} // namespace algorithms_test
