// The text that the cache stores with a program, since a binary says too little of its parameters: some drivers
// describe none, and no driver can be asked about typedefs and structs. Each of its lines has a line break before it:
//
//   "kernel index address access qualifiers\tname\ttype"   a parameter
//   "=type\tsize alignment built-in"                       a typedef or a struct, and the built-in type it is, if any
//   ".offset size alignment name built-in"                 a member of the struct before it
//   "!asked"                                               the compiler was asked about types, even if in vain
//
// A reader passes over lines of any other form.
#pragma once

#include <clef/detail/base/config.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace clef::detail::cache {

/// The text for all of a program's kernels, or nothing if the driver fails. It omits what the driver can't describe.
/// With `has_types` it tells of typedefs and structs too, which may take a second build.
std::optional<std::string> stored_parameters(cl_program program, bool has_types);

/// Puts what such a text says into the record of a program that was built from the stored binaries. If the text has no
/// types, the compiler is asked about `source` once an argument depends on them. Returns false if the driver fails.
bool restore_parameters(cl_program program, const std::string& text, std::string_view source,
                        const std::string& options);

} // namespace clef::detail::cache

#if CLEF_DEFINE_BODIES
#include <clef/impl/cache/stored_parameters.hpp>
#endif
