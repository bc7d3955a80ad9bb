#include "algorithms/fixture.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

namespace algorithms_test {

/// Whether `a` comes before `b` in an ascending sort.
template <class Key>
bool precedes(Key a, Key b) {
    if constexpr (std::is_floating_point_v<Key>) {
        return a < b || (std::isnan(b) && !std::isnan(a));
    } else {
        return a < b;
    }
}

/// Sorts keys on the device, with a value from `value_of(index)` for each if there is such a function, and compares
/// every bit with a stable sort's.
template <class Key, class... ValueOf>
void check_sort(const Target& on, const std::vector<Key>& keys, clef::Order order, const ValueOf&... value_of) {
    CAPTURE(keys.size(), order == clef::descending);
    std::vector<std::size_t> unsorted(keys.size());
    std::iota(unsorted.begin(), unsorted.end(), 0);
    std::vector<std::size_t> sorted = unsorted;
    std::stable_sort(sorted.begin(), sorted.end(), [&](std::size_t a, std::size_t b) {
        return order == clef::ascending ? precedes(keys[a], keys[b]) : precedes(keys[b], keys[a]);
    });
    const auto arranged = [](const std::vector<std::size_t>& indices, const auto& element_of) {
        std::vector<decltype(element_of(0))> elements(indices.size());
        std::transform(indices.begin(), indices.end(), elements.begin(), element_of);
        return elements;
    };
    const Guarded on_device{on, keys};
    if constexpr (sizeof...(ValueOf) == 0) {
        on.gpu.sort(on_device.slice(), order);
    } else {
        const Guarded values{on, arranged(unsorted, value_of...)};
        on.gpu.sort_by_key(on_device.slice(), values.slice(), order);
        CHECK(values.holds(arranged(sorted, value_of...)));
    }
    CHECK(on_device.holds(arranged(sorted, [&keys](std::size_t i) { return keys[i]; })));
}

inline clef::Order either_order(std::size_t count) { return count % 2 == 0 ? clef::ascending : clef::descending; }

/// Any bit patterns, with many zeros of both signs, infinities and NaNs among them.
template <class Real, class Bits>
std::vector<Real> awkward_reals(Seeded& seeded, std::size_t count) {
    using Limits = std::numeric_limits<Real>;
    const Real special[] = {0,
                            -Real{0},
                            Limits::infinity(),
                            -Limits::infinity(),
                            Limits::quiet_NaN(),
                            -Limits::quiet_NaN(),
                            Limits::denorm_min(),
                            -Limits::denorm_min(),
                            1,
                            -1};
    std::vector<Real> reals(count);
    for (Real& real : reals) {
        const std::size_t choice = seeded.random() % 20;
        real = choice < std::size(special) ? special[choice] : std::bit_cast<Real>(static_cast<Bits>(seeded.random()));
    }
    return reals;
}

TEST_CASE_METHOD(Seeded, "sort orders signed and unsigned keys, up and down", "[remote]") {
    const Target& on = target(GENERATE(from_range(paths())));
    for (const std::size_t count : sizes()) {
        check_sort(on, numbers<cl_uint>(count), either_order(count));
        if (clef_test::driver() != "oclgrind" || count < 1000) {
            check_sort(on, numbers<cl_int>(count), either_order(count + 1));
        }
    }
}

TEST_CASE_METHOD(Seeded, "sort takes keys that are all equal, or sorted already") {
    const Target& on = target(GENERATE(from_range(paths())));
    const std::size_t count = clef_test::driver() == "oclgrind" ? 900 : sizes().back();
    std::vector<cl_uint> keys(count, UINT32_MAX);
    check_sort(on, keys, clef::ascending);
    std::iota(keys.begin(), keys.end(), 0U);
    check_sort(on, keys, clef::ascending);
    check_sort(on, keys, clef::descending);
}

TEST_CASE_METHOD(Seeded, "sort_by_key is stable, with the two zeros equal and every NaN greatest", "[remote]") {
    const Target& on = target(GENERATE(from_range(paths())));
    for (const std::size_t count : sizes()) {
        check_sort(on, awkward_reals<cl_float, cl_uint>(*this, count), either_order(count),
                   [](std::size_t i) { return static_cast<cl_uint>(i); });
    }
}

TEST_CASE_METHOD(Seeded, "sort_by_key takes keys of 8 bits, with large values of an odd size") {
    const Target& on = target(GENERATE(from_range(paths())));
    for (const std::size_t count : sizes()) {
        check_sort(on, numbers<cl_char>(count), either_order(count), [](std::size_t i) {
            std::array<cl_uchar, 11> value{};
            std::memcpy(&value[3], &i, sizeof i);
            return value;
        });
    }
}

TEST_CASE_METHOD(Seeded, "sort takes keys of 64 bits") {
    const Target& on = target(GENERATE(from_range(paths())));
    for (const std::size_t count : sizes()) {
        if (clef_test::driver() != "oclgrind" || count < 1000) {
            check_sort(on, numbers<cl_long>(count), either_order(count));
        }
    }
}

TEST_CASE_METHOD(Seeded, "sort_by_key takes doubles, and keys of 16 bits") {
    const Target& on = target();
    for (const std::size_t count : {std::size_t{300}, is_gpu() ? sizes().back() : std::size_t{601}}) {
        check_sort(on, numbers<cl_short>(count), either_order(count), [](std::size_t i) { return cl_ulong{i}; });
        if (on.device.has_feature("fp64")) {
            check_sort(on, awkward_reals<cl_double, cl_ulong>(*this, count), either_order(count),
                       [](std::size_t i) { return static_cast<cl_uchar>(i); });
        }
    }
}

} // namespace algorithms_test
