#pragma once

#include <clef/detail/arguments/type_names.hpp>

#include <string_view>

namespace clef::detail {

CLEF_INLINE void check_pixels(Attempt& attempt, const char* action, ChannelType channels, const ValueType& given) {
    const bool is_floating = given.family == ValueType::Family::floating;
    const bool holds_floats = channels == ChannelType::float_;
    if (given.size < sizeof(float) || given.family == ValueType::Family::opaque ||
        (is_floating ? holds_floats && given.size == sizeof(float) : !holds_floats || given.size == 8)) {
        return;
    }
    attempt.refuse(action, ErrorCode::image_format_mismatch, "pixels of ", c_name(channels),
                   " can't be held in elements of ", type_text({ArgumentType::Kind::value, given}));
}

CLEF_INLINE std::size_t elements_per_row(const char* action, const ImageBox& box, const ValueType& element) {
    Attempt attempt;
    check_pixels(attempt, action, ask<ImageInfo::format>(attempt, box.image).image_channel_data_type, element);
    attempt.throw_if_failed();
    const std::size_t element_size = element.size * element.lanes;
    const std::size_t bytes = box.extent[0] * box.pixel_size;
    if (bytes % element_size != 0) {
        fail(action, ErrorCode::invalid_value, "a row of ", bytes, " bytes is no whole number of elements of ",
             element_size);
    }
    return bytes / element_size;
}

template <class Command, class Byte>
Handle<cl_event> transfer_pixels(const QueueSink& sink, const ImageBox& box, Byte* host, const HostPixels& pixels) {
    const Extent elements{elements_per_row(Command::name, box, pixels.element), box.extent[1], box.extent[2]};
    const Placement placed = place_box("placing pixels in a host range", pixels.layout, elements,
                                       pixels.element.size * pixels.element.lanes, pixels.count);
    // OpenCL takes a one-dimensional array's rows for slices, and refuses a slice pitch where there are no slices.
    const bool has_slices = box.type == MemObjectType::image3d || box.type == MemObjectType::image2d_array;
    const std::size_t flat_pitch = box.type == MemObjectType::image1d_array ? placed.row_pitch : 0;
    return submit_transfer<Command>(sink, box.size_bytes() > 0, box.image, blocking_flag(sink), box.origin, box.extent,
                                    placed.row_pitch, has_slices ? placed.slice_pitch : flat_pitch,
                                    host + placed.start);
}

CLEF_INLINE Handle<cl_event> write_image(const QueueSink& sink, const ImageBox& box, const void* source,
                                         const HostPixels& pixels) {
    return transfer_pixels<c::EnqueueWriteImage>(sink, box, static_cast<const char*>(source), pixels);
}

CLEF_INLINE Handle<cl_event> read_image(const QueueSink& sink, const ImageBox& box, void* target,
                                        const HostPixels& pixels) {
    return transfer_pixels<c::EnqueueReadImage>(sink, box, static_cast<char*>(target), pixels);
}

/// The kind of number that a colour has for these channels. It is opaque if the registry doesn't have them.
CLEF_INLINE ValueType::Family colour_family(ChannelType channels) noexcept {
    using Family = ValueType::Family;
    if (channels >= ChannelType::signed_int8 && channels <= ChannelType::unsigned_int32) {
        return channels <= ChannelType::signed_int32 ? Family::signed_integer : Family::unsigned_integer;
    }
    if (channels >= ChannelType::snorm_int8 && channels <= ChannelType::unorm_int_101010_2) {
        return Family::floating;
    }
    // An extension's channel types have no such order, so their names tell.
    const char* const name = find_name(value_names(channels), to_c(channels));
    if (!name) {
        return Family::opaque;
    }
    const auto holds = [name](std::string_view word) { return std::string_view{name}.find(word) != word.npos; };
    if (!holds("SIGNED_INT")) {
        return Family::floating;
    }
    return holds("UNSIGNED_INT") ? Family::unsigned_integer : Family::signed_integer;
}

CLEF_INLINE void check_colour(cl_mem image, ValueType::Family given) {
    Attempt attempt;
    const ChannelType channels = attempt.value(ask<ImageInfo::format>(attempt, image)).image_channel_data_type;
    if (const ValueType::Family wanted = colour_family(channels);
        wanted != given && wanted != ValueType::Family::opaque) {
        fail("filling an image", ErrorCode::invalid_value, c_name(channels), " takes a colour of cl_",
             type_text({ArgumentType::Kind::value, {wanted, 4, 4}}));
    }
}

CLEF_INLINE void check_pixels_fit(const char* action, const ImageBox& box, std::size_t available) {
    if (box.size_bytes() > available) {
        fail(action, ErrorCode::invalid_value, "the pixels take ", box.size_bytes(), " bytes, and there are only ",
             available);
    }
}

} // namespace clef::detail
