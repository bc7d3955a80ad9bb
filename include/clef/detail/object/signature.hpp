// Compares C++ arguments with a kernel's own parameters, and refuses only what is surely wrong.
#pragma once

#include <clef/detail/object/argument.hpp>
#include <clef/detail/query/ask.hpp>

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

/// The type that a name such as "float4" or "uint*" holds. That of a typedef or a struct is opaque.
CLEF_COLD inline ValueType parse_value_type(const char* name) noexcept {
    for (const ScalarName& scalar : scalar_names) {
        const std::size_t length = std::strlen(scalar.name);
        if (std::strncmp(name, scalar.name, length) != 0) {
            continue;
        }
        char* rest = nullptr;
        const unsigned long lanes = std::strtoul(name + length, &rest, 10);
        const bool is_vector = lanes == 2 || lanes == 3 || lanes == 4 || lanes == 8 || lanes == 16;
        if ((is_vector || rest == name + length) && (*rest == '\0' || std::strcmp(rest, "*") == 0)) {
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

/// Describes a parameter that the driver can't. The program cache sets it, so that only its users compile that code.
CLEF_SHARED inline ParameterInfo (*find_noted_parameter)(Attempt&, cl_kernel, cl_uint) = nullptr;

CLEF_COLD inline ParameterInfo parameter_info(Attempt& attempt, cl_kernel kernel, cl_uint index) {
    const ParameterInfo info{ask<KernelArgInfo::type_name>(attempt, kernel, index),
                             ask<KernelArgInfo::name>(attempt, kernel, index),
                             ask<KernelArgInfo::address_qualifier>(attempt, kernel, index),
                             ask<KernelArgInfo::access_qualifier>(attempt, kernel, index),
                             ask<KernelArgInfo::type_qualifier>(attempt, kernel, index)};
    if (attempt.code() == ErrorCode::kernel_arg_info_not_available) {
        attempt.forget_failure();
    } else if (*info.type != '\0' || attempt.failed()) {
        return info;
    }
    return find_noted_parameter ? find_noted_parameter(attempt, kernel, index) : info;
}

/// The kind of argument that a parameter wants. It is unknown if the driver has no argument info, as is usual for a
/// program made from a binary.
CLEF_COLD inline ArgumentType::Kind kind_of(const ParameterInfo& info) noexcept {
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

/// Whether a parameter can take an argument. It says no only where the result would surely be wrong.
CLEF_COLD inline bool accepts(const ArgumentType& parameter, const ArgumentType& argument) noexcept {
    using Kind = ArgumentType::Kind;
    using Family = ValueType::Family;
    const ValueType& wanted = parameter.value;
    const ValueType& given = argument.value;
    if (parameter.kind != argument.kind) {
        if (parameter.kind == Kind::value) {
            // A typedef may hide a sampler or a queue.
            return wanted.family == Family::opaque && (argument.kind == Kind::sampler || argument.kind == Kind::queue);
        }
        return parameter.kind == Kind::unknown || argument.kind == Kind::unknown;
    }
    if (wanted.family == Family::opaque) {
        return true;
    }
    // Signedness may differ, and the host has no half but a 16-bit integer.
    const bool same_family =
        wanted.size == 2 || (wanted.family == Family::floating) == (given.family == Family::floating);
    const bool same_scalar = given.family == Family::opaque || (wanted.size == given.size && same_family);
    if (parameter.kind == Kind::value || parameter.kind == Kind::pipe) {
        // A vector of three has the size of one of four, and cl_float3 is cl_float4.
        return same_scalar && wanted.size * (wanted.lanes == 3 ? 4U : wanted.lanes) == given.size * given.lanes;
    }
    // Refuses a 12-byte struct for `float3*`: the device's elements take 16 bytes.
    if (wanted.lanes == 3 && given.size == 3 * wanted.size) {
        return false;
    }
    // Memory may be read as vectors of its elements, or as bytes.
    return same_scalar || wanted.size == 1;
}

/// A type's name for a message, such as "int", "Buffer<float4>" or "a struct of 12 bytes".
CLEF_COLD inline const char* spell(Scratch& scratch, const ArgumentType& type) noexcept {
    const char* value = scratch.format("a struct of %zu bytes", type.value.size);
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
