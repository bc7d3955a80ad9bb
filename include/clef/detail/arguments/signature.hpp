// Compares C++ arguments with a kernel's own parameters, and refuses only what is surely wrong.
#pragma once

#include <clef/detail/arguments/argument.hpp>
#include <clef/detail/program/program_notes.hpp>

#include <cstdlib>
#include <cstring>

namespace clef::detail {

/// A scalar type of OpenCL C.
struct ScalarName {
    const char* name;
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

/// The type that a name such as "float4", "uint*" or "__global float[4]*" holds. A typedef or a struct is opaque.
CLEF_OLD_COLD inline ValueType parse_value_type(const char* name) noexcept {
    if (const char* const space = std::strchr(name, ' '); space && std::strncmp(name, "__", 2) == 0) {
        name = space + 1;
    }
    for (const ScalarName& scalar : scalar_names) {
        const std::size_t length = std::strlen(scalar.name);
        if (std::strncmp(name, scalar.name, length) != 0) {
            continue;
        }
        char* rest = nullptr;
        const unsigned long lanes = std::strtoul(name + length, &rest, 10);
        const bool is_vector = lanes == 2 || lanes == 3 || lanes == 4 || lanes == 8 || lanes == 16;
        const bool ends = *rest == '\0' || std::strcmp(rest, "*") == 0 || rest[*rest == ' ' ? 1 : 0] == '[';
        if ((is_vector || rest == name + length) && ends) {
            return {scalar.family, static_cast<unsigned char>(is_vector ? lanes : 1), scalar.size};
        }
    }
    return {};
}

/// What a driver says of one parameter of a kernel.
struct ParameterInfo {
    /// The type's name, or an empty string if nothing is known.
    const char* type = "";
    const char* name = "";
    KernelArgAddressQualifier address{};
    KernelArgAccessQualifier access{};
    KernelArgTypeQualifier qualifiers{};
};

/// What the note of the kernel's program says of one parameter. Its type is empty if the note says nothing.
CLEF_OLD_COLD inline ParameterInfo noted_parameter(Attempt& attempt, cl_kernel kernel, cl_uint index) {
    Attempt own; // A large note is not kept for as long as the caller's attempt.
    const char* const note = note_of(own, ask_lent<KernelInfo::program>(attempt, kernel));
    const char* const name = note ? ask_lent<KernelInfo::function_name>(attempt, kernel) : "";
    const char* const line = rest_of_line(own, note, own.format("\n%s %u ", name, index));
    const char* const last_tab = line ? std::strrchr(line, '\t') : nullptr;
    if (!last_tab) {
        return {};
    }
    char* rest = attempt.copy({line, static_cast<std::size_t>(last_tab - line)});
    ParameterInfo info{attempt.copy(last_tab + 1)};
    info.address = static_cast<KernelArgAddressQualifier>(std::strtoul(rest, &rest, 10));
    info.access = static_cast<KernelArgAccessQualifier>(std::strtoul(rest, &rest, 10));
    info.qualifiers = static_cast<KernelArgTypeQualifier>(std::strtoul(rest, &rest, 10));
    info.name = rest + std::strspn(rest, "\t");
    return info;
}

/// What the driver says of one parameter, or else what Clef has noted.
CLEF_OLD_COLD inline ParameterInfo parameter_info(Attempt& attempt, cl_kernel kernel, cl_uint index) {
    const ParameterInfo info{ask_lent<KernelArgInfo::type_name>(attempt, kernel, index),
                             ask_lent<KernelArgInfo::name>(attempt, kernel, index),
                             ask_lent<KernelArgInfo::address_qualifier>(attempt, kernel, index),
                             ask_lent<KernelArgInfo::access_qualifier>(attempt, kernel, index),
                             ask_lent<KernelArgInfo::type_qualifier>(attempt, kernel, index)};
    if (attempt.code() == ErrorCode::kernel_arg_info_not_available) {
        attempt.forget_failure();
    } else if (*info.type != '\0' || attempt.failed()) {
        return info;
    }
    return noted_parameter(attempt, kernel, index);
}

/// The kind of argument that a parameter wants. It is unknown if the driver has no argument info, as is usual for a
/// program made from a binary.
CLEF_OLD_COLD inline ArgumentType::Kind kind_of(const ParameterInfo& info) noexcept {
    using Kind = ArgumentType::Kind;
    if (*info.type == '\0') {
        return Kind::unknown;
    }
    if (has(info.qualifiers, KernelArgTypeQualifier::pipe)) {
        return Kind::pipe;
    }
    if (std::strcmp(info.type, "sampler_t") == 0) {
        return Kind::sampler;
    }
    if (std::strcmp(info.type, "queue_t") == 0) {
        return Kind::queue;
    }
    if (info.access != KernelArgAccessQualifier::none && !std::strchr(info.type, '*')) {
        return Kind::image;
    }
    if (info.address == KernelArgAddressQualifier::private_) {
        return Kind::value;
    }
    return info.address == KernelArgAddressQualifier::local ? Kind::local : Kind::memory;
}

/// The kind of image that a name such as "image2d_array_t" stands for. It is none for a typedef.
CLEF_OLD_COLD inline MemObjectType parse_image_type(const char* name) noexcept {
    static constexpr struct {
        const char* name;
        MemObjectType type;
    } images[] = {{"image1d_t", MemObjectType::image1d},
                  {"image1d_buffer_t", MemObjectType::image1d_buffer},
                  {"image1d_array_t", MemObjectType::image1d_array},
                  {"image2d_t", MemObjectType::image2d},
                  {"image2d_array_t", MemObjectType::image2d_array},
                  {"image3d_t", MemObjectType::image3d}};
    for (const auto& image : images) {
        if (std::strcmp(name, image.name) == 0) {
            return image.type;
        }
    }
    return {};
}

/// What a kernel's parameter wants.
struct ParameterType {
    ArgumentType::Kind kind = ArgumentType::Kind::unknown;
    /// The value itself, or the element that is pointed to.
    ValueType value{};
    /// The alignment of a typedef or a struct that the compiler has described, and otherwise 0.
    std::size_t alignment = 0;
    /// For an image: its kind, if that is known, and the flags that rule out what the kernel does with it.
    MemObjectType image{};
    MemFlags barred{};
};

CLEF_OLD_COLD inline ParameterType type_of(const ParameterInfo& info) noexcept {
    const bool reads = info.access != KernelArgAccessQualifier::write_only;
    const bool writes = info.access != KernelArgAccessQualifier::read_only;
    const auto barred = (reads ? to_c(MemFlags::write_only) : 0) | (writes ? to_c(MemFlags::read_only) : 0);
    return {kind_of(info), parse_value_type(info.type), 0, parse_image_type(info.type), static_cast<MemFlags>(barred)};
}

/// Whether a parameter that is a struct, or points to structs, can take the host's type.
CLEF_OLD_COLD inline bool accepts_as_struct(const ParameterType& parameter, const ValueType& given) noexcept {
    const std::size_t wanted = parameter.value.size;
    const std::size_t size = given.size * given.lanes;
    const bool is_number = given.family != ValueType::Family::opaque;
    // A struct may lack only the padding at its end, and rusticl insists on that. In memory it then suits as the only
    // element, which check_size() sees to.
    const bool lacks_padding = !is_number && size < wanted && wanted - size < parameter.alignment && 2 * size > wanted;
    if (wanted == 0 || size == wanted || lacks_padding) {
        return true;
    }
    if (parameter.kind == ArgumentType::Kind::value || parameter.kind == ArgumentType::Kind::pipe) {
        return false;
    }
    // Structs may be stored as numbers or bytes, or be cut from or into arrays.
    const bool is_array = given.lanes > 1 || given.form == ValueType::Form::array;
    return is_array ? size % wanted == 0 || wanted % size == 0 : is_number || size <= 1;
}

/// Whether a parameter can take an argument. It says no only where the result would surely be wrong.
CLEF_OLD_COLD inline bool accepts(const ParameterType& parameter, const ArgumentType& argument) noexcept {
    using Kind = ArgumentType::Kind;
    using Family = ValueType::Family;
    const ValueType& wanted = parameter.value;
    const ValueType& given = argument.value;
    if (parameter.kind != argument.kind) {
        if (parameter.kind == Kind::value) {
            // A typedef may hide a sampler or a queue.
            return wanted.family == Family::opaque && (argument.kind == Kind::sampler || argument.kind == Kind::queue);
        }
        const bool wants_object =
            parameter.kind == Kind::memory || parameter.kind == Kind::image || parameter.kind == Kind::pipe;
        return parameter.kind == Kind::unknown || (argument.kind == Kind::unknown && wants_object);
    }
    // A vector of three has the size of one of four, and cl_float3 is cl_float4.
    const std::size_t wanted_size = wanted.size * (wanted.lanes == 3 ? 4U : wanted.lanes);
    // Local memory is only room, so for a typedef or a struct any elements do that are large enough.
    if (parameter.kind == Kind::local && parameter.alignment != 0 && given.size * given.lanes >= wanted_size) {
        return true;
    }
    if (wanted.family == Family::opaque) {
        return accepts_as_struct(parameter, given);
    }
    // Signedness may differ, and the host has no half but a 16-bit integer.
    const bool same_family =
        wanted.size == 2 || (wanted.family == Family::floating) == (given.family == Family::floating);
    const bool same_scalar = given.family == Family::opaque ? given.form != ValueType::Form::wrapper
                                                            : wanted.size == given.size && same_family;
    if (parameter.kind == Kind::value || parameter.kind == Kind::pipe) {
        return same_scalar && wanted_size == given.size * given.lanes;
    }
    // Refuses a 12-byte struct for `float3*`: the device's elements take 16 bytes.
    if (wanted.lanes == 3 && given.size == 3 * wanted.size) {
        return false;
    }
    // Memory may be read as vectors of its elements, or as bytes. A typedef, whose size the host may not know, may be
    // stored as bytes of any type.
    return same_scalar || wanted.size == 1 || (parameter.alignment != 0 && given.size * given.lanes == 1);
}

/// A type's name for a message, such as "int", "Buffer<float4>" or "a struct of 12 bytes".
CLEF_OLD_COLD inline const char* spell(Scratch& scratch, const ArgumentType& type) noexcept {
    const bool is_wrapper = type.value.form == ValueType::Form::wrapper;
    const char* value =
        scratch.format("a %s of %zu bytes", is_wrapper ? "wrapper, such as std::optional," : "struct", type.value.size);
    for (const ScalarName& scalar : scalar_names) {
        if (scalar.family == type.value.family && scalar.size == type.value.size) {
            value = type.value.lanes > 1 ? scratch.format("%s%d", scalar.name, type.value.lanes) : scalar.name;
        }
    }
    if (type.kind == ArgumentType::Kind::value) {
        return value;
    }
    return type.value.size == 0 ? type.name : scratch.format("%s<%s>", type.name, value);
}

} // namespace clef::detail
