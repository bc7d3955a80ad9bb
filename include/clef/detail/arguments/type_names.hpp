// The names of OpenCL C's built-in types.
#pragma once

#include <clef/detail/arguments/argument.hpp>

#include <string>
#include <string_view>

namespace clef::detail {

/// A scalar type of OpenCL C.
struct ScalarName {
    std::string_view name;
    ValueType::Family family;
    unsigned char size;
};

inline constexpr ScalarName scalar_names[] = {
    {"char", ValueType::Family::signed_integer, 1},  {"uchar", ValueType::Family::unsigned_integer, 1},
    {"short", ValueType::Family::signed_integer, 2}, {"ushort", ValueType::Family::unsigned_integer, 2},
    {"int", ValueType::Family::signed_integer, 4},   {"uint", ValueType::Family::unsigned_integer, 4},
    {"long", ValueType::Family::signed_integer, 8},  {"ulong", ValueType::Family::unsigned_integer, 8},
    {"half", ValueType::Family::floating, 2},        {"float", ValueType::Family::floating, 4},
    {"double", ValueType::Family::floating, 8},
};

/// The numbers of lanes that a built-in type may have.
inline constexpr unsigned char lane_counts[] = {1, 2, 3, 4, 8, 16};

/// An image type of OpenCL C.
struct ImageName {
    std::string_view name;
    MemObjectType type;
};

inline constexpr ImageName image_names[] = {{"image1d_t", MemObjectType::image1d},
                                            {"image1d_buffer_t", MemObjectType::image1d_buffer},
                                            {"image1d_array_t", MemObjectType::image1d_array},
                                            {"image2d_t", MemObjectType::image2d},
                                            {"image2d_array_t", MemObjectType::image2d_array},
                                            {"image3d_t", MemObjectType::image3d}};

/// The kind of image that a name such as "image2d_array_t" stands for. It is none for a typedef.
MemObjectType parse_image_type(std::string_view name) noexcept;

/// The name of a scalar or a vector of it, such as "float4".
std::string built_in_name(const ScalarName& scalar, unsigned lanes);

/// The type that a name such as "float4", "uint*" or "__global float[4]*" holds. A typedef or a struct is opaque.
ValueType parse_value_type(std::string_view name);

/// A type's name for a message, such as "int", "Buffer<float4>" or "a struct of 12 bytes".
std::string type_text(const ArgumentType& type);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/arguments/type_names.hpp>
#endif
