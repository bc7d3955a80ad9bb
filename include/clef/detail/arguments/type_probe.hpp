// Asks a driver's compiler what a program's typedefs and structs are.
//
// The program's source is built once more, with an empty kernel after it for each such type. That kernel's parameters
// point to arrays whose lengths are the answers, and the driver spells them out in its argument info: "char[32]*".
// Compilers print to standard error when a build fails or warns, so the added text must compile whatever the type is.
#pragma once

#include <clef/detail/arguments/signature.hpp>

namespace clef::detail {

/// The typedefs and structs of a program's parameters. The compiler is asked once, however many threads call this.
/// There are none if CLEF_CHECK_TYPES=0, or the compiler doesn't answer.
NamedTypes named_types_of(cl_program program);

/// Asks about a program that has just been built, if its source includes files. By its first launch they may have
/// changed.
void probe_while_files_last(cl_program program, std::string_view source);

/// Puts what the compiler says of a parameter's typedef or struct in place of its opaque type, if it says anything.
void resolve_type(cl_kernel kernel, cl_uint index, ParameterType& parameter);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/arguments/type_probe.hpp>
#endif
