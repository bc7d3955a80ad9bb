#include "real/feature_fixture.hpp"

#include <algorithm>

namespace images_test {

using clef::Buffer;
using clef::CommandType;
using clef::Extent;
using clef::Image;
using clef::Origin;
using clef_test::contains;
using clef_test::counting;
using clef_test::refusal;
using Ints = std::vector<int>;

// Every device with images has this format. A pixel is one int on the host.
constexpr clef::ImageFormat bytes{clef::ChannelOrder::rgba, clef::ChannelType::unsigned_int8};

struct Images : clef_test::FeatureFixture {
    Images() {
        if (!device.image_support()) {
            clef_test::skip_unsupported("images");
        }
    }
};

TEST_CASE_METHOD(Images, "host elements that can't hold the pixels are refused") {
    const Image of_bytes{context, bytes, clef::image_2d(2, 2)};
    const Image of_floats{context, {clef::ChannelOrder::rgba, clef::ChannelType::float_}, clef::image_2d(2, 2)};
    const std::vector<float> floats(16, 0.5f);
    const auto mismatch = contains("pixels of CL_UNSIGNED_INT8 can't be held in elements of float");
    CHECK_THROWS_WITH(Image(context, bytes, clef::image_2d(2, 2), floats), mismatch);
    CHECK_THROWS_WITH(queue.write(of_bytes, floats), mismatch);
    CHECK_THROWS_WITH(queue.map<float>(of_bytes), mismatch);
    CHECK_THROWS_WITH(queue.read<int>(of_floats), contains("CL_FLOAT can't be held in elements of int"));
    queue.write(of_floats, floats);
    CHECK(queue.read<cl_float4>(of_floats).at(3).s[3] == 0.5f);
    CHECK(queue.read<std::byte>(of_floats).size() == 64);
}

/// One kind of image, and a part of it that touches no origin.
struct Kind {
    clef::ImageDesc desc;
    Extent whole;
    Origin origin;
    Extent part;

    [[nodiscard]] std::size_t size() const { return whole.width * whole.height * whole.depth; }

    /// Where the part's pixels lie in the whole, which is also their value in an image of counting().
    [[nodiscard]] Ints part_indices() const {
        Ints indices;
        for (std::size_t z = origin.z; z < origin.z + part.depth; ++z) {
            for (std::size_t y = origin.y; y < origin.y + part.height; ++y) {
                for (std::size_t x = origin.x; x < origin.x + part.width; ++x) {
                    indices.push_back(static_cast<int>((z * whole.height + y) * whole.width + x));
                }
            }
        }
        return indices;
    }

