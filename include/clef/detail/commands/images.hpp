// The commands on images.
#pragma once

#include <clef/detail/commands/blocking.hpp>
#include <clef/detail/types/placement.hpp>

#include <cstring>

namespace clef::detail {

/// A region as the C functions take it.
struct ImageBox {
    explicit ImageBox(const ImageRegion& region) noexcept
        : origin{region.origin().x, region.origin().y, region.origin().z, 0},
          extent{region.extent().width, region.extent().height, region.extent().depth},
          size_bytes(extent[0] * extent[1] * extent[2] * region.element_size()) {}

    /// With cl_khr_mipmap_image, a driver reads the level behind the last coordinate.
    std::size_t origin[4]{};
    std::size_t extent[3]{};
    std::size_t size_bytes;
};

/// Throws unless the box's pixels fit into `available` bytes.
inline void check_bytes(const char* action, const ImageBox& box, std::size_t available) {
    if (box.size_bytes > available) {
        fail_printf(action, ErrorCode::invalid_value, "the pixels take %zu bytes, and there are only %zu",
                    box.size_bytes, available);
    }
}

/// How many host elements make up one row of the region. Throws if they can't hold its pixels.
inline std::size_t elements_per_row(const char* action, const ImageRegion& image, const ValueType& element) {
    Attempt attempt;
    check_pixels(attempt, action, ask_lent<ImageInfo::format>(attempt, image.raw_image()).image_channel_data_type,
                 element);
    attempt.throw_if_failed();
    const std::size_t element_size = element.size * element.lanes;
    const std::size_t bytes = image.extent().width * image.element_size();
    if (bytes % element_size != 0) {
        fail_printf(action, ErrorCode::invalid_value, "a row of %zu bytes is no whole number of elements of %zu", bytes,
                    element_size);
    }
    return bytes / element_size;
}

/// The kind of number that a colour has for these channels. It is opaque if the registry doesn't have them.
inline ValueType::Family colour_family(ChannelType channels) noexcept {
    using Family = ValueType::Family;
    if (channels >= ChannelType::signed_int8 && channels <= ChannelType::unsigned_int32) {
        return channels <= ChannelType::signed_int32 ? Family::signed_integer : Family::unsigned_integer;
    }
    if (channels >= ChannelType::snorm_int8 && channels <= ChannelType::unorm_int_101010_2) {
        return Family::floating;
    }
    // An extension's channel types have no such order, so their names tell.
    Scratch scratch;
    const char* const name = find_name(value_names(ChannelType{}), to_c(channels));
    if (!name || !std::strstr(name, "SIGNED_INT")) {
        return name ? Family::floating : Family::opaque;
    }
    return std::strstr(name, "UNSIGNED_INT") ? Family::unsigned_integer : Family::signed_integer;
}

/// Throws unless a colour of this kind suits the image. The driver reads its bits by the image's channel type, whatever
/// type the caller meant.
inline void check_colour(cl_mem image, ValueType::Family given) {
    Attempt attempt;
    const ChannelType channels = attempt.value(ask_lent<ImageInfo::format>(attempt, image)).image_channel_data_type;
    if (const ValueType::Family wanted = colour_family(channels);
        wanted != given && wanted != ValueType::Family::opaque) {
        fail_printf("filling an image", ErrorCode::invalid_value, "%s takes a colour of cl_%s",
                    name_of_value(attempt, value_names(ChannelType{}), to_c(channels)),
                    spell(attempt, {ArgumentType::Kind::value, {wanted, 4, 4}}));
    }
}

/// Writes or reads a region.
template <class Command, class Range, bool Blocks>
auto transfer_pixels(const QueueSink& sink, const ImageRegion& image, Range& range, const Layout& layout) {
    using T = std::remove_const_t<HostElement<Range>>;
    check_element<T>();
    check_lifetime<Range, Blocks>();
    const ImageBox box{image};
    const std::size_t width = elements_per_row(Command::name, image, value_type_of<T>());
    const Placement host = place_box("placing pixels in a host range", layout, {width, box.extent[1], box.extent[2]},
                                     sizeof(T), std::size(range));
    // OpenCL takes a one-dimensional array's rows for slices, and refuses a slice pitch where there are no slices.
    const bool has_slices = image.type() == MemObjectType::image3d || image.type() == MemObjectType::image2d_array;
    const std::size_t flat_pitch = image.type() == MemObjectType::image1d_array ? host.row_pitch : 0;
    return submit_transfer<Command>(sink, box.size_bytes > 0, image.raw_image(), cl_uint{Blocks}, box.origin,
                                    box.extent, host.row_pitch, has_slices ? host.slice_pitch : flat_pitch,
                                    std::data(range) + host.start / sizeof(T));
}

template <class Self, class Completion>
template <HostRange Range>
TransferResult<Completion> Commands<Self, Completion>::write(const ImageRegion& image, Range&& source,
                                                             const Layout& in_source) const {
    return to_completion<TransferResult<Completion>>(
        transfer_pixels<c::EnqueueWriteImage, Range, blocks>(own_sink(), image, source, in_source));
}

template <class Self, class Completion>
template <HostRange Range>
TransferResult<Completion> Commands<Self, Completion>::read(const ImageRegion& image, Range&& target,
                                                            const Layout& in_target) const {
    check_target<std::remove_const_t<HostElement<Range>>, Range>();
    return to_completion<TransferResult<Completion>>(
        transfer_pixels<c::EnqueueReadImage, Range, blocks>(own_sink(), image, target, in_target));
}

template <class Self, class Completion>
template <class T>
ReadResult<Completion, T> Commands<Self, Completion>::read(const ImageRegion& image) const {
    return read_new<T>(image, ImageBox{image}.size_bytes / sizeof(T));
}

template <class Self, class Completion>
template <KhronosVector Colour>
Completion Commands<Self, Completion>::fill(const ImageRegion& image, const Colour& colour) const {
    static_assert(sizeof colour == 16 && value_type_of<Colour>().lanes == 4,
                  "a colour is a cl_float4, cl_int4 or cl_uint4");
    check_colour(image.raw_image(), value_type_of<Colour>().family);
    const ImageBox box{image};
    return to_completion<Completion>(submit<c::EnqueueFillImage>(own_sink(), box.size_bytes > 0, image.raw_image(),
                                                                 &colour, box.origin, box.extent));
}

template <class Self, class Completion>
Completion Commands<Self, Completion>::copy(const ImageRegion& source, const ImageRegion& target) const {
    const ImageBox from{source};
    const ImageBox to{target};
    for (std::size_t i = 0; i < 3; ++i) {
        check_within("copying an image", 0, from.extent[i], to.extent[i]);
    }
    return to_completion<Completion>(submit<c::EnqueueCopyImage>(
        own_sink(), from.size_bytes > 0, source.raw_image(), target.raw_image(), from.origin, to.origin, from.extent));
}

template <class Self, class Completion>
template <BufferPart Part>
Completion Commands<Self, Completion>::copy(const ImageRegion& source, const Part& target) const {
    const ImageBox from{source};
    const auto to = target.slice();
    check_bytes("copying an image to a buffer", from, to.size_bytes());
    return to_completion<Completion>(submit<c::EnqueueCopyImageToBuffer>(own_sink(), from.size_bytes > 0,
                                                                         source.raw_image(), to.raw_buffer(),
                                                                         from.origin, from.extent, to.offset_bytes()));
}

template <class Self, class Completion>
template <BufferPart Part>
Completion Commands<Self, Completion>::copy(const Part& source, const ImageRegion& target) const {
    const auto from = source.slice();
    const ImageBox to{target};
    check_bytes("copying a buffer to an image", to, from.size_bytes());
    return to_completion<Completion>(submit<c::EnqueueCopyBufferToImage>(own_sink(), to.size_bytes > 0,
                                                                         from.raw_buffer(), target.raw_image(),
                                                                         from.offset_bytes(), to.origin, to.extent));
}

} // namespace clef::detail
