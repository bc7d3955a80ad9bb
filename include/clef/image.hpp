#pragma once

#include <clef/detail/memory/image_request.hpp>
#include <clef/detail/memory/regions.hpp>
#include <clef/detail/types/host_range.hpp>
#include <clef/geometry.hpp>
#include <clef/image_desc.hpp>
#include <clef/uninitialized.hpp>

namespace clef {

class Image;

/// A box of an image's pixels, which commands take in place of the whole. It borrows an image that is a variable.
class ImageRegion {
public:
    /// The whole image.
    ImageRegion(const Image& image);

    /// The whole of a temporary image, which the region keeps alive.
    ImageRegion(const Image&& image);

    /// The image's C handle.
    [[nodiscard]] cl_mem raw_image() const noexcept { return image_; }
    /// Where the box starts, and its size in pixels.
    [[nodiscard]] const Origin& origin() const noexcept { return origin_; }
    [[nodiscard]] const Extent& extent() const noexcept { return extent_; }
    /// The kind of image.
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
    detail::Handle<cl_mem> kept_;
};

/// An image of any kind: `Image{context, format, image_2d(w, h)}`. It has a getter for each ImageInfo and MemInfo.
///
/// A constructor throws Error if the devices lack the format or the size, or a range doesn't fit the pixels.
class Image : public detail::ImageInfoGetters<detail::Object<Image, Memory, ImageInfo, MemInfo>> {
public:
    using ImageInfoGetters::ImageInfoGetters;

    /// An empty image, to be assigned to later.
    Image() noexcept = default;

    /// An image whose channels are all zero, unless it lies on a buffer or on imported memory. With no flags, kernels
    /// may read and write it.
    Image(const Context& context, ImageFormat format, const ImageDesc& desc, MemFlags flags = {},
          const MemProperties& properties = {})
        : Image(try_create(context, format, desc, flags, properties).value()) {}

    /// The same with no defined contents, which spares a fill.
    Image(const Context& context, ImageFormat format, const ImageDesc& desc, Uninitialized tag, MemFlags flags = {},
          const MemProperties& properties = {})
        : Image(try_create(context, format, desc, tag, flags, properties).value()) {}

    /// An image with a copy of the range, whose elements may be channels or whole pixels.
    template <detail::HostRange Range>
    Image(const Context& context, ImageFormat format, const ImageDesc& desc, const Range& pixels, MemFlags flags = {},
          const MemProperties& properties = {})
        : Image(try_create(context, format, desc, pixels, flags, properties).value()) {}

    explicit Image(const Context&, ImageFormat, ...) = delete; // Give its size as image_2d(width, height), or the like.

    /// Makes an image as the constructors do, and returns a failure in place of throwing it.
    static Result<Image> try_create(const Context& context, ImageFormat format, const ImageDesc& desc,
                                    MemFlags flags = {}, const MemProperties& properties = {});
    static Result<Image> try_create(const Context& context, ImageFormat format, const ImageDesc& desc,
                                    Uninitialized tag, MemFlags flags = {}, const MemProperties& properties = {});
    template <detail::HostRange Range>
    static Result<Image> try_create(const Context& context, ImageFormat format, const ImageDesc& desc,
                                    const Range& pixels, MemFlags flags = {}, const MemProperties& properties = {});

    /// Uses the range as the image's memory. It must outlive the image and its commands.
    template <detail::HostRange Range>
    [[nodiscard]] static Image wrap(const Context& context, ImageFormat format, const ImageDesc& desc, Range&& pixels,
                                    MemFlags flags = {});

    /// The size as commands address it: the layers of an array take the first free dimension.
    [[nodiscard]] Extent extent() const { return ImageRegion{*this}.extent(); }

    /// A part of the image for one command. Throws Error if it reaches outside.
    [[nodiscard]] ImageRegion region(Origin origin, Extent extent) const&;

    void region(Origin origin, Extent extent) const&& = delete; // The region would outlive a temporary image.
};

template <>
struct detail::Argument<Image> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::image, {}, "Image"};
};

template <class Region>
    requires std::is_same_v<Region, ImageRegion>
struct detail::Argument<Region> {
    static_assert(!std::is_same_v<Region, ImageRegion>, "a region is not a kernel argument; pass the image");
};

namespace detail {

inline ImageBox box_of(const ImageRegion& region) noexcept {
    const Origin& at = region.origin();
    const Extent& size = region.extent();
    return {region.raw_image(),
            region.type(),
            region.element_size(),
            {at.x, at.y, at.z, 0},
            {size.width, size.height, size.depth}};
}

/// Makes the image, once it is sure that any range or buffer behind it is large enough.
Result<Image> create_image(const ImageRequest& request);

template <class Range>
Result<Image> create_image(ImageRequest request, const Range& pixels) {
    using Element = std::remove_const_t<HostElement<const Range>>;
    check_element<Element>();
    request.host_element = value_type_of<Element>();
    // An empty range has no address, and must still be found too small.
    request.host = std::size(pixels) == 0 ? static_cast<const void*>("") : std::data(pixels);
    request.host_bytes = std::size(pixels) * sizeof(Element);
    return create_image(request);
}

} // namespace detail

template <detail::HostRange Range>
Result<Image> Image::try_create(const Context& context, ImageFormat format, const ImageDesc& desc, const Range& pixels,
                                MemFlags flags, const MemProperties& properties) {
    return detail::create_image({context.raw(), flags | MemFlags::copy_host_ptr, format, desc, properties.data()},
                                pixels);
}

template <detail::HostRange Range>
Image Image::wrap(const Context& context, ImageFormat format, const ImageDesc& desc, Range&& pixels, MemFlags flags) {
    detail::check_wrapped<Range>();
    return detail::create_image({context.raw(), flags | MemFlags::use_host_ptr, format, desc}, pixels).value();
}

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/classes/image.hpp>
#endif
