// Checks C++ arguments against a kernel's parameters. The caller holds the kernel's mutex, unless no other thread has
// the kernel.
#pragma once

#include <clef/detail/arguments/argument.hpp>
#include <clef/detail/arguments/kernel_owner.hpp>
#include <clef/detail/arguments/type_names.hpp>

#include <string>

namespace clef::detail {

inline constexpr const char* checking_arguments = "checking a kernel's arguments";

/// Asks the driver what each parameter wants, unless that is already known.
void describe_parameters(KernelState& state);

/// Throws unless there is one of the `types` for each parameter, which can take it. Repeating the last list of types
/// costs one comparison.
///
/// A launch may pass no arguments because they were set beforehand, even through the C handle. After a launch that
/// passed them, though, it is a mistake.
void check_types(KernelState& state, const ArgumentType* types, std::size_t count);

template <class... Arguments>
void check_types(KernelState& state) {
    check_types(state, argument_types<Arguments...>, sizeof...(Arguments));
}

/// Throws unless the kernel has a parameter of this index that can take the type, which is one of an argument_types.
/// Repeating that parameter's last type costs one comparison.
void check_type(KernelState& state, std::size_t index, const ArgumentType& type);

/// Throws if an argument whose type has been checked is still surely wrong for its parameter. Returns whether
/// there was anything to check.
bool check_value(const KernelState& state, cl_uint index, const ArgumentType& type, const ArgumentValue& value);

/// Throws for an integer that its parameter's type can't hold.
[[noreturn]] void refuse_overflow(KernelState& state, cl_uint index);

/// A parameter's declaration for a message, such as "float* x".
std::string declaration_text(const KernelState& state, cl_uint index);

/// A parameter for a message, such as "parameter 1 (float* x) of kernel 'scale'".
std::string parameter_text(const KernelState& state, cl_uint index);

/// Says that a parameter can't take an argument's type, and what its typedef or struct is if that is known.
std::string mismatch_text(const KernelState& state, cl_uint index, const ArgumentType& given);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/arguments/argument_check.hpp>
#endif