    /// The whole, once its part has been given these pixels.
    [[nodiscard]] Ints with_part(const Ints& pixels) const {
        Ints all = counting(size());
        auto next = pixels.begin();
        for (const int index : part_indices()) {
            all[static_cast<std::size_t>(index)] = *next++;
        }
        return all;
    }
};

TEST_CASE_METHOD(Images, "every kind of image takes every command") {
    const Buffer<int> storage{context, counting(5)};
    const Kind kinds[] = {
        {clef::image_1d(5), {5}, {1}, {2}},
        {clef::image_1d_buffer(storage, 5), {5}, {1}, {2}},
        {clef::image_1d_array(5, 4), {5, 4}, {1, 1}, {3, 2}},
        {clef::image_2d(5, 4), {5, 4}, {1, 1}, {3, 2}},
        {clef::image_2d_array(5, 4, 3), {5, 4, 3}, {1, 1, 1}, {3, 2, 2}},
        {clef::image_3d(5, 4, 3), {5, 4, 3}, {1, 1, 1}, {3, 2, 2}},
    };
    const Kind& kind = kinds[GENERATE(0, 1, 2, 3, 4, 5)];
    INFO(clef::to_string(kind.desc.image_type));
    const Image image = kind.desc.mem_object ? Image{context, bytes, kind.desc}
                                             : Image{context, bytes, kind.desc, counting(kind.size())};
    const clef::ImageRegion part = image.region(kind.origin, kind.part);
    const std::size_t count = kind.part_indices().size();
    Ints fresh(count);
    std::iota(fresh.begin(), fresh.end(), 100);

    const bool is_1d_array = kind.desc.image_type == clef::MemObjectType::image1d_array;

    SECTION("queries, and the whole") {
        CHECK(image.type() == kind.desc.image_type);
        CHECK(image.format() == bytes);
        CHECK(image.element_size() == sizeof(int));
        CHECK(image.extent() == kind.whole);
        CHECK(queue.read<int>(image) == counting(kind.size()));
    }
    SECTION("read") { CHECK(queue.read<int>(part) == kind.part_indices()); }
    SECTION("write") {
        queue.write(part, fresh);
        CHECK(queue.read<int>(image) == kind.with_part(fresh));
    }
    SECTION("read into a range with gaps") {
        Ints host(kind.size(), -1);
        queue.read(part, host, {kind.origin, kind.whole.width, kind.whole.width * kind.whole.height});
        CHECK(std::erase(host, -1) == kind.size() - count);
        CHECK(host == kind.part_indices());
    }
    const bool copies_with_buffers =
        !is_1d_array || !skips_on(clef_test::nvidia_580, "copies between a 1D image array and a buffer");
    SECTION("fill") {
        queue.fill(part, cl_uint4{{7, 7, 7, 7}});
        CHECK(queue.read<int>(image) == kind.with_part(Ints(count, 0x07070707)));
    }
    SECTION("copy to another image") {
        const Image other{context, bytes, kind.desc.mem_object ? clef::image_1d(5) : kind.desc};
        const clef::ImageRegion corner = other.region({}, kind.part);
        queue.copy(part, corner);
        CHECK(queue.read<int>(corner) == kind.part_indices());
    }
    if (copies_with_buffers) {
        SECTION("copy to a buffer") {
            const Buffer<int> buffer{context, count + 1};
            queue.copy(part, buffer.slice(1));
            CHECK(queue.read(buffer.slice(1)) == kind.part_indices());
        }
        SECTION("copy from a buffer") {
            const Buffer<int> buffer{context, count + 1};
            queue.write(buffer.slice(1), fresh);
            queue.copy(buffer.slice(1), part);
            CHECK(queue.read<int>(image) == kind.with_part(fresh));
        }
    }
    SECTION("map") {
        auto mapping = queue.map<int>(part);
        Ints seen;
        for (std::size_t line = 0; line < kind.part.height * kind.part.depth; ++line) {
            int* const row = mapping.row(line % kind.part.height, line / kind.part.height);
            seen.insert(seen.end(), row, row + kind.part.width);
            std::copy_n(fresh.data() + line * kind.part.width, kind.part.width, row);
        }
        mapping.unmap();
        CHECK(seen == kind.part_indices());
        CHECK(queue.read<int>(image) == kind.with_part(fresh));
    }
}

TEST_CASE_METHOD(Images, "each image command waits for its list") {
    const Image first{context, bytes, clef::image_2d(2, 2)};
    const Image second{context, bytes, clef::image_2d(2, 2)};
    const Buffer<int> buffer{context, 4};
    Ints host = counting(4);
    gated(CommandType::write_image, [&](const auto& on) { return on.write(first, host); }).wait();
    gated(CommandType::fill_image, [&](const auto& on) { return on.fill(first.region({1, 1}, {1}), cl_uint4{}); });
    gated(CommandType::copy_image, [&](const auto& on) { return on.copy(first, second); });
    gated(CommandType::copy_image_to_buffer, [&](const auto& on) { return on.copy(second, buffer); });
    gated(CommandType::copy_buffer_to_image, [&](const auto& on) { return on.copy(buffer, first); });
    gated(CommandType::map_image, [&](const auto& on) { return on.template map<int>(first); }).get().row(0)[0] = 9;
    gated(CommandType::read_image, [&](const auto& on) { return on.read(first, host); }).wait();
    CHECK(host == Ints{9, 1, 2, 0});
}

TEST_CASE_METHOD(Images, "a two-dimensional image shares a buffer's memory") {
    const std::size_t pitch = device.try_get<clef::DeviceInfo::image_pitch_alignment>().value_or(0);
    if (pitch == 0) {
        clef_test::skip_unsupported("2D images from buffers");
    }
    const Buffer<int> buffer{context, counting(2 * pitch)};
    const Image image{context, bytes, clef::image_2d(buffer, 1, 2, pitch * sizeof(int))};
    CHECK(queue.read<int>(image) == Ints{0, static_cast<int>(pitch)});
}

TEST_CASE_METHOD(Images, "a context lists its image formats") {
    const auto formats = context.supported_image_formats(clef::MemObjectType::image2d);
    CHECK(std::count(formats.begin(), formats.end(), bytes) >= 1);
}

TEST_CASE_METHOD(Images, "image commands refuse what doesn't fit") {
    const Image image{context, bytes, clef::image_2d(3, 2), counting(6)};
    const Buffer<int> small{context, 5};
    Ints host(5);
    CHECK_THAT(refusal([&] { return Image{context, bytes, clef::image_2d(3, 2), host}; }), contains("needs 24 bytes"));
    CHECK_THAT(refusal([&] { return Image{context, bytes, clef::image_1d_buffer(small, 6)}; }),
               contains("needs 24 bytes"));
    CHECK_THAT(refusal([&] { return image.region({0, 1}, {1, 2}); }), contains("rows"));
    CHECK_THAT(refusal([&] { queue.read(image, host); }), contains("past the end"));
    CHECK_THAT(refusal([&] { queue.write(image, host); }), contains("past the end"));
    CHECK_THAT(refusal([&] { queue.copy(image, small); }), contains("24 bytes"));
    CHECK_THAT(refusal([&] { queue.copy(small, image); }), contains("24 bytes"));
    CHECK_THAT(refusal([&] { queue.copy(image, image.region({}, {1})); }), contains("copying an image"));
    CHECK_THAT(refusal([&] { queue.fill(image, cl_float4{}); }), contains("cl_uint4"));
    CHECK_THAT(refusal([&] { return queue.read<cl_int4>(image); }), contains("no whole number"));
    CHECK_THAT(refusal([&] { return queue.map<cl_int4>(image); }), contains("no whole number"));
    queue.fill(image.region({1, 1}, {0}), cl_uint4{});
    CHECK(queue.read<int>(image) == counting(6));
}

TEST_CASE_METHOD(Images, "a kernel reads an image through a sampler, and writes another") {
    using clef::AddressingMode;
    using clef::FilterMode;
    const clef::Kernel shift = clef::Program::build(context, R"(
        kernel void shift(read_only image2d_t in, sampler_t how, write_only image2d_t out) {
            int x = get_global_id(0);
            write_imageui(out, (int2)(x, 0), read_imageui(in, how, (int2)(x + 1, 0)));
        })")
                                   .kernel("shift");
    const Image in{context, bytes, clef::image_2d(3, 1), counting(3), clef::MemFlags::read_only};
    const Image out{context, bytes, clef::image_2d(3, 1), clef::MemFlags::write_only};

    const clef::Sampler to_edge{context, false, AddressingMode::clamp_to_edge, FilterMode::nearest};
    CHECK_FALSE(to_edge.normalized_coords());
    CHECK(to_edge.addressing_mode() == AddressingMode::clamp_to_edge);
    CHECK(to_edge.filter_mode() == FilterMode::nearest);
    queue.launch(shift, 3, in, to_edge, out);
    CHECK(queue.read<int>(out) == Ints{1, 2, 2});

    const auto from_properties = [&] {
        return clef::Sampler{context,
                             clef::SamplerProperties{}.normalized_coords(false).addressing_mode(AddressingMode::clamp)};
    };
    clef_test::needs(is_at_least(2, 0), "sampler properties", from_properties);
    const clef::Sampler to_border = from_properties();
    queue.launch(shift, 3, in, to_border, out);
    CHECK(queue.read<int>(out) == Ints{1, 2, 0});
}

} // namespace images_test
