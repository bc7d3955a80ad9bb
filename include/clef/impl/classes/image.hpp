#pragma once

#include <clef/detail/commands/image_commands.hpp>
#include <clef/detail/commands/zeroing.hpp>
#include <clef/detail/memory/allocation.hpp>
#include <clef/detail/memory/view.hpp>
#include <clef/detail/process/forgotten_facts.hpp>
#include <clef/detail/process/hooks.hpp>
#include <clef/impl/memory/host_zeros.hpp>
#include <clef/impl/memory/image_quirks.hpp>

#include <algorithm>

namespace clef {
namespace detail {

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

/// Fails the attempt if the image breaks a limit, for a driver that doesn't check them.
CLEF_COLD void check_image_limits(Attempt& attempt, const ImageRequest& request) {
    check_support(attempt, request);
    const Extent size = extent_of(request.desc);
    const std::size_t row = multiply_add(size.width, pixel_size(attempt, request));
    check_allocation_limit(attempt, making_image, request.context,
                           multiply_add(multiply_add(row, size.height), size.depth));
}

CLEF_COLD void CL_CALLBACK forget_host_flags(cl_mem image, void* /*user_data*/) noexcept {
    auto& facts = process_wide<ForgottenFacts>();
    const std::scoped_lock lock{facts.mutex};
    facts.host_flags.erase(image);
}

/// Remembers what the host may do with a new image on a buffer, if the driver doesn't.
CLEF_COLD void remember_host_flags(Attempt& attempt, cl_mem image, MemFlags flags) {
    if (attempt.failed() || !has_quirk(Quirk::image_takes_host_flags_of_buffer, image)) {
        return;
    }
    // With Quirk::no_callback_for_buffer_image, an earlier image at this address has left its entry.
    forget_host_flags(image, nullptr);
    if (flags == MemFlags{}) {
        return;
    }
    call<c::SetMemObjectDestructorCallback>(attempt, image, &forget_host_flags, nullptr);
    if (!attempt.failed()) {
        auto& facts = process_wide<ForgottenFacts>();
        const std::scoped_lock lock{facts.mutex};
        facts.host_flags[image] = flags;
    }
}

CLEF_INLINE Result<Image> create_image(const ImageRequest& request) {
    Attempt attempt;
    check_pixels(attempt, making_image, request.format.image_channel_data_type, request.host_element);
    check_description(attempt, request);
    check_layers(attempt, request);
    if (!attempt.failed() && has_quirk(Quirk::overlooks_memory_limits, request.context)) {
        check_image_limits(attempt, request);
    } else if (!attempt.failed() && has_quirk(Quirk::understates_memory_limits, request.context)) {
        check_support(attempt, request);
    }
    ImageRequest placed = request;
    std::vector<char> packed;
    cl_mem parent = request.desc.mem_object;
    const bool is_on_buffer = parent != nullptr && ask<MemInfo::type>(attempt, parent) == MemObjectType::buffer;
    if (request.host != nullptr || is_on_buffer) {
        const std::size_t available = is_on_buffer ? ask<MemInfo::size_bytes>(attempt, parent) : request.host_bytes;
        const FlatPixels flat = lay_out(attempt, request.desc, pixel_size(attempt, request));
        if (available < flat.size()) {
            attempt.refuse(making_image, ErrorCode::invalid_value, "the image needs ", flat.size(), " bytes, and the ",
                           is_on_buffer ? "buffer" : "range", " has ", available);
        }
        if (is_on_buffer) {
            adapt_base(attempt, placed);
        } else {
            adapt_pitches(attempt, placed, flat, packed);
        }
    }
    Image image{Adopt{}, create_unchecked_image(attempt, placed)};
    // Without a callback the sub-buffer would be kept for good. The driver keeps the parent, which has the pixels.
    if (placed.desc.mem_object != parent && reporter_of_end(image.raw()) == image.raw()) {
        keep_base(attempt, image.raw(), parent);
    }
    if (request.desc.image_type == MemObjectType::image1d_buffer) {
        remember_host_flags(attempt, image.raw(), request.flags & host_access_flags);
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
    const bool is_flat = type == MemObjectType::image2d || type == MemObjectType::image2d_array;
    const std::size_t sides = 1U + (is_flat ? 1U : 0U) + (type == MemObjectType::image3d ? 2U : 0U);
    const Extent size = extent_of(request.desc);
    std::size_t extent[] = {size.width, size.height, size.depth};
    for (std::size_t level = 0; level < (std::max)(request.desc.num_mip_levels, 1U); ++level) {
        // cl_khr_mipmap_image takes the level in the first free coordinate.
        ImageBox box{image, type, 0, {}, {extent[0], extent[1], extent[2]}};
        box.origin[is_array ? sides + 1 : sides] = level;
        zero_image(attempt, request.context, device, box);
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
    request.host_bytes = 2 * lay_out(attempt, request.desc, ask<ImageInfo::element_size>(attempt, image->raw())).size();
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
    using detail::ask_inline;
    using Type = MemObjectType;
    detail::Attempt attempt;
    type_ = ask_inline<MemInfo::type>(attempt, image_);
    element_size_ = ask_inline<ImageInfo::element_size>(attempt, image_);
    extent_.width = ask_inline<ImageInfo::width>(attempt, image_);
    if (type_ == Type::image2d || type_ == Type::image2d_array || type_ == Type::image3d) {
        extent_.height = ask_inline<ImageInfo::height>(attempt, image_);
    }
    if (type_ == Type::image3d) {
        extent_.depth = ask_inline<ImageInfo::depth>(attempt, image_);
    } else if (type_ == Type::image1d_array || type_ == Type::image2d_array) {
        (type_ == Type::image1d_array ? extent_.height : extent_.depth) =
            ask_inline<ImageInfo::array_size>(attempt, image_);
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
    Result<Image> made = detail::create_image({context.raw(), flags, format, desc, properties.data()});
    if (made && !desc.mem_object && !detail::may_import_memory(properties.data())) {
        detail::tell_sanitizer(&detail::SanitizerHooks::add_uninitialized, made->raw(), 0U);
    }
    return made;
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
