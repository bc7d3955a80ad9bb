#include "algorithms/fixture.hpp"

#include <cmath>
#include <limits>
#include <numeric>

namespace algorithms_test {

TEST_CASE_METHOD(Seeded, "reduce adds up in a type wider than its elements", "[remote]") {
    const Target& on = target(GENERATE(from_range(paths())));
    for (const std::size_t count : sizes()) {
        CAPTURE(count);
        const auto values = numbers<cl_int>(count);
        const cl_long expected = std::accumulate(values.begin(), values.end(), cl_long{5});
        const Guarded in{on, values};
        CHECK(on.gpu.reduce(in.slice(), cl_long{5}) == expected);
        const Guarded<cl_long> out{on, 2};
        on.gpu.reduce_into(in.slice(), out.slice(), 5);
        CHECK(out.holds({expected}));
    }
}

TEST_CASE_METHOD(Seeded, "reduce keeps the order of an operator that doesn't commute") {
    const Target& on = target(GENERATE(from_range(paths())));
    for (const std::size_t count : sizes()) {
        CAPTURE(count);
        const auto maps = random_maps(*this, count);
        const Affine initial{3, 4};
        CHECK(on.gpu.reduce(Guarded{on, maps}.slice(), initial, compose_text) ==
              std::accumulate(maps.begin(), maps.end(), initial, compose));
    }
}

TEST_CASE("each built-in operator reduces, and gives its identity for no elements") {
    const Target& on = target();
    const clef::Buffer<cl_short> values{on.context, {-6, 11, 14}};
    const clef::Buffer<cl_short> none{on.context, 0};
    const auto [operation, expected, identity] = GENERATE(table<clef::Operator, cl_short, cl_short>({
        {clef::op::multiplies, -924, 1},
        {clef::op::min, -6, INT16_MAX},
        {clef::op::max, 14, INT16_MIN},
        {clef::op::bit_and, 10, -1},
        {clef::op::bit_or, -1, 0},
        {clef::op::bit_xor, -1, 0},
    }));
    CHECK(on.gpu.reduce(values, operation) == expected);
    CHECK(on.gpu.reduce(none, operation) == identity);
}

TEST_CASE("reduce drops no fraction for an integer initial value, and passes over a NaN for the greatest") {
    const Target& on = target();
    const clef::Buffer<float> values{on.context, {0.25F, 0.5F}};
    CHECK(on.gpu.reduce(values, 0) == 0.75F);
    const clef::Buffer<cl_float2> pairs{on.context, {{{NAN, -3.0F}}, {{-2.0F, NAN}}}};
    CHECK(same_bytes<cl_float2>({on.gpu.reduce(pairs, clef::op::max)}, {{{-2.0F, -3.0F}}}));
}

TEST_CASE_METHOD(Seeded, "transform_reduce and count_if agree with the standard library", "[remote]") {
    const Target& on = target(GENERATE(from_range(paths())));
    for (const std::size_t count : sizes()) {
        CAPTURE(count);
        const auto first = numbers<cl_uint>(count);
        const auto second = numbers<cl_uint>(count);
        const Guarded a{on, first};
        CHECK(on.gpu.transform_reduce(a.slice(), Guarded{on, second}.slice(), "a * b") ==
              std::inner_product(first.begin(), first.end(), second.begin(), 0U));
        const auto limit = static_cast<cl_uint>(random());
        CHECK(on.gpu.count_if(a.slice(), clef::expr("x > limit").with("limit", limit)) ==
              static_cast<std::size_t>(
                  std::count_if(first.begin(), first.end(), [limit](cl_uint x) { return x > limit; })));
    }
}

TEST_CASE_METHOD(Seeded, "min_element and max_element find the first of equals, and pass over a NaN", "[remote]") {
    const Target& on = target(GENERATE(from_range(paths())));
    for (const std::size_t count : sizes()) {
        CAPTURE(count);
        auto values = numbers<cl_float>(count, count / 4 + 1);
        const auto least = static_cast<std::size_t>(std::min_element(values.begin(), values.end()) - values.begin());
        const auto greatest = static_cast<std::size_t>(std::max_element(values.begin(), values.end()) - values.begin());
        for (std::size_t i = 0; i < count; i += 5) {
            values[i] = i == least || i == greatest ? values[i] : NAN;
        }
        const Guarded in{on, values};
        CHECK(on.gpu.min_element(in.slice()) == least);
        CHECK(on.gpu.max_element(in.slice()) == greatest);
    }
}

TEST_CASE("floating-point sums and scans are accurate, and give the same bits in every run") {
    const Target& on = target(GENERATE(from_range(paths())));
    const std::size_t count = Seeded{}.sizes().back();
    std::mt19937 random{1};
    std::vector<float> host(count);
    std::generate(host.begin(), host.end(), [&] { return std::uniform_real_distribution<float>{0, 1}(random); });
    const clef::Buffer values{on.context, host};
    const clef::Buffer<float> sums{on.context, count};
    const float total = on.gpu.reduce(values);
    on.gpu.inclusive_scan(values, sums);
    const std::vector<float> scanned = on.queue.read(sums);
    const double exact = std::accumulate(host.begin(), host.end(), 0.0);
    CHECK(total == clef_test::Approx(exact).epsilon(1e-5));
    CHECK(scanned.back() == clef_test::Approx(exact).epsilon(1e-4));
    for (int run = 0; run < (is_gpu() ? 20 : 1); ++run) {
        CHECK(on.gpu.reduce(values) == total);
        on.gpu.inclusive_scan(values, sums);
        CHECK(same_bytes(on.queue.read(sums), scanned));
    }
}

} // namespace algorithms_test
