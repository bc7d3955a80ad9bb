// Creates images, and says what was wrong with one that failed.
#pragma once

#include <clef/detail/commands/image_commands.hpp>
#include <clef/detail/commands/zeroing.hpp>
#include <clef/detail/memory/allocation.hpp>
#include <clef/detail/memory/view.hpp>
#include <clef/detail/process/hooks.hpp>
#include <clef/impl/memory/host_zeros.hpp>

#include <algorithm>

namespace clef {
namespace detail {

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

/// Gives a failure the image that was asked for as its cause.
CLEF_COLD void explain_image(Attempt& attempt, const ImageRequest& request) {
    explain_host_flags(attempt, request.flags);
    const Extent size = extent_of(request.desc);
    // Some drivers refuse a format with invalid_operation.
    const bool blames_format =
        attempt.code() == ErrorCode::image_format_not_supported || attempt.code() == ErrorCode::invalid_operation;
    attempt.explain(c_name(request.desc.image_type), " of ", size.width, " x ", size.height, " x ", size.depth, ", ",
                    c_name(request.format.image_channel_order), ", ", c_name(request.format.image_channel_data_type),
                    blames_format ? "; is that among the context's supported_image_formats()?" : "");
}

/// Calls whichever function the platform has for making this image.
CLEF_INLINE cl_mem create_unchecked_image(Attempt& attempt, const ImageRequest& request) noexcept {
    const auto* const format = reinterpret_cast<const _cl_image_format*>(&request.format);
    const auto* const c_desc = reinterpret_cast<const _cl_image_desc*>(&request.desc);
    const ImageDesc& desc = request.desc;
    const cl_ulong flags = to_c(request.flags);
    void* const host = const_cast<void*>(request.host);
    const bool has_old_form = desc.mem_object == nullptr &&
                              (desc.image_type == MemObjectType::image2d || desc.image_type == MemObjectType::image3d);
    if (request.properties) {
        return call<c::CreateImageWithProperties>(attempt, request.context, request.properties, flags, format, c_desc,
                                                  host);
    }
    if (!has_old_form || offers<c::CreateImage>(attempt, request.context)) {
        return call<c::CreateImage>(attempt, request.context, flags, format, c_desc, host);
    }
    if (desc.image_type == MemObjectType::image2d) {
        return call<c::CreateImage2D>(attempt, request.context, flags, format, desc.image_width, desc.image_height,
                                      desc.image_row_pitch, host);
    }
    return call<c::CreateImage3D>(attempt, request.context, flags, format, desc.image_width, desc.image_height,
                                  desc.image_depth, desc.image_row_pitch, desc.image_slice_pitch, host);
}

/// The bytes in one pixel. Only the driver knows that for every format, so it is asked about a tiny image.
CLEF_INLINE std::size_t pixel_size(Attempt& attempt, const ImageRequest& request) noexcept {
    // The tiny image has no contents, which an immutable one must have.
    MemFlags flags = request.flags & ~(MemFlags::copy_host_ptr | MemFlags::use_host_ptr);
    if (has(flags, MemFlags::immutable_ext)) {
        flags = (flags & ~MemFlags::immutable_ext) | MemFlags::read_only;
    }
    const MemObjectType given = request.desc.image_type;
    const MemObjectType type = given == MemObjectType::image1d_buffer ? MemObjectType::image1d : given;
    const ImageRequest tiny{request.context, flags, request.format, {type, 4, 4, 4, 1}};
    const Handle<cl_mem> probe{Adopt{}, create_unchecked_image(attempt, tiny)};
    return ask<ImageInfo::element_size>(attempt, probe.raw());
}

/// The bytes that an image takes in the flat memory that it is made from. Fails the attempt if its pitches can't be
/// right, which some drivers don't check.
CLEF_INLINE std::size_t flat_size(Attempt& attempt, const ImageDesc& desc, std::size_t pixel) noexcept {
    const ErrorCode code = ErrorCode::invalid_image_descriptor;
    const Extent size = extent_of(desc);
    const std::size_t tight_row = multiply_add(size.width, pixel);
    const std::size_t row = desc.image_row_pitch != 0 ? desc.image_row_pitch : tight_row;
    const bool rows_are_layers = desc.image_type == MemObjectType::image1d_array;
    const std::size_t slices = rows_are_layers ? size.height : size.depth;
    const std::size_t tight_slice = rows_are_layers ? row : multiply_add(row, size.height);
    const std::size_t slice = desc.image_slice_pitch != 0 ? desc.image_slice_pitch : tight_slice;
    if (row < tight_row && (size.height > 1 || size.depth > 1)) {
        attempt.refuse("clef::Image", code, "a row pitch of ", row, " bytes is too small for rows of ", tight_row,
                       " bytes");
    } else if (slices > 1 && slice < tight_slice) {
        attempt.refuse("clef::Image", code, "a slice pitch of ", slice, " bytes is too small for slices of ",
                       tight_slice, " bytes");
    } else if (slices > 1 && row > 0 && slice % row != 0) {
        attempt.refuse("clef::Image", code, "the slice pitch of ", slice, " bytes is no multiple of the row pitch of ",
                       row);
    }
    return multiply_add(slice > tight_slice ? slice : tight_slice, slices);
}

CLEF_INLINE Result<Image> create_image(const ImageRequest& request) {
    Attempt attempt;
    check_pixels(attempt, "clef::Image", request.format.image_channel_data_type, request.host_element);
    cl_mem parent = request.desc.mem_object;
    const bool is_on_buffer = parent != nullptr && ask<MemInfo::type>(attempt, parent) == MemObjectType::buffer;
    if (request.host != nullptr || is_on_buffer) {
        const std::size_t available = is_on_buffer ? ask<MemInfo::size_bytes>(attempt, parent) : request.host_bytes;
        const std::size_t needed = flat_size(attempt, request.desc, pixel_size(attempt, request));
        if (available < needed) {
            attempt.refuse("clef::Image", ErrorCode::invalid_value, "the image needs ", needed, " bytes, and the ",
                           is_on_buffer ? "buffer" : "range", " has ", available);
        }
    }
    ImageRequest placed = request;
    placed.desc.mem_object = base_for_image(parent);
    Image image{Adopt{}, create_unchecked_image(attempt, placed)};
    if (placed.desc.mem_object != parent) {
        keep_base(attempt, image.raw(), parent);
    }
    if (attempt.failed()) {
        explain_image(attempt, request);
    }
    if (!attempt.failed() && !parent) {
        // Four bytes is near enough for a pixel.
        const Extent size = extent_of(request.desc);
        count_allocation(4 * size.width * size.height * size.depth);
    }
    return attempt.result(std::move(image));
}

/// Fills each level of a new image with zeros.
CLEF_INLINE void zero_levels(Attempt& attempt, const ImageRequest& request, cl_device_id device,
                             cl_mem image) noexcept {
    const MemObjectType type = request.desc.image_type;
    const bool is_array = type == MemObjectType::image1d_array || type == MemObjectType::image2d_array;
    const std::size_t sides = type == MemObjectType::image3d                                           ? 3
                              : type == MemObjectType::image2d || type == MemObjectType::image2d_array ? 2
                                                                                                       : 1;
    const Extent size = extent_of(request.desc);
    std::size_t extent[] = {size.width, size.height, size.depth};
    for (std::size_t level = 0; level < (std::max)(request.desc.num_mip_levels, 1U); ++level) {
        // cl_khr_mipmap_image takes the level in the first free coordinate.
        std::size_t origin[4]{};
        origin[is_array ? sides + 1 : sides] = level;
        zero_image(attempt, request.context, device, image, origin, extent);
        for (std::size_t side = 0; side < sides; ++side) {
            extent[side] = (std::max)(extent[side] / 2, std::size_t{1});
        }
    }
}

/// Makes an image as create_image() does, with zeros in it unless its memory comes from elsewhere.
CLEF_INLINE Result<Image> create_zeroed_image(ImageRequest request) {
    Result<Image> image = create_image(request);
    if (!image || request.desc.mem_object || may_import_memory(request.properties)) {
        return image;
    }
    Attempt attempt;
    if (cl_device_id device = device_for_zeroing(attempt, request.context)) {
        zero_levels(attempt, request, device, image->raw());
        if (!attempt.failed()) {
            return image;
        }
    } else if (request.desc.num_mip_levels > 1) {
        // An image with levels can't be made from a copy.
        zero_levels(attempt, request, first_device(attempt, request.context), image->raw());
        return attempt.result(std::move(*image));
    }
    if (!is_out_of_memory(attempt.code())) {
        attempt.forget_failure();
    }
    // Twice the size covers the formats that have further planes.
    request.host_bytes = 2 * flat_size(attempt, request.desc, ask<ImageInfo::element_size>(attempt, image->raw()));
    *image = {};
    const HostZeros zeros{attempt, request.host_bytes};
    request.host = zeros.data();
    request.flags |= MemFlags::copy_host_ptr;
    if (attempt.failed()) {
        explain_image(attempt, request);
        return attempt.error();
    }
    return create_image(request);
}

} // namespace detail

CLEF_INLINE ImageRegion::ImageRegion(const Image& image) : image_(image.raw()) {
    using detail::ask;
    using Type = MemObjectType;
    detail::Attempt attempt;
    type_ = ask<MemInfo::type>(attempt, image_);
    element_size_ = ask<ImageInfo::element_size>(attempt, image_);
    extent_.width = ask<ImageInfo::width>(attempt, image_);
    if (type_ == Type::image2d || type_ == Type::image2d_array || type_ == Type::image3d) {
        extent_.height = ask<ImageInfo::height>(attempt, image_);
    }
    if (type_ == Type::image3d) {
        extent_.depth = ask<ImageInfo::depth>(attempt, image_);
    } else if (type_ == Type::image1d_array || type_ == Type::image2d_array) {
        (type_ == Type::image1d_array ? extent_.height : extent_.depth) = ask<ImageInfo::array_size>(attempt, image_);
    }
    attempt.throw_if_failed();
}

CLEF_INLINE ImageRegion::ImageRegion(const Image&& image) : ImageRegion(image) { kept_ = detail::retained(image_); }

CLEF_INLINE Result<Image> Image::try_create(const Context& context, ImageFormat format, const ImageDesc& desc,
                                            MemFlags flags, const MemProperties& properties) {
    return detail::create_zeroed_image({context.raw(), flags, format, desc, properties.data()});
}

CLEF_INLINE Result<Image> Image::try_create(const Context& context, ImageFormat format, const ImageDesc& desc,
                                            Uninitialized /*tag*/, MemFlags flags, const MemProperties& properties) {
    return detail::create_image({context.raw(), flags, format, desc, properties.data()});
}

CLEF_INLINE ImageRegion Image::region(Origin origin, Extent extent) const& {
    ImageRegion part{*this};
    detail::check_within("taking a region's columns", origin.x, extent.width, part.extent_.width);
    detail::check_within("taking a region's rows", origin.y, extent.height, part.extent_.height);
    detail::check_within("taking a region's slices", origin.z, extent.depth, part.extent_.depth);
    part.origin_ = origin;
    part.extent_ = extent;
    return part;
}

} // namespace clef
