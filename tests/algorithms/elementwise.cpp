#include "algorithms/fixture.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace algorithms_test {

TEST_CASE_METHOD(Seeded, "transform agrees with the standard library, in place too", "[remote]") {
    const Target& on = target(GENERATE(from_range(paths())));
    for (const std::size_t count : sizes()) {
        CAPTURE(count);
        const auto first = numbers<cl_uint>(count);
        const auto second = numbers<cl_uchar>(count);
        const auto factor = static_cast<cl_uint>(random());
        std::vector<cl_uint> expected(count);
        std::transform(first.begin(), first.end(), second.begin(), expected.begin(),
                       [factor](cl_uint a, cl_uchar b) { return a * factor + b; });
        const Guarded a{on, first};
        const Guarded b{on, second};
        const Guarded<cl_uint> out{on, count + 2};
        const clef::Expression expression = clef::expr("a * factor + b").with("factor", factor);
        on.gpu.transform(a.slice(), b.slice(), out.slice(), expression);
        CHECK(out.holds(expected));
        on.gpu.transform(a.slice(), b.slice(), a.slice(), expression);
        CHECK(a.holds(expected));
    }
}

TEST_CASE("transform takes structs and vectors, as elements and as values") {
    const Target& on = target();
    const clef::Buffer<Affine> maps{on.context, {{2, 1}, {3, 5}}};
    const clef::Buffer<cl_float2> out{on.context, 2};
    on.gpu.transform(maps, out,
                     clef::expr("(float2)(x.scale * other.scale, x.shift + other.shift) * ITEMS // A comment.")
                         .with("other", Affine{10, 100})
                         .with("ITEMS", cl_float2{{1.0F, 0.5F}}));
    CHECK(same_bytes(on.queue.read(out), {{{20.0F, 50.5F}}, {{30.0F, 52.5F}}}));
}

TEST_CASE_METHOD(Seeded, "iota counts from a first value in steps", "[remote]") {
    const Target& on = target();
    for (const std::size_t count : sizes()) {
        std::vector<cl_int> expected(count);
        const Guarded<cl_int> out{on, count};
        std::iota(expected.begin(), expected.end(), 0);
        on.gpu.iota(out.slice());
        CHECK(out.holds(expected));
        std::transform(expected.begin(), expected.end(), expected.begin(), [](cl_int i) { return 7 - 3 * i; });
        on.gpu.iota(out.slice(), 7, -3);
        CHECK(out.holds(expected));
    }
}

TEST_CASE_METHOD(Seeded, "gather and scatter pass over an index that is out of range, and the last of equal ones wins",
                 "[remote]") {
    const Target& on = target(GENERATE(from_range(paths())));
    using Triple = std::array<cl_short, 3>;
    for (const std::size_t count : sizes()) {
        CAPTURE(count);
        const auto room = static_cast<cl_int>(count / 2 + 1);
        std::vector<cl_int> indices = numbers<cl_int>(count, count / 2 + 7);
        std::vector<Triple> values(count + 1);
        for (std::size_t i = 0; i < count; ++i) {
            indices[i] -= 3;
            values[i] = {static_cast<cl_short>(i), static_cast<cl_short>(i >> 16), static_cast<cl_short>(random())};
        }
        std::vector<Triple> gathered = Guarded<Triple>::guard(count);
        std::vector<Triple> scattered = Guarded<Triple>::guard(count / 2 + 1);
        for (std::size_t i = 0; i < count; ++i) {
            if (indices[i] >= 0 && indices[i] < room) {
                gathered[i] = values[static_cast<std::size_t>(indices[i])];
                scattered[static_cast<std::size_t>(indices[i])] = values[i];
            }
        }
        const Guarded ids{on, indices};
        const Guarded from{on, values};
        const Guarded<Triple> long_target{on, count};
        const Guarded<Triple> short_target{on, scattered.size()};
        on.gpu.gather(ids.slice(), from.slice().slice(0, room), long_target.slice());
        on.gpu.scatter(from.slice().slice(0, count), ids.slice(), short_target.slice());
        CHECK(long_target.holds(gathered));
        CHECK(short_target.holds(scattered));
    }
}

TEST_CASE_METHOD(Seeded, "lower_bound and upper_bound agree with the standard library", "[remote]") {
    const Target& on = target();
    for (const std::size_t count : sizes()) {
        CAPTURE(count);
        auto sorted = numbers<cl_float>(count, count / 3 + 1);
        const auto values = numbers<cl_float>(200, count / 3 + 3);
        std::sort(sorted.begin(), sorted.end());
        const std::vector<cl_float> reversed(sorted.rbegin(), sorted.rend());
        std::vector<cl_uint> lower;
        std::vector<cl_uint> upper;
        for (const cl_float value : values) {
            lower.push_back(
                static_cast<cl_uint>(std::lower_bound(sorted.begin(), sorted.end(), value) - sorted.begin()));
            upper.push_back(static_cast<cl_uint>(
                std::upper_bound(reversed.begin(), reversed.end(), value, std::greater{}) - reversed.begin()));
        }
        const Guarded wanted{on, values};
        const Guarded<cl_uint> out{on, values.size()};
        on.gpu.lower_bound(Guarded{on, sorted}.slice(), wanted.slice(), out.slice());
        CHECK(out.holds(lower));
        on.gpu.upper_bound(Guarded{on, reversed}.slice(), wanted.slice(), out.slice(), clef::descending);
        CHECK(out.holds(upper));
    }
}

