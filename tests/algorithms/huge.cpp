// More than 2^32 elements, which are made and checked on the device. Only a large GPU has the room.
#include "algorithms/fixture.hpp"

namespace algorithms_test {

TEST_CASE("the algorithms take more than 2^32 elements") {
    const cl_ulong wanted = (cl_ulong{1} << 32) + 12'345;
    if (!is_gpu() || clef::default_device().max_mem_alloc_size() < 4 * wanted) {
        clef_test::skip_unsupported("buffers of 16 GiB");
    }
    const Target& on = target(GENERATE("automatic", "portable, whole"));
    const auto count = static_cast<std::size_t>(wanted);
    const clef::Buffer<cl_uchar> bytes{on.context, count};
    const clef::Buffer<cl_uint> words{on.context, count};
    on.queue.fill(bytes, cl_uchar{1});
    on.queue.write_one(bytes, cl_uchar{9}, count - 2);
    CHECK(on.gpu.reduce(bytes, cl_ulong{0}) == count + 8);
    CHECK(on.gpu.max_element(bytes) == count - 2);
    on.gpu.exclusive_scan(bytes, words);
    CHECK(on.queue.read_one(words, count - 1) == static_cast<cl_uint>(count + 7));
    const clef::Buffer<cl_ulong> bins{on.context, 2};
    on.gpu.histogram(bytes, bins);
    CHECK(on.queue.read(bins) == std::vector<cl_ulong>{0, count - 1});
    CHECK(on.gpu.copy_if(bytes, bytes, "x == 1") == count - 1);

    // The first is the longest that the look-back sorts, and the second the longest whose indices have 32 bits.
    for (const std::size_t length : {(std::size_t{1} << 30) - 1, (std::size_t{1} << 31) - 1, count}) {
        CAPTURE(length);
        const auto keys = words.slice(0, length);
        on.gpu.random_uniform(keys, length);
        const auto digest = [&] { return on.gpu.transform_reduce(keys, "(ulong)x * x", cl_ulong{0}); };
        const cl_ulong before = digest();
        on.gpu.sort(keys);
        CHECK(digest() == before);
        CHECK(on.gpu.transform_reduce(keys.slice(0, length - 1), keys.slice(1), "a > b", cl_ulong{0}) == 0);
    }
    on.gpu.release_scratch();
}

} // namespace algorithms_test
