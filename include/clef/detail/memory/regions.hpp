// Parts of buffers and images without their element types, as the plain functions behind the commands take them.
#pragma once

#include <clef/detail/types/c_types.hpp>
#include <clef/enums.hpp>

#include <cstddef>

namespace clef::detail {

/// Consecutive bytes of a buffer.
struct BufferBytes {
    cl_mem buffer;
    std::size_t offset;
    std::size_t size;
};

/// A box of an image's pixels. The layers of an array take the first free dimension.
struct ImageBox {
    cl_mem image;
    MemObjectType type;
    std::size_t pixel_size;
    /// It has a fourth number because with cl_khr_mipmap_image, a driver reads the level behind the last coordinate.
    std::size_t origin[4];
    std::size_t extent[3];

    [[nodiscard]] std::size_t size_bytes() const noexcept { return extent[0] * extent[1] * extent[2] * pixel_size; }
};

} // namespace clef::detail
