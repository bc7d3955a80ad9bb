// The specification's rules for a new image, which not every driver checks.
#pragma once

#include <clef/detail/base/words.hpp>
#include <clef/detail/memory/allocation.hpp>
#include <clef/detail/memory/flag_rules.hpp>
#include <clef/detail/memory/image_request.hpp>
#include <clef/geometry.hpp>

#include <string>

namespace clef::detail {

inline constexpr const char* making_image = "clef::Image";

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

/// The image for a message: "CL_MEM_OBJECT_IMAGE2D of 3 x 2 x 1, CL_RGBA, CL_FLOAT".
CLEF_COLD std::string image_text(const ImageRequest& request) {
    const Extent size = extent_of(request.desc);
    return concat(c_name(request.desc.image_type), " of ", size.width, " x ", size.height, " x ", size.depth, ", ",
                  c_name(request.format.image_channel_order), ", ", c_name(request.format.image_channel_data_type));
}

CLEF_COLD void refuse_image(Attempt& attempt, const ImageRequest& request, ErrorCode code, std::string_view cause) {
    attempt.refuse(making_image, code, image_text(request), "; ", cause);
}

CLEF_COLD bool has_mipmaps(Attempt& attempt, cl_context context) {
    for (cl_device_id device : ask<ContextInfo::devices>(attempt, context)) {
        if (has_word(ask<DeviceInfo::extensions>(attempt, device), "cl_khr_mipmap_image")) {
            return true;
        }
    }
    return false;
}

/// Fails the attempt if the request breaks a rule that holds on every device.
CLEF_INLINE void check_description(Attempt& attempt, const ImageRequest& request) {
    using Type = MemObjectType;
    const ImageDesc& desc = request.desc;
    const Type type = desc.image_type;
    const ErrorCode code = ErrorCode::invalid_image_descriptor;
    const bool has_pitches = desc.image_row_pitch != 0 || desc.image_slice_pitch != 0;
    if (type == Type::buffer || type == Type::pipe || type == Type{}) {
        refuse_image(attempt, request, code, "that is no kind of image");
    } else if (extent_of(desc).empty() && desc.mem_object == nullptr && request.properties == nullptr) {
        // A plane of another image, or imported memory, may bring its own size.
        refuse_image(attempt, request, code, "OpenCL has no image of size 0");
    } else if (desc.num_mip_levels != 0 && !has_mipmaps(attempt, request.context)) {
        refuse_image(attempt, request, code, "num_mip_levels needs cl_khr_mipmap_image, which no device has");
    } else if (desc.num_samples != 0) {
        refuse_image(attempt, request, code, "num_samples must be 0");
    } else if (!desc.mem_object && type == Type::image1d_buffer) {
        refuse_image(attempt, request, code, "it needs a buffer; use image_1d_buffer()");
    } else if (has_pitches && !desc.mem_object && !request.host && !request.properties) {
        refuse_image(attempt, request, code, "pitches describe a host range or a buffer, and it has neither");
    }
    if (!desc.mem_object) {
        check_flags(attempt, making_image, request.flags);
        return;
    }
    check_view_flags(attempt, making_image, request.flags, desc.mem_object);
    if (ask<MemInfo::context>(attempt, desc.mem_object) != request.context && request.context) {
        refuse_image(attempt, request, ErrorCode::invalid_context, "its memory belongs to another context");
    }
}

/// The largest image of this kind that a device takes.
CLEF_COLD Extent largest_image(Attempt& attempt, cl_device_id device, MemObjectType type) {
    if (type == MemObjectType::image1d_buffer) {
        return {ask<DeviceInfo::image_max_buffer_size>(attempt, device)};
    }
    if (type == MemObjectType::image3d) {
        return {ask<DeviceInfo::image3d_max_width>(attempt, device),
                ask<DeviceInfo::image3d_max_height>(attempt, device),
                ask<DeviceInfo::image3d_max_depth>(attempt, device)};
    }
    const bool is_array = type == MemObjectType::image1d_array || type == MemObjectType::image2d_array;
    return extent_of({type, ask<DeviceInfo::image2d_max_width>(attempt, device),
                      ask<DeviceInfo::image2d_max_height>(attempt, device), 0,
                      is_array ? ask<DeviceInfo::image_max_array_size>(attempt, device) : 0});
}

CLEF_COLD bool lists_format(Attempt& attempt, const ImageRequest& request) {
    const cl_ulong access = to_c(request.flags & kernel_access_flags);
    for (const _cl_image_format& listed : enumerate<c::GetSupportedImageFormats, _cl_image_format>(
             attempt, {}, request.context, access != 0 ? access : to_c(MemFlags::read_write),
             to_c(request.desc.image_type))) {
        if (listed.image_channel_order == to_c(request.format.image_channel_order) &&
            listed.image_channel_data_type == to_c(request.format.image_channel_data_type)) {
            return true;
        }
    }
    return false;
}

/// Fails the attempt if no device of the context has images of this format and size.
CLEF_COLD void check_support(Attempt& attempt, const ImageRequest& request) {
    const Extent size = extent_of(request.desc);
    Extent limit{0};
    bool fits = false;
    for (cl_device_id device : ask<ContextInfo::devices>(attempt, request.context)) {
        if (!fits && ask<DeviceInfo::image_support>(attempt, device)) {
            limit = largest_image(attempt, device, request.desc.image_type);
            fits = size.width <= limit.width && size.height <= limit.height && size.depth <= limit.depth;
        }
    }
    if (limit.empty()) {
        refuse_image(attempt, request, ErrorCode::invalid_operation, "no device of the context has such images");
    } else if (!fits) {
        refuse_image(attempt, request, ErrorCode::invalid_image_size,
                     concat("the device takes at most ", limit.width, " x ", limit.height, " x ", limit.depth));
    } else if (!lists_format(attempt, request)) {
        refuse_image(attempt, request, ErrorCode::image_format_not_supported,
                     "that format is not among the context's supported_image_formats()");
    }
}

/// Gives a failure its cause. Drivers disagree on the code for a format or a size that they lack, so Clef finds its
/// own.
CLEF_COLD void explain_image(Attempt& attempt, const ImageRequest& request) {
    const ErrorCode code = attempt.code();
    const bool may_lack_support = code == ErrorCode::invalid_operation || code == ErrorCode::invalid_image_size ||
                                  code == ErrorCode::image_format_not_supported ||
                                  code == ErrorCode::invalid_image_format_descriptor;
    if (Attempt found; may_lack_support && !attempt.is_explained()) {
        check_support(found, request);
        if (found.is_explained()) {
            attempt.forget_failure();
            attempt.inherit(found);
        }
    }
    explain_host_flags(attempt);
    attempt.explain(image_text(request));
}

/// How an image's pixels lie in the flat memory that it is made from, in bytes. Each layer of a one-dimensional array
/// is a slice of one row.
struct FlatPixels {
    std::size_t row_size;
    std::size_t rows;
    std::size_t slices;
    std::size_t row_pitch;
    std::size_t slice_pitch;

