#pragma once

#include <clef/buffer.hpp>
#include <clef/detail/commands/sink.hpp>
#include <clef/detail/signature.hpp>
#include <clef/image.hpp>

#include <vector>

namespace clef::detail {

/// A region as the C functions take it.
struct ImageBox {
    explicit ImageBox(const ImageRegion& region) noexcept
        : origin{region.origin().x, region.origin().y, region.origin().z},
          extent{region.extent().width, region.extent().height, region.extent().depth},
          size_bytes(extent[0] * extent[1] * extent[2] * region.element_size()) {}

    std::size_t origin[3]{};
    std::size_t extent[3]{};
    std::size_t size_bytes;
};

template <class = void>
CLEF_COLD void check_bytes(const char* call, std::size_t needed, std::size_t available) {
    if (needed > available) {
        fail(call, ErrorCode::invalid_value, "the pixels take %zu bytes, and there are only %zu", needed, available);
    }
}

template <class = void>
CLEF_COLD ChannelType channel_type(cl_mem image) {
    ImageFormat format;
    run<c::GetImageInfo>(image, to_c(ImageInfo::format), sizeof format, &format, nullptr);
    return format.image_channel_data_type;
}

/// How many host elements make up one row of the region. Throws if they can't hold its pixels.
template <class = void>
CLEF_COLD std::size_t elements_per_row(const char* call, const ImageRegion& image, const ValueType& element) {
    Scratch scratch;
    if (const char* const mismatch = why_not_pixels(scratch, channel_type(image.raw_image()), element)) {
        fail(call, ErrorCode::image_format_mismatch, "%s", mismatch);
    }
    const std::size_t element_size = element.size * element.lanes;
    const std::size_t bytes = image.extent().width * image.element_size();
    if (bytes % element_size != 0) {
        fail(call, ErrorCode::invalid_value, "a row of %zu bytes is no whole number of elements of %zu", bytes,
             element_size);
    }
    return bytes / element_size;
}

/// The driver reads a colour's bits by the image's channel type, whatever type the caller meant.
template <class = void>
CLEF_COLD void check_colour(cl_mem image, ValueType::Family given) {
    using Family = ValueType::Family;
    Scratch scratch;
    const char* const name = find_name(scratch, value_names<ChannelType>, to_c(channel_type(image)));
    if (!name) {
        return;
    }
    const Family if_signed = std::strstr(name, "SIGNED_INT") ? Family::signed_integer : Family::floating;
    const Family wanted = std::strstr(name, "UNSIGNED_INT") ? Family::unsigned_integer : if_signed;
    if (wanted != given) {
        fail("filling an image", ErrorCode::invalid_value, "%s takes a colour of cl_%s", name,
             spell(scratch, {ArgumentType::Kind::value, {wanted, 4, 4}}));
    }
}

/// Commands on images that touch no host memory. Each takes an Image or an ImageRegion.
template <class Self>
class ImageCommands {
public:
    /// The colour is RGBA, whatever the channel order: a cl_int4 or cl_uint4 for integer channels, else a cl_float4.
    template <KhronosVector Colour>
    auto fill(const ImageRegion& image, const Colour& colour) const {
        static_assert(sizeof colour == 16 && value_type_of<Colour>().lanes == 4,
                      "a colour is a cl_float4, cl_int4 or cl_uint4");
        check_colour(image.raw_image(), value_type_of<Colour>().family);
        const ImageBox box{image};
        const auto& sink = sink_of<Self>(this);
        return sink.ticket(
            submit<c::EnqueueFillImage>(sink, box.size_bytes, image.raw_image(), &colour, box.origin, box.extent));
    }

    /// Copies all of `source` to the origin of `target`.
    auto copy(const ImageRegion& source, const ImageRegion& target) const {
        const ImageBox from{source};
        const ImageBox to{target};
        for (std::size_t i = 0; i < 3; ++i) {
            check_within("copying an image", 0, from.extent[i], to.extent[i]);
        }
        const auto& sink = sink_of<Self>(this);
        return sink.ticket(submit<c::EnqueueCopyImage>(sink, from.size_bytes, source.raw_image(), target.raw_image(),
                                                       from.origin, to.origin, from.extent));
    }

    /// In the buffer, the pixels lie without gaps.
    template <BufferPart Part>
    auto copy(const ImageRegion& source, const Part& target) const {
        const ImageBox from{source};
        const auto to = target.slice();
        check_bytes("copying an image to a buffer", from.size_bytes, to.size_bytes());
        const auto& sink = sink_of<Self>(this);
        return sink.ticket(submit<c::EnqueueCopyImageToBuffer>(
            sink, from.size_bytes, source.raw_image(), to.raw_buffer(), from.origin, from.extent, to.offset_bytes()));
    }

    template <BufferPart Part>
    auto copy(const Part& source, const ImageRegion& target) const {
        const auto from = source.slice();
        const ImageBox to{target};
        check_bytes("copying a buffer to an image", to.size_bytes, from.size_bytes());
        const auto& sink = sink_of<Self>(this);
        return sink.ticket(submit<c::EnqueueCopyBufferToImage>(
            sink, to.size_bytes, from.raw_buffer(), target.raw_image(), from.offset_bytes(), to.origin, to.extent));
    }
};

/// Commands between an image and a host range of channels or whole pixels. A Layout counts the range's elements.
template <class Self>
class ImageTransferCommands {
public:
    template <HostRange Range>
    auto write(const ImageRegion& image, Range&& source, const Layout& in_source = {}) const {
        return transfer<c::EnqueueWriteImage, Range>(image, source, in_source);
    }

    template <HostRange Range>
    auto read(const ImageRegion& image, Range&& target, const Layout& in_target = {}) const {
        check_target<std::remove_const_t<HostElement<Range>>, Range>();
        return transfer<c::EnqueueReadImage, Range>(image, target, in_target);
    }

    /// `queue.read<cl_uchar4>(image)`
    template <class T>
    [[nodiscard]] std::vector<T> read(const ImageRegion& image) const {
        static_assert(is_blocking<decltype(sink_of<Self>(this))>,
                      "a read that doesn't block needs a range to read into");
        std::vector<T> elements(ImageBox{image}.size_bytes / sizeof(T));
        read(image, elements);
        return elements;
    }

private:
    template <class Command, class Range>
    auto transfer(const ImageRegion& image, Range& range, const Layout& layout) const {
        using T = std::remove_const_t<HostElement<Range>>;
        const auto& sink = sink_of<Self>(this);
        check_element<T>();
        check_lifetime<Range, is_blocking<decltype(sink)>>();
        const ImageBox box{image};
        const std::size_t width = elements_per_row(Command::name, image, value_type_of<T>());
        const ByteLayout host = place_box("placing pixels in a host range", layout,
                                          {width, box.extent[1], box.extent[2]}, sizeof(T), std::size(range));
        // OpenCL takes a one-dimensional array's rows for slices, and refuses a slice pitch where there are no slices.
        const bool has_slices = image.type() == MemObjectType::image3d || image.type() == MemObjectType::image2d_array;
        const std::size_t flat_pitch = image.type() == MemObjectType::image1d_array ? host.row_pitch : 0;
        return sink.guard(submit<Command>(
            sink, box.size_bytes, image.raw_image(), cl_uint{is_blocking<decltype(sink)>}, box.origin, box.extent,
            host.row_pitch, has_slices ? host.slice_pitch : flat_pitch, std::data(range) + host.start / sizeof(T)));
    }
};

} // namespace clef::detail
