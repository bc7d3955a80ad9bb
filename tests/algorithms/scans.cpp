#include "algorithms/fixture.hpp"

#include <numeric>

namespace algorithms_test {

TEST_CASE_METHOD(Seeded, "exclusive_scan starts from its initial value, in place too", "[remote]") {
    const Target& on = target(GENERATE(from_range(paths())));
    for (const std::size_t count : sizes()) {
        CAPTURE(count);
        const auto values = numbers<cl_uint>(count);
        std::vector<cl_uint> expected(count);
        std::exclusive_scan(values.begin(), values.end(), expected.begin(), 9U);
        const Guarded in{on, values};
        const Guarded<cl_uint> out{on, count + 1};
        on.gpu.exclusive_scan(in.slice(), out.slice(), 9);
        CHECK(out.holds(expected));
        on.gpu.exclusive_scan(in.slice(), in.slice(), 9);
        CHECK(in.holds(expected));
    }
}

TEST_CASE_METHOD(Seeded, "inclusive_scan keeps the order of an operator that doesn't commute, in a wider output") {
    const Target& on = target(GENERATE(from_range(paths())));
    // The halves of an integer, which unlike a struct may take the look-back, hold the map t -> low * t + high + 1.
    const auto compose_halves = [](cl_ulong a, cl_ulong b) {
        const auto scale = static_cast<cl_uint>(b);
        const cl_uint high = static_cast<cl_uint>((a >> 32) + 1) * scale + static_cast<cl_uint>(b >> 32);
        const cl_uint low = static_cast<cl_uint>(a) * scale;
        return cl_ulong{high} << 32 | low;
    };
    const char* const text = "upsample((uint)((a >> 32) + 1) * (uint)b + (uint)(b >> 32), (uint)a * (uint)b)";
    for (const std::size_t count : sizes()) {
        CAPTURE(count);
        auto values = numbers<cl_uint>(count);
        std::transform(values.begin(), values.end(), values.begin(), [](cl_uint value) { return value | 1; });
        std::vector<cl_ulong> expected(values.begin(), values.end());
        std::inclusive_scan(expected.begin(), expected.end(), expected.begin(), compose_halves);
        const Guarded<cl_ulong> out{on, count};
        on.gpu.inclusive_scan(Guarded{on, values}.slice(), out.slice(), text);
        CHECK(out.holds(expected));
    }
}

TEST_CASE_METHOD(Seeded, "inclusive_scan takes structs and an initial value", "[remote]") {
    const Target& on = target(GENERATE(from_range(paths())));
    for (const std::size_t count : sizes()) {
        CAPTURE(count);
        auto maps = random_maps(*this, count);
        const Guarded in{on, maps};
        on.gpu.inclusive_scan(in.slice(), in.slice(), compose_text, Affine{3, 4});
        std::inclusive_scan(maps.begin(), maps.end(), maps.begin(), compose, Affine{3, 4});
        CHECK(in.holds(maps));
    }
}

struct Padded {
    cl_ulong wide;
    cl_uchar narrow;