    [[nodiscard]] std::size_t size() const noexcept { return multiply_add(slice_pitch, slices); }
    [[nodiscard]] bool has_gaps() const noexcept {
        return (rows > 1 && row_pitch > row_size) || (slices > 1 && slice_pitch > row_size * rows);
    }
};

/// Works out the pitches that are left at 0. Fails the attempt if the others can't be right.
CLEF_COLD FlatPixels lay_out(Attempt& attempt, const ImageDesc& desc, std::size_t pixel) noexcept {
    const ErrorCode code = ErrorCode::invalid_image_descriptor;
    const Extent size = extent_of(desc);
    const bool rows_are_layers = desc.image_type == MemObjectType::image1d_array;
    const std::size_t rows = rows_are_layers ? 1 : size.height;
    const std::size_t slices = rows_are_layers ? size.height : size.depth;
    const std::size_t tight_row = multiply_add(size.width, pixel);
    const std::size_t row = desc.image_row_pitch != 0 ? desc.image_row_pitch : tight_row;
    const std::size_t tight_slice = multiply_add(row, rows);
    const std::size_t slice = desc.image_slice_pitch != 0 ? desc.image_slice_pitch : tight_slice;
    if (row < tight_row) {
        attempt.refuse(making_image, code, "a row pitch of ", row, " bytes is too small for rows of ", tight_row,
                       " bytes");
    } else if (pixel > 0 && desc.image_row_pitch % pixel != 0) {
        attempt.refuse(making_image, code, "the row pitch of ", row, " bytes is no whole number of pixels of ", pixel);
    } else if (slices > 1 && slice < tight_slice) {
        attempt.refuse(making_image, code, "a slice pitch of ", slice, " bytes is too small for slices of ",
                       tight_slice, " bytes");
    } else if (slices > 1 && row > 0 && slice % row != 0) {
        attempt.refuse(making_image, code, "the slice pitch of ", slice, " bytes is no multiple of the row pitch of ",
                       row);
    }
    return {tight_row, rows, slices, row, slice > tight_slice ? slice : tight_slice};
}

} // namespace clef::detail
