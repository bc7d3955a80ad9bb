// The rules for which C++ types a parameter takes. They refuse only what is surely wrong.
#pragma once

#include <clef/detail/arguments/signature.hpp>

namespace clef::detail {

/// Whether a parameter that is a struct, or points to structs, can take the host's type.
CLEF_COLD bool accepts_as_struct(const ParameterType& parameter, const ValueType& given) noexcept {
    const std::size_t wanted = parameter.value.size;
    const std::size_t size = given.size * given.lanes;
    const bool is_number = given.family != ValueType::Family::opaque;
    // A struct may lack only the padding at its end, as Quirk::struct_argument_lacks_padding demands. In memory it then
    // suits as the only element, which check_count() sees to.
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
CLEF_COLD bool accepts(const ParameterType& parameter, const ArgumentType& argument) noexcept {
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

} // namespace clef::detail
