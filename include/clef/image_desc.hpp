// Describes each kind of image, for Image's constructors. Sizes count pixels.
#pragma once

#include <clef/detail/types/count.hpp>
#include <clef/memory.hpp>

namespace clef {

/// An image of one dimension.
[[nodiscard]] constexpr ImageDesc image_1d(detail::Count width) noexcept { return {MemObjectType::image1d, width}; }

/// An image of two dimensions.
[[nodiscard]] constexpr ImageDesc image_2d(detail::Count width, detail::Count height) noexcept {
    return {MemObjectType::image2d, width, height};
}

/// An image of three dimensions.
[[nodiscard]] constexpr ImageDesc image_3d(detail::Count width, detail::Count height, detail::Count depth) noexcept {
    return {MemObjectType::image3d, width, height, depth};
}

/// An array of images of one dimension.
[[nodiscard]] constexpr ImageDesc image_1d_array(detail::Count width, detail::Count layers) noexcept {
    return {MemObjectType::image1d_array, width, 0, 0, layers};
}

/// An array of images of two dimensions.
[[nodiscard]] constexpr ImageDesc image_2d_array(detail::Count width, detail::Count height,
                                                 detail::Count layers) noexcept {
    return {MemObjectType::image2d_array, width, height, 0, layers};
}

/// An image whose pixels are a buffer's memory. Throws Error if the buffer is empty.
[[nodiscard]] inline ImageDesc image_1d_buffer(const Memory& buffer, detail::Count width) {
    cl_mem pixels = detail::non_empty("clef::image_1d_buffer", buffer.raw());
    return {.image_type = MemObjectType::image1d_buffer, .image_width = width, .mem_object = pixels};
}

/// An image whose pixels are those of a buffer, or of another image with a different channel order. Throws Error if
/// that object is empty.
[[nodiscard]] inline ImageDesc image_2d(const Memory& memory, detail::Count width, detail::Count height,
                                        detail::Count row_pitch_bytes = 0) {
    cl_mem pixels = detail::non_empty("clef::image_2d", memory.raw());
    return {MemObjectType::image2d, width, height, 0, 0, row_pitch_bytes, 0, 0, 0, pixels};
}

} // namespace clef
