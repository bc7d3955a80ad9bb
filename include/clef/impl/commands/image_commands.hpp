#pragma once

#include <clef/detail/arguments/type_names.hpp>
#include <clef/detail/memory/channels.hpp>
#include <clef/detail/memory/flag_rules.hpp>
#include <clef/impl/commands/row_by_row.hpp>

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

CLEF_INLINE std::optional<BufferBytes> in_place_of_image(const char* action, const ImageBox& box, MapFlags host_use) {
    if (box.type != MemObjectType::image1d_buffer) {
        return std::nullopt;
    }
    const bool is_replaced = has_quirk(Quirk::mishandles_buffer_image, box.image);
    if (is_replaced || has_quirk(Quirk::image_takes_host_flags_of_buffer, box.image)) {
        Attempt attempt;
        check_host_access(attempt, action, box.image, host_use);
        attempt.throw_if_failed();
    }
    return is_replaced ? in_buffer(box) : std::nullopt;
}

template <class Command, class Byte>
Handle<cl_event> transfer_pixels(const QueueSink& sink, const ImageBox& box, Byte* host, const HostPixels& pixels) {
    const Extent elements{elements_per_row(Command::name, box, pixels.element), box.extent[1], box.extent[2]};
    const Placement placed = place_box("placing pixels in a host range", pixels.layout, elements,
                                       pixels.element.size * pixels.element.lanes, pixels.count);
    const MapFlags use = writes_to_device<Command> ? MapFlags::write : MapFlags::read;
    if (const std::optional<BufferBytes> part = in_place_of_image(Command::name, box, use)) {
        if constexpr (writes_to_device<Command>) {
            return write_buffer(sink, *part, host + placed.start);
        } else {
            return read_buffer(sink, *part, host + placed.start);
        }
    }
    if (misplaces_rows(sink.queue, placed, {box.extent[0] * box.pixel_size, box.extent[1], box.extent[2]}))
        [[unlikely]] {
        return transfer_row_by_row(
            sink, box.extent[1], box.extent[2], [&](const QueueSink& row_sink, std::size_t y, std::size_t z) {
                const std::size_t origin[] = {box.origin[0], box.origin[1] + y, box.origin[2] + z, 0};
                const std::size_t extent[] = {box.extent[0], 1, 1};
                return submit_transfer<Command>(row_sink, true, box.image, blocking_flag(row_sink), origin, extent, 0U,
                                                0U, host + placed.start_of_row(y, z));
            });
    }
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

CLEF_COLD std::vector<char> pixel_of_colour(const ImageBox& box, const void* colour) {
    // Only the driver converts a colour for every format, so it fills an image of one pixel, on a queue of its own.
    Attempt attempt;
    cl_context context = ask<MemInfo::context>(attempt, box.image);
    const ImageFormat format = ask<ImageInfo::format>(attempt, box.image);
    const ImageDesc desc{MemObjectType::image1d, 1};
    const Handle<cl_mem> image{Adopt{}, call<c::CreateImage>(attempt, context, 0U,
                                                             reinterpret_cast<const _cl_image_format*>(&format),
                                                             reinterpret_cast<const _cl_image_desc*>(&desc), nullptr)};
    const Handle<cl_command_queue> own{
        Adopt{}, call<c::CreateCommandQueue>(attempt, context, first_device(attempt, context), 0U)};
    const std::size_t origin[] = {0, 0, 0};
    const std::size_t extent[] = {1, 1, 1};
    std::vector<char> pixel(box.pixel_size);
    call<c::EnqueueFillImage>(attempt, own.raw(), image.raw(), colour, origin, extent, 0U, nullptr, nullptr);
    call<c::EnqueueReadImage>(attempt, own.raw(), image.raw(), 1U, origin, extent, 0U, 0U, pixel.data(), 0U, nullptr,
                              nullptr);
    attempt.throw_if_failed();
    return pixel;
}

CLEF_INLINE BufferBytes for_image_copy(const BufferBytes& part) {
    return part.size > 0 && has_quirk(Quirk::copy_mishandles_sub_buffer, part.buffer) ? in_parent(part) : part;
}

CLEF_INLINE void check_image_copy(const ImageBox& from, const ImageBox& to) {
    for (std::size_t i = 0; i < 3; ++i) {
        check_within("copying an image", 0, from.extent[i], to.extent[i]);
    }
    refuse_overlap(from, to);
    // The driver compares the formats, unless it is given a buffer.
    if (from.type == MemObjectType::image1d_buffer || to.type == MemObjectType::image1d_buffer) {
        Attempt attempt;
        check_same_format(attempt, from.image, to.image);
        attempt.throw_if_failed();
    }
}

} // namespace clef::detail
