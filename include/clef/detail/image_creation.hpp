// Creates images, and says what was wrong with one that failed.
#pragma once

#include <clef/detail/handle.hpp>
#include <clef/detail/signature.hpp>
#include <clef/geometry.hpp>

namespace clef::detail {

/// An image's size as commands address it: the layers of an array take the first free dimension.
constexpr Extent extent_of(const ImageDesc& desc) noexcept {
    switch (desc.image_type) {
    case MemObjectType::image1d_array:
        return {desc.image_width, desc.image_array_size};
    case MemObjectType::image2d:
        return {desc.image_width, desc.image_height};
    case MemObjectType::image2d_array:
        return {desc.image_width, desc.image_height, desc.image_array_size};
    case MemObjectType::image3d:
        return {desc.image_width, desc.image_height, desc.image_depth};
    default:
        return {desc.image_width};
    }
}

/// Host elements are copied bit for bit. Bytes, halves and structs may hold anything, and integers any packed pixel,
/// which with a float is the 64 bits of depth and stencil.
template <class = void>
CLEF_COLD const char* why_not_pixels(Scratch& scratch, ChannelType channels, const ValueType& given) {
    const bool is_floating = given.family == ValueType::Family::floating;
    const bool holds_floats = to_c(channels) == to_c(ChannelType::float_);
    if (given.size < sizeof(float) || given.family == ValueType::Family::opaque ||
        (is_floating ? holds_floats && given.size == sizeof(float) : !holds_floats || given.size == 8)) {
        return nullptr;
    }
    return scratch.format("pixels of %s can't be held in elements of %s",
                          name_of_value(scratch, value_names<ChannelType>, to_c(channels)),
                          spell(scratch, {ArgumentType::Kind::value, given}));
}

struct ImageRequest {
    cl_context context;
    MemFlags flags;
    ImageFormat format;
    ImageDesc desc;
    const cl_ulong* properties = nullptr;
    const void* host = nullptr;
    std::size_t host_bytes = 0;
    ValueType host_element{};
};

template <class = void>
CLEF_COLD const char* describe_image(Inquiry& inquiry, const ImageRequest& request) {
    const ImageDesc& desc = request.desc;
    const Extent size = extent_of(desc);
    const auto status = to_c(inquiry.code());
    // PoCL gives the second.
    const bool blames_format =
        status == to_c(ErrorCode::image_format_not_supported) || status == to_c(ErrorCode::invalid_operation);
    return inquiry.format(
        "%s of %zu x %zu x %zu, %s, %s%s", name_of_value(inquiry, value_names<MemObjectType>, to_c(desc.image_type)),
        size.width, size.height, size.depth,
        name_of_value(inquiry, value_names<ChannelOrder>, to_c(request.format.image_channel_order)),
        name_of_value(inquiry, value_names<ChannelType>, to_c(request.format.image_channel_data_type)),
        blames_format ? "; is that among the context's supported_image_formats()?" : "");
}

/// The functions below leave a failure in the inquiry, and its cause, if Clef knows one, in `cause`.
template <class = void>
CLEF_COLD cl_mem create_unchecked_image(Inquiry& inquiry, const ImageRequest& request, const char*& cause) {
    const auto* const format = reinterpret_cast<const _cl_image_format*>(&request.format);
    const auto* const c_desc = reinterpret_cast<const _cl_image_desc*>(&request.desc);
    const ImageDesc& desc = request.desc;
    const cl_ulong flags = to_c(request.flags);
    void* const host = const_cast<void*>(request.host);
    const bool has_old_form = desc.mem_object == nullptr &&
                              (desc.image_type == MemObjectType::image2d || desc.image_type == MemObjectType::image3d);
    cl_mem image = nullptr;
    if (request.properties) {
        cause = try_create<c::CreateImageWithProperties>(inquiry, image, request.context, request.properties, flags,
                                                         format, c_desc, host);
    } else if (!has_old_form || offers<c::CreateImage>(inquiry, request.context)) {
        cause = try_create<c::CreateImage>(inquiry, image, request.context, flags, format, c_desc, host);
    } else if (desc.image_type == MemObjectType::image2d) {
        cause = try_create<c::CreateImage2D>(inquiry, image, request.context, flags, format, desc.image_width,
                                             desc.image_height, desc.image_row_pitch, host);
    } else {
        cause = try_create<c::CreateImage3D>(inquiry, image, request.context, flags, format, desc.image_width,
                                             desc.image_height, desc.image_depth, desc.image_row_pitch,
                                             desc.image_slice_pitch, host);
    }
    if (inquiry.failed() && *cause == '\0') {
        cause = describe_image(inquiry, request);
    }
    return image;
}

/// Only the driver knows the size of a pixel in every format, so it is asked about a tiny image.
template <class = void>
CLEF_COLD std::size_t pixel_size(Inquiry& inquiry, const ImageRequest& request, const char*& cause) {
    const MemFlags host_flags = MemFlags::copy_host_ptr | MemFlags::use_host_ptr;
    const MemObjectType given = request.desc.image_type;
    const MemObjectType type = given == MemObjectType::image1d_buffer ? MemObjectType::image1d : given;
    const ImageRequest tiny{request.context, request.flags & ~host_flags, request.format, {type, 4, 4, 4, 1}};
    const Handle<cl_mem> probe{Adopt{}, create_unchecked_image(inquiry, tiny, cause)};
    // The error is about the image that was asked for, not this one.
    if (inquiry.failed()) {
        cause = describe_image(inquiry, request);
    }
    return static_cast<std::size_t>(inquiry.get(about<ImageInfo::element_size>, probe.raw()));
}

/// The bytes that an image takes in the flat memory that it is made from.
template <class = void>
CLEF_COLD std::size_t flat_size(const ImageDesc& desc, std::size_t pixel) noexcept {
    const Extent size = extent_of(desc);
    const std::size_t row = desc.image_row_pitch != 0 ? desc.image_row_pitch : multiply_add(size.width, pixel);
    const bool rows_are_layers = desc.image_type == MemObjectType::image1d_array;
    const std::size_t tight_slice = rows_are_layers ? row : multiply_add(row, size.height);
    const std::size_t slice = desc.image_slice_pitch > tight_slice ? desc.image_slice_pitch : tight_slice;
    return multiply_add(slice, rows_are_layers ? size.height : size.depth);
}

template <class = void>
CLEF_COLD cl_mem create_image(Inquiry& inquiry, const ImageRequest& request, const char*& cause) {
    if (const char* const mismatch =
            why_not_pixels(inquiry, request.format.image_channel_data_type, request.host_element)) {
        inquiry.record("clef::Image", to_c(ErrorCode::image_format_mismatch));
        cause = mismatch;
        return nullptr;
    }
    cl_mem parent = request.desc.mem_object;
    const bool is_on_buffer =
        parent != nullptr && inquiry.get(about<MemInfo::type>, parent) == to_c(MemObjectType::buffer);
    if (request.host != nullptr || is_on_buffer) {
        const auto available = is_on_buffer ? static_cast<std::size_t>(inquiry.get(about<MemInfo::size_bytes>, parent))
                                            : request.host_bytes;
        const std::size_t needed = inquiry.failed() ? 0 : flat_size(request.desc, pixel_size(inquiry, request, cause));
        if (!inquiry.failed() && available < needed) {
            inquiry.record("clef::Image", to_c(ErrorCode::invalid_value));
            cause = inquiry.format("the image needs %zu bytes, and the %s has %zu", needed,
                                   is_on_buffer ? "buffer" : "range", available);
        }
    }
    return inquiry.failed() ? nullptr : create_unchecked_image(inquiry, request, cause);
}

} // namespace clef::detail
