// The commands on images, over handles and bytes. Each gives its sink's receipt, and throws if it fails. Those that a
// command buffer can record take any sink.
#pragma once

#include <clef/detail/arguments/argument.hpp>
#include <clef/detail/commands/buffer_commands.hpp>
#include <clef/detail/memory/view.hpp>

#include <optional>
#include <vector>

namespace clef::detail {

/// Fails the attempt if host elements of type `given` surely can't hold these channels, which are copied bit for bit.
/// Bytes, 16-bit numbers and structs may hold anything. Wider integers may hold any packed pixel but 32-bit floats, and
/// 64-bit ones also a float depth with its stencil.
void check_pixels(Attempt& attempt, const char* action, ChannelType channels, const ValueType& given);

/// How many host elements make up one row of the box. Throws if they can't hold its pixels.
std::size_t elements_per_row(const char* action, const ImageBox& box, const ValueType& element);

/// A host range of channels or whole pixels, and where a box lies in it.
struct HostPixels {
    ValueType element;
    std::size_t count;
    Layout layout;
};

/// Transfers a box of pixels. Unless the sink is async, it blocks.
Handle<cl_event> write_image(const QueueSink& sink, const ImageBox& box, const void* source, const HostPixels& pixels);
Handle<cl_event> read_image(const QueueSink& sink, const ImageBox& box, void* target, const HostPixels& pixels);

/// Throws unless a colour of this kind suits the image. The driver reads its bits by the image's channel type, whatever
/// type the caller meant.
void check_colour(cl_mem image, ValueType::Family given);

/// Throws unless the box's pixels fit into `available` bytes.
void check_pixels_fit(const char* action, const ImageBox& box, std::size_t available);

/// The bytes that a command must use in place of a box, on a driver with Quirk::mishandles_buffer_image. Throws if the
/// image's flags forbid `host_use`, since the driver will see only the buffer's.
std::optional<BufferBytes> in_place_of_image(const char* action, const ImageBox& box, MapFlags host_use);

/// The bytes of one pixel of this colour in the image's format.
std::vector<char> pixel_of_colour(const ImageBox& box, const void* colour);

/// The part as a copy to or from an image must be given it: in its parent, with Quirk::copy_mishandles_sub_buffer.
BufferBytes for_image_copy(const BufferBytes& part);

/// Throws unless `from` may be copied to the origin of `to`.
void check_image_copy(const ImageBox& from, const ImageBox& to);

template <class Sink>
auto fill_image(const Sink& sink, const ImageBox& box, const void* colour, ValueType::Family family) {
    check_colour(box.image, family);
    if (const std::optional<BufferBytes> part = in_place_of_image(c::EnqueueFillImage::name, box, {})) {
        return fill_buffer(sink, *part, pixel_of_colour(box, colour).data(), box.pixel_size);
    }
    return submit<c::EnqueueFillImage>(sink, box.size_bytes() > 0, box.image, colour, box.origin, box.extent);
}

// On every driver, a copy uses the buffer of a one-dimensional buffer image. That is how an overlap with it is found.

template <class Sink>
auto copy_buffer_to_image(const Sink& sink, const BufferBytes& from, const ImageBox& to) {
    check_pixels_fit("copying a buffer to an image", to, from.size);
    if (const std::optional<BufferBytes> target = in_buffer(to)) {
        return copy_buffer(sink, {from.buffer, from.offset, target->size}, *target);
    }
    const BufferBytes source = for_image_copy(from);
    return submit<c::EnqueueCopyBufferToImage>(sink, to.size_bytes() > 0, source.buffer, to.image, source.offset,
                                               to.origin, to.extent);
}

template <class Sink>
auto copy_image_to_buffer(const Sink& sink, const ImageBox& from, const BufferBytes& to) {
    check_pixels_fit("copying an image to a buffer", from, to.size);
    if (const std::optional<BufferBytes> source = in_buffer(from)) {
        return copy_buffer(sink, *source, to);
    }
    const BufferBytes target = for_image_copy(to);
    return submit<c::EnqueueCopyImageToBuffer>(sink, from.size_bytes() > 0, from.image, target.buffer, from.origin,
                                               from.extent, target.offset);
}

template <class Sink>
auto copy_image(const Sink& sink, const ImageBox& from, const ImageBox& to) {
    check_image_copy(from, to);
    if (const std::optional<BufferBytes> source = in_buffer(from)) {
        ImageBox target = to;
        for (std::size_t i = 0; i < 3; ++i) {
            target.extent[i] = from.extent[i];
        }
        return copy_buffer_to_image(sink, *source, target);
    }
    if (const std::optional<BufferBytes> target = in_buffer(to)) {
        return copy_image_to_buffer(sink, from, *target);
    }
    return submit<c::EnqueueCopyImage>(sink, from.size_bytes() > 0, from.image, to.image, from.origin, to.origin,
                                       from.extent);
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/image_commands.hpp>
#endif
