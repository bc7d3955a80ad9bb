// Reads what a kernel's parameters want, from the driver's description of them.
#pragma once

#include <clef/detail/arguments/type_names.hpp>
#include <clef/detail/program/records.hpp>

#include <string>

namespace clef::detail {

/// What a kernel's parameter wants.
struct ParameterType {
    /// It is unknown if the driver has no argument info, as is usual for a program made from a binary.
    ArgumentType::Kind kind = ArgumentType::Kind::unknown;
    /// The value itself, or the element that is pointed to.
    ValueType value{};
    /// The alignment of a typedef or a struct that the compiler has described, and otherwise 0.
    std::size_t alignment = 0;
    /// For an image: its kind, if that is known, and the flags that rule out what the kernel does with it.
    MemObjectType image{};
    MemFlags barred{};
    /// Whether it is a typedef of an array, of which `value` is the element.
    bool is_array = false;
    /// The members of a struct that the compiler has described.
    std::vector<StructMember> members{};
};

/// What the driver says of one parameter, or else what the program's record does.
ParameterInfo parameter_info(Attempt& attempt, cl_kernel kernel, cl_uint index);

/// The parameters of all of a program's kernels.
KernelParameters parameters_of(Attempt& attempt, cl_program program);

/// What a parameter wants, as far as the name of its type tells.
ParameterType type_of(const ParameterInfo& info);

/// The typedef or struct that a parameter holds or points to, such as "real" or "struct Ray". It is empty for any other
/// type, and for one that has no name to ask by.
std::string named_type(const ParameterInfo& info);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/arguments/signature.hpp>
#endif
