#pragma once

#include <clef/memory.hpp>

namespace clef {

/// An image of any kind. It has a getter for each ImageInfo and MemInfo.
class Image : public detail::ImageInfoGetters<detail::MemoryKind<Image, ImageInfo>> {
public:
    using ImageInfoGetters::ImageInfoGetters;
};

template <>
struct detail::Argument<Image> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::image, {}, "Image"};
};

} // namespace clef
