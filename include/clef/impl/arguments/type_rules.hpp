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

/// Whether a parameter of numbers can take a host's struct or array, as far as their kinds tell. Integers and bytes may
/// be regrouped.
CLEF_COLD bool holds_numbers_like(const ValueType& given, const ValueType& wanted) noexcept {
    if (given.form == ValueType::Form::wrapper) {
        return false;
    }
    const bool gives_floats = given.number_family == ValueType::Family::floating;
    const bool wants_floats = wanted.family == ValueType::Family::floating && wanted.size != 2;
    return given.number_size <= 1 ||
           (gives_floats == wants_floats && (!wants_floats || given.number_size == wanted.size));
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
    const bool same_scalar =
        given.family == Family::opaque ? holds_numbers_like(given, wanted) : wanted.size == given.size && same_family;
    if (parameter.kind == Kind::value || parameter.kind == Kind::pipe) {
        return same_scalar && wanted_size == given.size * given.lanes;
    }
    // Refuses a 12-byte struct for `float3*`: the device's elements take 16 bytes.
    if (wanted.lanes == 3 && given.size == 3 * wanted.size) {
        return false;
    }
    // Likewise for `float4*`: vectors and structs must be cut from each other without a rest.
    if (wanted.lanes > 1 && wanted.size > 1 && given.family == Family::opaque && given.size != 0 &&
        given.size % wanted_size != 0 && wanted_size % given.size != 0) {
        return false;
    }
    // Memory may be read as vectors of its elements, or as bytes. A typedef, whose size the host may not know, may be
    // stored as bytes of any type.
    return same_scalar || wanted.size == 1 || (parameter.alignment != 0 && given.size * given.lanes == 1);
}

/// The first member of a parameter's struct that the host's struct, of the same size, surely has elsewhere. It is null
/// if there is none. Either side may spell its padding out as members, so padding alone proves nothing. A scalar that
/// is half in the host's padding does, and so does a member that reaches into it from behind data that the device
/// skips.
CLEF_COLD const StructMember* misplaced_member(const ParameterType& parameter, const ValueType& given) {
    if (!given.find_padding || given.size != parameter.value.size || parameter.kind == ArgumentType::Kind::local) {
        return nullptr;
    }
    std::string mask(given.size, '\0');
    given.find_padding(reinterpret_cast<unsigned char*>(mask.data()));
    // Bit-fields leave some of a scalar unused on purpose.
    if (mask.find_first_not_of(std::string{'\0', '\xFF'}) != std::string::npos) {
        return nullptr;
    }
    std::size_t end = 0;
    for (const StructMember& member : parameter.members) {
        const ValueType type = parse_value_type(member.layout.built_in);
        const std::size_t used = type.size * type.lanes;
        const bool meets_padding = mask.find('\0', member.offset) < member.offset + used;
        const bool meets_data = mask.find('\xFF', member.offset) < member.offset + used;
        const bool follows_skipped_data =
            member.offset - end < member.layout.alignment && mask.find('\xFF', end) < member.offset;
        if (meets_padding && ((type.lanes == 1 && meets_data) || follows_skipped_data)) {
            return &member;
        }
        end = member.offset + member.layout.size;
    }
    return nullptr;
}

/// Whether a struct may have a member at an offset that is no multiple of that member's alignment.
CLEF_COLD bool may_be_packed(const ParameterType& parameter) noexcept {
    const auto may_hide_members = [](std::size_t size, std::size_t alignment) { return alignment == 1 && size > 2; };
    for (const StructMember& member : parameter.members) {
        const TypeLayout& layout = member.layout;
        if ((layout.alignment != 0 && member.offset % layout.alignment != 0) ||
            (layout.built_in.empty() && may_hide_members(layout.size, layout.alignment))) {
            return true;
        }
    }
    return parameter.members.empty() && parameter.value.family == ValueType::Family::opaque &&
           may_hide_members(parameter.value.size, parameter.alignment);
}

} // namespace clef::detail
