#pragma once

#include <clef/detail/host_range.hpp>
#include <clef/detail/image_creation.hpp>
#include <clef/image_desc.hpp>

namespace clef {

class Image;

/// A box of an image's pixels, which commands take in place of the whole. It owns nothing.
class ImageRegion {
public:
    /// The whole image.
    ImageRegion(const Image& image);

    [[nodiscard]] cl_mem raw_image() const noexcept { return image_; }
    [[nodiscard]] const Origin& origin() const noexcept { return origin_; }
    [[nodiscard]] const Extent& extent() const noexcept { return extent_; }
    [[nodiscard]] MemObjectType type() const noexcept { return type_; }
    /// The bytes in one pixel.
    [[nodiscard]] std::size_t element_size() const noexcept { return element_size_; }

private:
    friend Image;

    cl_mem image_;
    Origin origin_;
    Extent extent_{0};
    MemObjectType type_{};
    std::size_t element_size_ = 0;
};

/// An image of any kind: `Image{context, format, image_2d(w, h)}`. It has a getter for each ImageInfo and MemInfo.
class Image : public detail::ImageInfoGetters<detail::MemoryKind<Image, ImageInfo>> {
public:
    using ImageInfoGetters::ImageInfoGetters;

    /// The pixels start out with no defined value. With no flags, kernels may read and write it.
    template <class Self = Image>
    Image(const Context& context, ImageFormat format, const ImageDesc& desc, MemFlags flags = {},
          const MemProperties& properties = {})
        : Image(try_create<Self>(context, format, desc, flags, properties).value()) {}

    /// Copies the range, whose elements may be channels or whole pixels.
    template <detail::HostRange Range>
    Image(const Context& context, ImageFormat format, const ImageDesc& desc, const Range& pixels, MemFlags flags = {},
          const MemProperties& properties = {})
        : Image(try_create(context, format, desc, pixels, flags, properties).value()) {}

    Image() = delete; // No object starts out empty. Hold one that comes later in a std::optional.
    explicit Image(const Context&, ImageFormat, ...) = delete; // Give its size as image_2d(width, height), or the like.

    /// Uses the range as the image's memory. It must outlive the image and its commands.
    template <detail::HostRange Range>
    [[nodiscard]] static Image wrap(const Context& context, ImageFormat format, const ImageDesc& desc, Range&& pixels,
                                    MemFlags flags = {}) {
        detail::check_wrapped<Range>();
        return with_pixels({context.raw(), flags | MemFlags::use_host_ptr, format, desc}, pixels).value();
    }

    template <class Self = Image>
    static Result<Self> try_create(const Context& context, ImageFormat format, const ImageDesc& desc,
                                   MemFlags flags = {}, const MemProperties& properties = {}) {
        return create<Self>({context.raw(), flags, format, desc, properties.data()});
    }

    template <detail::HostRange Range>
    static auto try_create(const Context& context, ImageFormat format, const ImageDesc& desc, const Range& pixels,
                           MemFlags flags = {}, const MemProperties& properties = {}) {
        return with_pixels({context.raw(), flags | MemFlags::copy_host_ptr, format, desc, properties.data()}, pixels);
    }

    /// The size as commands address it: the layers of an array take the first free dimension.
    [[nodiscard]] Extent extent() const { return ImageRegion{*this}.extent(); }

    /// A part of the image for one command. Throws if it reaches outside.
    [[nodiscard]] ImageRegion region(Origin origin, Extent extent) const& {
        ImageRegion part{*this};
        detail::check_within("taking a region's columns", origin.x, extent.width, part.extent_.width);
        detail::check_within("taking a region's rows", origin.y, extent.height, part.extent_.height);
        detail::check_within("taking a region's slices", origin.z, extent.depth, part.extent_.depth);
        part.origin_ = origin;
        part.extent_ = extent;
        return part;
    }

    /// A region would outlive a temporary image.
    void region(Origin origin, Extent extent) const&& = delete;

private:
    template <class Self>
    static Result<Self> create(const detail::ImageRequest& request) {
        detail::Inquiry inquiry;
        const char* cause = "";
        cl_mem image = detail::create_image(inquiry, request, cause);
        if (inquiry.failed()) {
            return detail::make_error(inquiry.failed_call(), inquiry.code(), cause);
        }
        return Self{detail::Adopt{}, image};
    }

    template <class Range, class Self = Image>
    static Result<Self> with_pixels(detail::ImageRequest request, const Range& pixels) {
        using Element = std::remove_const_t<detail::HostElement<const Range>>;
        detail::check_element<Element>();
        request.host_element = detail::value_type_of<Element>();
        // An empty range has no address, and must still be found too small.
        request.host = std::size(pixels) == 0 ? static_cast<const void*>("") : std::data(pixels);
        request.host_bytes = std::size(pixels) * sizeof *std::data(pixels);
        return create<Self>(request);
    }
};

CLEF_COLD inline ImageRegion::ImageRegion(const Image& image) : image_(image.raw()) {
    using detail::about;
    detail::Inquiry inquiry;
    ImageDesc desc;
    desc.image_type = type_ = static_cast<MemObjectType>(inquiry.get(about<MemInfo::type>, image_));
    desc.image_width = static_cast<std::size_t>(inquiry.get(about<ImageInfo::width>, image_));
    desc.image_height = static_cast<std::size_t>(inquiry.get(about<ImageInfo::height>, image_));
    desc.image_depth = static_cast<std::size_t>(inquiry.get(about<ImageInfo::depth>, image_));
    if (type_ == MemObjectType::image1d_array || type_ == MemObjectType::image2d_array) {
        desc.image_array_size = static_cast<std::size_t>(inquiry.get(about<ImageInfo::array_size>, image_));
    }
    element_size_ = static_cast<std::size_t>(inquiry.get(about<ImageInfo::element_size>, image_));
    inquiry.throw_if_failed();
    extent_ = detail::extent_of(desc);
}

template <>
struct detail::Argument<Image> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::image, {}, "Image"};
};

template <class Region>
    requires std::is_same_v<Region, ImageRegion>
struct detail::Argument<Region> {
    static_assert(!std::is_same_v<Region, ImageRegion>, "a region is not a kernel argument; pass the image");
};

} // namespace clef
