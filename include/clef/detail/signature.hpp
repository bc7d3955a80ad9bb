// Compares C++ arguments with a kernel's own parameters, and refuses only what is surely wrong.
#pragma once

#include <clef/detail/argument.hpp>
#include <clef/detail/queries.hpp>

#include <string>
#include <string_view>

namespace clef::detail {

struct ScalarName {
    std::string_view name;
    ValueType::Family family;
    std::size_t size;
};

inline constexpr ScalarName scalar_names[] = {
    {"char", ValueType::Family::signed_integer, 1},  {"uchar", ValueType::Family::unsigned_integer, 1},
    {"short", ValueType::Family::signed_integer, 2}, {"ushort", ValueType::Family::unsigned_integer, 2},
    {"int", ValueType::Family::signed_integer, 4},   {"uint", ValueType::Family::unsigned_integer, 4},
    {"long", ValueType::Family::signed_integer, 8},  {"ulong", ValueType::Family::unsigned_integer, 8},
    {"half", ValueType::Family::floating, 2},        {"float", ValueType::Family::floating, 4},
    {"double", ValueType::Family::floating, 8},
};

/// "float4" and "uint*" are known; a typedef or a struct is opaque.
inline ValueType parse_value_type(std::string_view name) noexcept {
    if (name.ends_with('*')) {
        name.remove_suffix(1);
    }
    for (const ScalarName& scalar : scalar_names) {
        if (name.starts_with(scalar.name)) {
            std::string_view rest{name.data() + scalar.name.size(), name.size() - scalar.name.size()};
            const cl_uint lanes = rest.empty() ? 1 : take_number(rest);
            const bool is_vector = lanes == 2 || lanes == 3 || lanes == 4 || lanes == 8 || lanes == 16;
            if (rest.empty() && (is_vector || name == scalar.name)) {
                // A vector of three has the size of one of four, and cl_float3 is cl_float4.
                return {scalar.family, static_cast<unsigned char>(lanes == 3 ? 4 : lanes), scalar.size};
            }
        }
    }
    return {};
}

/// Of unknown kind if the driver has no argument info, as is usual for a program made from a binary.
inline ArgumentType describe_parameter(cl_kernel kernel, cl_uint index) {
    using Kind = ArgumentType::Kind;
    const Result<std::string> name = peek<KernelArgInfo::type_name>(kernel, index);
    if (name ? name->empty() : name.error().code() == ErrorCode::kernel_arg_info_not_available) {
        return {};
    }
    const ValueType value = parse_value_type(*name);
    if (has(peek<KernelArgInfo::type_qualifier>(kernel, index).value(), KernelArgTypeQualifier::pipe)) {
        return {Kind::pipe, value};
    }
    const KernelArgAddressQualifier address = peek<KernelArgInfo::address_qualifier>(kernel, index).value();
    if (!name->ends_with('*') && peek<KernelArgInfo::access_qualifier>(kernel, index).value() != KernelArgAccessQualifier::none) {
        return {Kind::image};
    }
    if (*name == "sampler_t" || *name == "queue_t") {
        return {*name == "queue_t" ? Kind::queue : Kind::sampler};
    }
    if (address == KernelArgAddressQualifier::private_) {
        return {Kind::value, value};
    }
    return {address == KernelArgAddressQualifier::local ? Kind::local : Kind::memory, value};
}

/// Signedness may differ, and the host has no half but a 16-bit integer.
inline bool same_scalar(ValueType wanted, ValueType given) noexcept {
    const bool wants_float = wanted.family == ValueType::Family::floating;
    return wanted.size == given.size && (wanted.size == 2 || wants_float == (given.family == ValueType::Family::floating));
}

inline bool accepts(const ArgumentType& parameter, const ArgumentType& argument) noexcept {
    using Kind = ArgumentType::Kind;
    const ValueType wanted = parameter.value;
    const ValueType given = argument.value;
    const bool wanted_is_opaque = wanted.family == ValueType::Family::opaque;
    const bool given_is_opaque = given.family == ValueType::Family::opaque;
    if (parameter.kind != argument.kind) {
        // A typedef may hide a sampler or a queue.
        const bool may_hide = argument.kind == Kind::sampler || argument.kind == Kind::queue;
        const bool is_any_memory = argument.kind == Kind::unknown && parameter.kind != Kind::value;
        return parameter.kind == Kind::unknown || is_any_memory || (parameter.kind == Kind::value && wanted_is_opaque && may_hide);
    }
    if (wanted_is_opaque) {
        return true;
    }
    if (parameter.kind == Kind::value || parameter.kind == Kind::pipe) {
        return wanted.size * wanted.lanes == given.size * given.lanes && (given_is_opaque || same_scalar(wanted, given));
    }
    // Memory may be read as vectors of its elements, or as bytes.
    return given_is_opaque || wanted.size == 1 || same_scalar(wanted, given);
}

/// "int", "Buffer<float4>", "a struct of 12 bytes"
inline std::string spell(const ArgumentType& type) {
    std::string value = format("a struct of %zu bytes", type.value.size);
    for (const ScalarName& scalar : scalar_names) {
        if (scalar.family == type.value.family && scalar.size == type.value.size) {
            value = type.value.lanes > 1 ? format("%s%d", scalar.name.data(), type.value.lanes) : scalar.name.data();
        }
    }
    if (type.kind == ArgumentType::Kind::value) {
        return value;
    }
    return type.value.size == 0 ? type.name : format("%s<%s>", type.name, value.c_str());
}

} // namespace clef::detail