    friend bool operator==(const Padded&, const Padded&) = default;
};

constexpr clef::detail::DeviceStruct clef_device_struct(const Padded* /*type*/) {
    return {"Padded",
            "#ifndef HAS_PADDED\n#define HAS_PADDED\ntypedef struct { ulong wide; uchar narrow; } Padded;\n#endif\n"};
}

TEST_CASE_METHOD(Seeded, "structs that end in padding are transformed, scanned and selected") {
    const Target& on = target(paths().back());
    std::vector<Padded> host(1000);
    std::generate(host.begin(), host.end(), [this] { return Padded{random(), static_cast<cl_uchar>(random())}; });
    const clef::Buffer values{on.context, host};
    const auto add = [](Padded a, Padded b) {
        return Padded{a.wide + b.wide, static_cast<cl_uchar>(a.narrow ^ b.narrow)};
    };
    const Padded more{3, 5};
    on.gpu.transform(values, values,
                     clef::expr("(Padded){x.wide + more.wide, x.narrow ^ more.narrow}").with("more", more));
    on.gpu.inclusive_scan(values, values, "(Padded){a.wide + b.wide, a.narrow ^ b.narrow}");
    const std::size_t kept = on.gpu.copy_if(values, values, "x.narrow < 100");
    std::transform(host.begin(), host.end(), host.begin(), [&](Padded x) { return add(x, more); });
    std::inclusive_scan(host.begin(), host.end(), host.begin(), add);
    std::erase_if(host, [](Padded x) { return x.narrow >= 100; });
    CHECK((on.queue.read(values.slice(0, kept)) == host));
}

TEST_CASE_METHOD(Seeded, "reduce_by_key gives each run's key and sum", "[remote]") {
    const Target& on = target(GENERATE(from_range(paths())));
    for (const std::size_t count : sizes()) {
        CAPTURE(count);
        const auto values = numbers<cl_uint>(count);
        // Short runs, and a few that are longer than a tile.
        std::vector<cl_short> keys;
        std::vector<cl_short> expected_keys;
        std::vector<cl_ulong> expected_sums;
        while (keys.size() < count) {
            const std::size_t length =
                std::min<std::size_t>(random() % 200 == 0 ? 9000 : 1 + random() % 4, count - keys.size());
            const auto start = values.begin() + static_cast<std::ptrdiff_t>(keys.size());
            expected_keys.push_back(static_cast<cl_short>(expected_keys.size() % 3));
            expected_sums.push_back(std::accumulate(start, start + static_cast<std::ptrdiff_t>(length), cl_ulong{0}));
            keys.insert(keys.end(), length, expected_keys.back());
        }
        const std::size_t room = count % 2 == 0 ? count : expected_keys.size();
        const Guarded<cl_short> out_keys{on, room};
        const Guarded<cl_ulong> out_sums{on, room};
        CHECK(on.gpu.reduce_by_key(Guarded{on, keys}.slice(), Guarded{on, values}.slice(), out_keys.slice(),
                                   out_sums.slice()) == expected_keys.size());
        CHECK(out_keys.holds(expected_keys));
        CHECK(out_sums.holds(expected_sums));
    }
}

TEST_CASE_METHOD(Seeded, "reduce_by_key takes floats, whose sums have padding") {
    const Target& on = target(paths().back());
    const std::size_t count = 1500;
    std::vector<cl_int> keys(count);
    const auto values = numbers<cl_float>(count, 1000);
    std::vector<cl_float> expected(count / 100, 0.0F);
    for (std::size_t i = 0; i < count; ++i) {
        keys[i] = static_cast<cl_int>(i / 100);
        expected[i / 100] = std::max(expected[i / 100], values[i]);
    }
    const Guarded<cl_int> out_keys{on, count};
    const Guarded<cl_float> greatest{on, count};
    CHECK(on.gpu.reduce_by_key(Guarded{on, keys}.slice(), Guarded{on, values}.slice(), out_keys.slice(),
                               greatest.slice(), clef::op::max) == expected.size());
    CHECK(greatest.holds(expected));
}

TEST_CASE_METHOD(Seeded, "copy_if keeps the order, and writes nothing behind what it keeps", "[remote]") {
    const Target& on = target(GENERATE(from_range(paths())));
    for (const std::size_t count : sizes()) {
        for (const cl_uint limit : {0U, 50U, 100U}) {
            CAPTURE(count, limit);
            const auto values = numbers<cl_uint>(count);
            std::vector<cl_uint> expected;
            std::copy_if(values.begin(), values.end(), std::back_inserter(expected),
                         [limit](cl_uint x) { return x % 100 < limit; });
            const Guarded<cl_uint> out{on, count % 2 == 0 ? count : expected.size()};
            CHECK(on.gpu.copy_if(Guarded{on, values}.slice(), out.slice(),
                                 clef::expr("x % 100 < limit").with("limit", limit)) == expected.size());
            CHECK(out.holds(expected));
        }
    }
}

TEST_CASE_METHOD(Seeded, "unique agrees with the standard library, in place too", "[remote]") {
    const Target& on = target(GENERATE(from_range(paths())));
    for (const std::size_t count : sizes()) {
        CAPTURE(count);
        auto values = numbers<cl_uchar>(count, 2);
        std::vector<cl_uchar> expected;
        std::unique_copy(values.begin(), values.end(), std::back_inserter(expected));
        const Guarded in{on, values};
        const Guarded<cl_uchar> out{on, count};
        CHECK(on.gpu.unique(in.slice(), out.slice()) == expected.size());
        CHECK(out.holds(expected));
        CHECK(on.gpu.unique(in.slice()) == expected.size());
        std::copy(expected.begin(), expected.end(), values.begin());
        CHECK(in.holds(values));
    }
}

} // namespace algorithms_test
