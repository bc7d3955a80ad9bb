// Which ranges are unlucky, and how they are covered.
#include "support/test.hpp"

#include <clef/detail/split/plan.hpp>
#include <clef/detail/types/access.hpp>

#include <random>
#include <vector>

namespace split_plan_test {

using clef::NDRange;
using clef::detail::GroupLimits;
using clef::detail::Parts;
using clef::detail::WorkSizes;

constexpr GroupLimits gpu{256, {1024, 1024, 64}, 0};
constexpr GroupLimits cpu{4096, {4096, 4096, 4096}, 2};

WorkSizes sizes_of(const NDRange& range) { return clef::detail::Access::sizes(range); }
bool is_unlucky(const NDRange& range, const GroupLimits& limits) { return is_unlucky(sizes_of(range), limits); }

TEST_CASE("a range is unlucky only where a second launch pays") {
    for (const NDRange& range : {NDRange{10'000'019}, NDRange{9'999'998}, NDRange{64 * 156'253}, NDRange{100'003},
                                 NDRange{4099, 3001}, NDRange{3, 100'003}, NDRange{5003, 31, 37}}) {
        CAPTURE(range.global_sizes()[0]);
        CHECK(is_unlucky(range, gpu));
        CHECK(is_unlucky(range, cpu));
    }
    for (const NDRange& range : {NDRange{1009}, NDRange{1'000'000}, NDRange{9'999'990}, NDRange{1366, 768},
                                 NDRange{1920, 1080}, NDRange{263, 40'009}, NDRange{4000, 3001}}) {
        CAPTURE(range.global_sizes()[0]);
        CHECK_FALSE(is_unlucky(range, gpu));
        CHECK_FALSE(is_unlucky(range, cpu));
    }
    CHECK_FALSE(is_unlucky(NDRange{270, 110'494}, gpu));
    CHECK_FALSE(is_unlucky(NDRange{479, 33'545}, gpu));
    CHECK(is_unlucky(NDRange{655, 24'133}, gpu));
    CHECK(is_unlucky(1009 * 9923, gpu));
    CHECK_FALSE(is_unlucky(1009 * 9923, cpu));
}

TEST_CASE("most ranges take two launches") {
    const auto count = [](const NDRange& range) { return split_range(sizes_of(range), gpu).count; };
    CHECK(count(10'000'019) == 2);
    CHECK(count({4001, 3001}) == 2);
    CHECK(count({37, 300'007}) == 2);
    CHECK(count({4, 64 * 1009}) == 1);
    CHECK(count({1031, 40'009}) == 3);
}

/// Whether a part lies within the range, and its groups divide it and keep to the limits.
bool is_valid(const WorkSizes& part, const WorkSizes& range, const GroupLimits& limits) {
    bool valid = part.dimensions == range.dimensions && part.local[0] * part.local[1] * part.local[2] <= limits.size;
    for (std::size_t i = 0; i < 3; ++i) {
        valid = valid && part.global[i] > 0 && part.local[i] > 0 && part.global[i] % part.local[i] == 0 &&
                part.local[i] <= limits.sides[i] && part.offset[i] >= range.offset[i] &&
                part.offset[i] + part.global[i] <= range.offset[i] + range.global[i];
    }
    return valid;
}

bool overlap(const WorkSizes& one, const WorkSizes& other) {
    for (std::size_t i = 0; i < 3; ++i) {
        if (one.offset[i] + one.global[i] <= other.offset[i] || other.offset[i] + other.global[i] <= one.offset[i]) {
            return false;
        }
    }
    return true;
}

TEST_CASE("the parts of any range have each work-item once") {
    std::mt19937 random{15}; // NOLINT(cert-msc32-c, cert-msc51-cpp): a failure must be repeatable.
    const auto up_to_bits = [&](unsigned bits) { return std::size_t{1} + random() % (1U << random() % (bits + 1)); };
    const auto items = [](const WorkSizes& sizes) {
        return cl_ulong{sizes.global[0]} * sizes.global[1] * sizes.global[2];
    };
    std::vector<int> seen(Parts::most + 1);
    for (int round = 0; round < 50'000; ++round) {
        WorkSizes range{{1, 1, 1}, static_cast<cl_uint>(1 + random() % 3)};
        for (cl_uint i = 0; i < range.dimensions; ++i) {
            range.global[i] = up_to_bits(18);
            range.offset[i] = up_to_bits(10) - 1;
        }
        const GroupLimits limits{up_to_bits(12), {up_to_bits(12), up_to_bits(12), up_to_bits(8)}, 0};
        const Parts plan = split_range(range, limits);
        ++seen.at(plan.count);
        cl_ulong covered = 0;
        bool is_right = true;
        for (cl_uint i = 0; i < plan.count; ++i) {
            covered += items(plan.parts[i]);
            is_right = is_right && is_valid(plan.parts[i], range, limits);
            for (cl_uint j = 0; j < i; ++j) {
                is_right = is_right && !overlap(plan.parts[i], plan.parts[j]);
            }
        }
        if (!is_right || covered != items(range)) {
            FAIL("round " << round);
        }
    }
    CHECK(seen[0] == 0);
    CHECK(seen[Parts::most] > 0);
}

} // namespace split_plan_test
