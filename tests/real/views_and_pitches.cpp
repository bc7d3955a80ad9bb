// Commands on sub-buffers, and on host memory that has gaps, move the right elements on every driver.
#include "real/feature_fixture.hpp"

#include <clef/pool.hpp>

namespace views_and_pitches_test {

using clef::Buffer;
using clef::Image;
using clef_test::contains;
using clef_test::counting;
using clef_test::refusal;
using Ints = std::vector<int>;

constexpr clef::ImageFormat bytes{clef::ChannelOrder::rgba, clef::ChannelType::unsigned_int8};

struct Views : clef_test::FeatureFixture {
    std::size_t step = device.mem_base_addr_align() / 8 / sizeof(int);
    bool is_remote = device.version().find("pocl-remote") != std::string::npos;

    /// A sub-buffer of 0, 1, 2, ... that starts behind elements of -1.
    [[nodiscard]] Buffer<int> counting_sub_buffer(std::size_t size) const {
        Ints all = counting(size);
        all.insert(all.begin(), step, -1);
        return Buffer<int>{context, all}.sub_buffer(step, size);
    }
};

TEST_CASE_METHOD(Views, "a sub-buffer takes rectangular copies, and copies with an image", "[remote]") {
    const Buffer<int> part = counting_sub_buffer(24);
    const Buffer<int> tile{context, Ints(8)};
    // The pitches don't divide the sub-buffer's offset.
    queue.copy_rect(part, {{1, 1}, 3, 9}, tile, {}, {2, 2, 2});
    CHECK(queue.read(tile) == Ints{4, 5, 7, 8, 13, 14, 16, 17});
    queue.copy_rect(tile, {}, part, {{1}, 3}, {2, 2});
    CHECK(queue.read(part.slice(0, 7)) == Ints{0, 4, 5, 3, 7, 8, 6});

    const Image image{context, bytes, clef::image_2d(2, 2)};
    queue.copy(part.slice(10), image);
    CHECK(queue.read<int>(image) == Ints{10, 11, 12, 13});
    queue.copy(image, part.slice(1));
    CHECK(queue.read(part.slice(0, 6)) == Ints{0, 10, 11, 12, 13, 8});
}

TEST_CASE_METHOD(Views, "a kernel sees a sub-buffer's own elements, or refuses it", "[remote]") {
    const clef::Kernel bump =
        clef::Program::build(context, "kernel void bump(global int* x) { x[1] += 10; }").kernel("bump");
    const Buffer<int> part = counting_sub_buffer(2);
    if (is_remote) {
        CHECK_THAT(refusal([&] { queue.launch(bump, 1, part); }), contains("PoCL-Remote 6.0 would give it the start"));
    } else {
        queue.launch(bump, 1, part);
        CHECK(queue.read(part) == Ints{0, 11});
    }

    const clef::BufferPool pool{queue};
    for (int round = 0; round < 3; ++round) {
        const auto first = pool.acquire<int>(4);
        const auto second = pool.acquire<int>(4);
        queue.write(first, Ints{round, 1, 2, 3});
        queue.copy_rect(first, {}, second, {}, {2, 2});
        queue.launch(bump, 1, second);
        CHECK(queue.read(first) == Ints{round, 1, 2, 3});
        CHECK(queue.read(second) == Ints{round, 11, 2, 3});
    }
}

TEST_CASE_METHOD(Views, "transfers skip the gaps between the host's rows and slices", "[remote]") {
    const clef::Layout gaps{{1}, 3, 9};
    const Ints spread{-1, 0, 1, -1, 2, 3, -1, -1, -1, -1, 4, 5, -1, 6, 7};
    const Buffer<int> part = counting_sub_buffer(8);
    const Image image{context, bytes, clef::image_3d(2, 2, 2), counting(8)};
    Ints from_buffer(spread.size(), -1);
    Ints from_image(spread.size(), -1);
    const auto clear = [&] {
        queue.fill(part, 9);
        queue.fill(image, cl_uint4{});
    };
    SECTION("blocking") {
        queue.read_rect(part, {}, from_buffer, gaps, {2, 2, 2});
        queue.read(image, from_image, gaps);
        clear();
        queue.write_rect(part, {}, spread, gaps, {2, 2, 2});
        queue.write(image, spread, gaps);
    }
    SECTION("through async(), where the host range is read only after the wait list") {
        const clef::Transfer first = queue.async().read_rect(part, {}, from_buffer, gaps, {2, 2, 2});
        const clef::Transfer second = queue.async(first).read(image, from_image, gaps);
        clear();
        const clef::Transfer third = queue.async(second).write_rect(part, {}, from_image, gaps, {2, 2, 2});
        queue.async(third).write(image, from_buffer, gaps).wait();
    }
    CHECK(from_buffer == spread);
    CHECK(from_image == spread);
    CHECK(queue.read(part) == counting(8));
    CHECK(queue.read<int>(image) == counting(8));
}

TEST_CASE_METHOD(Views, "a new image finds the host's rows by their pitches, or is refused", "[remote]") {
    struct Kind {
        clef::ImageDesc desc;
        std::size_t slice_pitch;
        Ints pixels;
    };
    auto [desc, slice_pitch, pixels] =
        GENERATE(Kind{clef::image_2d(2, 2), 0, {0, 1, 3, 4}}, Kind{clef::image_1d_array(2, 2), 36, {0, 1, 9, 10}},
                 Kind{clef::image_2d_array(2, 2, 2), 36, {0, 1, 3, 4, 9, 10, 12, 13}},
                 Kind{clef::image_3d(2, 2, 2), 36, {0, 1, 3, 4, 9, 10, 12, 13}});
    INFO(clef::to_string(desc.image_type));
    desc.image_row_pitch = 12;
    desc.image_slice_pitch = slice_pitch;
    Ints host = counting(18);
    if (is_remote && desc.image_array_size > 1) {
        CHECK_THROWS_WITH(Image(context, bytes, desc, host), contains("only the first layer"));
        return;
    }
    CHECK(queue.read<int>(Image{context, bytes, desc, host}) == pixels);
    if (is_remote || driver_is(clef_test::oclgrind_21)) {
        CHECK_THROWS_WITH(Image::wrap(context, bytes, desc, host), contains("ignores the pitches of wrapped memory"));
    } else if (driver_is(clef_test::nvidia_580) && pixels.size() == 8) {
        CHECK_THROWS_WITH(Image::wrap(context, bytes, desc, host), contains("ignores the slice pitch"));
        desc.image_slice_pitch = 24;
        CHECK(queue.read<int>(Image::wrap(context, bytes, desc, host)) == Ints{0, 1, 3, 4, 6, 7, 9, 10});
    } else {
        CHECK(queue.read<int>(Image::wrap(context, bytes, desc, host)) == pixels);
    }
}

TEST_CASE_METHOD(Views, "a mapped region has its own rows, or is refused", "[remote]") {
    const Image image{context, bytes, clef::image_2d(3, 3), counting(9)};
    queue.map<int>(image.region({0, 1}, {3, 2})).row(1)[0] += 10;
    queue.map<int>(image.region({1, 1}, {1})).row(0)[0] += 20;
    CHECK(queue.read<int>(image) == Ints{0, 1, 2, 3, 24, 5, 16, 7, 8});
    if (is_remote) {
        CHECK_THROWS_WITH(queue.map<int>(image.region({1, 1}, {2, 2})), contains("map whole rows"));
        return;
    }
    CHECK(queue.map<int>(image.region({1, 1}, {2, 2})).row(1)[0] == 7);

    const Image layers{context, bytes, clef::image_1d_array(1, 3), counting(3)};
    queue.map<int>(layers.region({0, 2}, {1}), clef::MapFlags::write_invalidate_region).row(0)[0] = 9;
    CHECK(queue.read<int>(layers) == Ints{0, 1, 9});
}

TEST_CASE_METHOD(Views, "commands and kernels share the pixels of an image on a buffer") {
    const clef::Kernel peek = clef::Program::build(context, R"(
        kernel void peek(read_only image1d_buffer_t in, global float* out) { *out = read_imagef(in, 2).y; })")
                                  .kernel("peek");
    const Buffer<int> storage{context, Ints(4)};
    const Image image{
        context, {clef::ChannelOrder::rgba, clef::ChannelType::unorm_int8}, clef::image_1d_buffer(storage, 4)};
    queue.fill(image.region({1}, {2}), cl_float4{{0.2F, 1.0F, 0.0F, 0.0F}});
    CHECK(queue.read(storage) == Ints{0, 0xFF33, 0xFF33, 0});
    const Buffer<float> out{context, 1};
    queue.launch(peek, 1, image, out);
    CHECK(queue.read_one(out) == 1.0F);

    const Image hidden{context, bytes, clef::image_1d_buffer(storage, 4), clef::MemFlags::host_no_access};
    CHECK(has(hidden.flags(), clef::MemFlags::host_no_access));
    CHECK_THAT(refusal([&] { return queue.read<int>(hidden); }), contains("CL_MEM_HOST_NO_ACCESS"));
}

TEST_CASE_METHOD(Views, "a sub-buffer or an image may outlive the buffer that it was made on") {
    CHECK(queue.read(counting_sub_buffer(2 * step).sub_buffer(step, 1)) == Ints{static_cast<int>(step)});
    const Image image{context, bytes, clef::image_1d_buffer(Buffer<int>{context, counting(4)}, 4)};
    const Buffer<int> copy{context, 2};
    queue.copy(image.region({1}, {2}), copy);
    CHECK(queue.read(copy) == Ints{1, 2});
}

TEST_CASE_METHOD(Views, "an image on a sub-buffer has its pixels, or is refused") {
    const Buffer<int> front = Buffer<int>{context, counting(8)}.sub_buffer(0, 4, clef::MemFlags::read_only);
    const Image on_front{context, bytes, clef::image_1d_buffer(front, 4)};
    CHECK(queue.read<int>(on_front) == counting(4));
    CHECK(clef::has(on_front.flags(), clef::MemFlags::read_only));

    const Buffer<int> part = counting_sub_buffer(4);
    const auto make = [&] { return Image{context, bytes, clef::image_1d_buffer(part, 4)}; };
    if (driver_is("Portable Computing Language") || driver_is("rusticl")) {
        CHECK_THROWS_WITH(make(), contains("no image on a sub-buffer at an offset"));
    } else {
        CHECK(queue.read<int>(make()) == counting(4));
    }
}

} // namespace views_and_pitches_test
