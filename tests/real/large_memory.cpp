// Memory and ranges in which an offset needs more than 32 bits. Only a large GPU has the room.
#include "real/feature_fixture.hpp"

#include <clef/pool.hpp>

#include <algorithm>
#include <limits>

namespace large_memory_test {

constexpr const char* source = R"(
    kernel void count_matches(global const uint* words, ulong count, uint wanted, global ulong* found) {
        ulong own = 0;
        for (ulong i = get_global_id(0); i < count; i += get_global_size(0)) {
            own += words[i] == wanted;
        }
        found[get_global_id(0)] = own;
    }

    kernel void set_all(global uint* words, ulong count, uint value) {
        for (ulong i = get_global_id(0); i < count; i += get_global_size(0)) {
            words[i] = value;
        }
    })";

constexpr cl_ulong words_wanted = (cl_ulong{1} << 32) + 12'345;
constexpr std::size_t work_items = 65'536;

/// Reads and writes with kernels of its own, so that no fill or copy checks itself.
struct Fixture : clef_test::FeatureFixture {
    Fixture() {
        if (!has(device.type(), clef::DeviceType::gpu) || device.max_mem_alloc_size() < words_wanted * 4) {
            clef_test::skip_unsupported("buffers of 16 GiB");
        }
        program = clef::Program::build(context, source);
    }

    template <class Memory>
    [[nodiscard]] cl_ulong matches(const Memory& words, cl_uint wanted) const {
        const clef::Buffer<cl_ulong> found{context, work_items};
        queue.launch(program.kernel("count_matches"), work_items, words, cl_ulong{words.size()}, wanted, found);
        const std::vector<cl_ulong> counts = queue.read(found);
        return std::accumulate(counts.begin(), counts.end(), cl_ulong{0});
    }

    /// Checks what `make()` gives, and dirties it for the next object that gets its memory.
    template <class Make>
    void check_zeros(Make make) const {
        for (int round = 0; round < 2; ++round) {
            const auto words = make();
            CHECK(matches(words, 0) == count);
            queue.launch(program.kernel("set_all"), work_items, words, cl_ulong{count}, cl_uint{77});
            queue.finish();
        }
    }

    template <class Memory>
    void check_fills(const Memory& words) const {
        // The bytes of the first value are all the same, so that a driver gets a pattern of one byte.
        for (const cl_uint value : {0x05050505U, 0x01020304U}) {
            CAPTURE(value);
            queue.fill(words, value);
            CHECK(matches(words, value) == words.size());
            queue.fill(words.slice(1, words.size() - 3), value * 2);
            CHECK(matches(words, value * 2) == words.size() - 3);
            queue.async().fill(words.slice(words.size() - 10, 5), value * 3).wait();
            CHECK(matches(words, value * 3) == 5);
            CHECK(queue.read_one(words, words.size() - 10) == value * 3);
            CHECK(queue.read_one(words, words.size() - 2) == value);
        }
    }

    std::size_t count = static_cast<std::size_t>(words_wanted);
    clef::Program program;
};

TEST_CASE_METHOD(Fixture, "a new buffer or loan of 16 GiB holds zeros") {
    check_zeros([&] { return clef::Buffer<cl_uint>{context, count}; });
    const clef::BufferPool pool{queue, std::numeric_limits<std::size_t>::max()};
    check_zeros([&] { return pool.acquire<cl_uint>(count); });
}

TEST_CASE_METHOD(Fixture, "a fill reaches each element of a buffer of 16 GiB") {
    const clef::Buffer<cl_uint> words{context, count};
    check_fills(words);
    const auto last_words = words.sub_buffer(count - 12'345, 12'345);
    check_fills(last_words);
    CHECK(queue.read_one(words, count - 10) == queue.read_one(last_words, 12'335));
}

TEST_CASE_METHOD(Fixture, "shared memory of 16 GiB holds zeros, and a fill reaches each element") {
    if (!has(device.try_get<clef::DeviceInfo::svm_capabilities>().value_or({}),
             clef::DeviceSvmCapabilities::coarse_grain_buffer)) {
        clef_test::skip_unsupported("SVM");
    }
    check_zeros([&] { return clef::Svm<cl_uint>{queue, count}; });
    check_fills(clef::Svm<cl_uint>{queue, count});
}

TEST_CASE_METHOD(Fixture, "copies and transfers reach the end of a buffer of 16 GiB") {
    const clef::Buffer<cl_uint> from{context, count};
    const clef::Buffer<cl_uint> to{context, count};
    const std::vector<cl_uint> last{7, 8, 9};
    queue.write(from.slice(count - 3), last);
    queue.copy(from.slice(1), to.slice(0, count - 1));
    CHECK(matches(to, 0) == count - 3);
    CHECK(queue.read(to.slice(count - 4, 3)) == last);
}

TEST_CASE_METHOD(Fixture, "an image of more than 2^31 pixels holds zeros, and a fill reaches its end") {
    const clef::ImageFormat bytes{clef::ChannelOrder::r, clef::ChannelType::unsigned_int8};
    const std::size_t side = std::min<std::size_t>(device.image3d_max_width(), 16'384);
    const std::size_t slices = (count / 2 / side / side) + 1;
    const clef::Image image{context, bytes, clef::image_3d(side, side, slices)};
    const auto pixel = [&](std::size_t slice) {
        return queue.read<cl_uchar>(image.region({side - 1, side - 1, slice}, {1, 1, 1})).at(0);
    };
    CHECK(pixel(slices - 1) == 0);
    queue.fill(image, cl_uint4{{7, 0, 0, 0}});
    CHECK(pixel(0) == 7);
    CHECK(pixel(slices - 1) == 7);
}

TEST_CASE_METHOD(Fixture, "over 2^32 work-items or more, a kernel sees the right numbers or is refused") {
    const clef::Program asking = clef::Program::build(context, R"(
        kernel void id(global ulong* out, ulong n) { if (get_global_id(0) == n - 1) *out = n; }
        kernel void size(global ulong* out, ulong n) { if (get_global_id(0) == 0) *out = get_global_size(0); })");
    const clef::Buffer<cl_ulong> out{context, 1};
    const std::size_t items = count - 12'345 + 256;
    queue.launch(asking.kernel("id"), items, out, cl_ulong{items});
    CHECK(queue.read_one(out) == items);
    queue.fill(out, cl_ulong{0});
    try {
        queue.launch(asking.kernel("size"), items, out, cl_ulong{items});
        CHECK(queue.read_one(out) == items);
    } catch (const clef::Error& error) {
        CHECK_THAT(error.what(), clef_test::contains("gets get_global_size(0) wrong"));
    }
}

} // namespace large_memory_test