TEST_CASE_METHOD(Seeded, "histogram counts indices, in few bins and in many", "[remote]") {
    const Target& on = target(GENERATE(from_range(paths())));
    for (const std::size_t count : sizes()) {
        for (const std::size_t bin_count :
             {std::size_t{37}, std::size_t{clef_test::driver() == "oclgrind" ? 1100U : 20'000U}}) {
            CAPTURE(count, bin_count);
            auto indices = numbers<cl_int>(count, bin_count + 4);
            std::vector<cl_ulong> expected(bin_count);
            for (cl_int& index : indices) {
                index -= 2;
                if (index >= 0 && static_cast<std::size_t>(index) < bin_count) {
                    ++expected[static_cast<std::size_t>(index)];
                }
            }
            const Guarded<cl_ulong> bins{on, bin_count};
            on.gpu.histogram(Guarded{on, indices}.slice(), bins.slice());
            CHECK(bins.holds(expected));
        }
    }
}

TEST_CASE("histogram counts numbers in even bins, or by an expression") {
    const Target& on = target();
    const clef::Buffer<cl_uint> bins{on.context, 4};
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const clef::Buffer<float> reals{on.context,
                                    {-1.5F, -1.0F, -0.25F, 0.0F, 0.4F, std::nextafter(1.0F, 0.0F), 1.0F, nan}};
    on.gpu.histogram(reals, bins, -1.0, 1.0);
    CHECK(on.queue.read(bins) == std::vector<cl_uint>{1, 1, 2, 1});
    const clef::Buffer<cl_int> integers{on.context, {INT32_MIN, -1, 0, 1, INT32_MAX}};
    on.gpu.histogram(integers, bins, -0x1p31, 0x1p31);
    CHECK(on.queue.read(bins) == std::vector<cl_uint>{1, 1, 2, 1});
    on.gpu.histogram(integers, bins, "x & 3");
    CHECK(on.queue.read(bins) == std::vector<cl_uint>{2, 1, 0, 2});
}

using Block = std::array<cl_uint, 4>;

Block philox(Block counter, std::array<cl_uint, 2> key) {
    for (int round = 0; round < 10; ++round) {
        const cl_ulong first = cl_ulong{0xD2511F53} * counter[0];
        const cl_ulong third = cl_ulong{0xCD9E8D57} * counter[2];
        counter = {static_cast<cl_uint>(third >> 32) ^ counter[1] ^ key[0], static_cast<cl_uint>(third),
                   static_cast<cl_uint>(first >> 32) ^ counter[3] ^ key[1], static_cast<cl_uint>(first)};
        key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
    }
    return counter;
}

TEST_CASE_METHOD(Seeded, "random_uniform gives Philox's numbers, whatever the size", "[remote]") {
    // The known answers that Philox's authors publish with Random123.
    REQUIRE(philox({}, {}) == Block{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
    REQUIRE(philox({~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}) == Block{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
    REQUIRE(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {0xa4093822, 0x299f31d0}) ==
            Block{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
    const Target& on = target();
    for (const std::size_t count : sizes()) {
        CAPTURE(count);
        const cl_ulong seed = count == 1 ? 0 : random();
        std::vector<cl_uint> words(count);
        std::vector<cl_float> reals(count);
        for (std::size_t i = 0; i < count; ++i) {
            words[i] = philox({static_cast<cl_uint>(i / 4)},
                              {static_cast<cl_uint>(seed), static_cast<cl_uint>(seed >> 32)})[i % 4];
            reals[i] = static_cast<cl_float>(words[i] >> 8) / (1 << 24);
        }
        const Guarded<cl_uint> word_output{on, count};
        const Guarded<cl_float> real_output{on, count};
        on.gpu.random_uniform(word_output.slice(), seed);
        on.gpu.random_uniform(real_output.slice(), seed);
        CHECK(word_output.holds(words));
        CHECK(real_output.holds(reals));
    }
}

TEST_CASE("random_normal has the mean, the deviation and the shape of a normal distribution", "[remote]") {
    const Target& on = target();
    const Guarded<cl_float2> pairs{on, 5001};
    on.gpu.random_normal(pairs.slice(), 7, 10.0F, 2.0F);
    double sum = 0;
    double squares = 0;
    double products = 0;
    double near = 0;
    for (const cl_float2 pair : pairs.read()) {
        for (const double value : pair.s) {
            sum += value;
            squares += (value - 10) * (value - 10);
            near += std::abs(value - 10) < 2 ? 1 : 0;
        }
        products += (pair.s[0] - 10.0) * (pair.s[1] - 10.0);
    }
    // Each margin is about four standard errors.
    CHECK(sum / 10'002 == clef_test::Approx(10).margin(0.08));
    CHECK(squares / 10'002 == clef_test::Approx(4).margin(0.23));
    CHECK(products / 5001 == clef_test::Approx(0).margin(0.23));
    CHECK(near / 10'002 == clef_test::Approx(0.6827).margin(0.02));
}

} // namespace algorithms_test
