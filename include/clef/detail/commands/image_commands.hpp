// The commands on images, over handles and bytes. Each gives its sink's receipt, and throws if it fails. Those that a
// command buffer can record take any sink.
#pragma once

#include <clef/detail/arguments/argument.hpp>
#include <clef/detail/commands/buffer_commands.hpp>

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

template <class Sink>
auto fill_image(const Sink& sink, const ImageBox& box, const void* colour, ValueType::Family family) {
    check_colour(box.image, family);
    return submit<c::EnqueueFillImage>(sink, box.size_bytes() > 0, box.image, colour, box.origin, box.extent);
}

template <class Sink>
auto copy_image(const Sink& sink, const ImageBox& from, const ImageBox& to) {
    for (std::size_t i = 0; i < 3; ++i) {
        check_within("copying an image", 0, from.extent[i], to.extent[i]);
    }
    return submit<c::EnqueueCopyImage>(sink, from.size_bytes() > 0, from.image, to.image, from.origin, to.origin,
                                       from.extent);
}

template <class Sink>
auto copy_image_to_buffer(const Sink& sink, const ImageBox& from, const BufferBytes& to) {
    check_pixels_fit("copying an image to a buffer", from, to.size);
    return submit<c::EnqueueCopyImageToBuffer>(sink, from.size_bytes() > 0, from.image, to.buffer, from.origin,
                                               from.extent, to.offset);
}

template <class Sink>
auto copy_buffer_to_image(const Sink& sink, const BufferBytes& from, const ImageBox& to) {
    check_pixels_fit("copying a buffer to an image", to, from.size);
    return submit<c::EnqueueCopyBufferToImage>(sink, to.size_bytes() > 0, from.buffer, to.image, from.offset, to.origin,
                                               to.extent);
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/image_commands.hpp>
#endif
