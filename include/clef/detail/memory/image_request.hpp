#pragma once

#include <clef/detail/arguments/argument.hpp>
#include <clef/structs.hpp>

namespace clef::detail {

/// All that an image is made from.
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

} // namespace clef::detail
