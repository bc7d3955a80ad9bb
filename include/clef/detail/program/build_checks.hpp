// Refuses the builds, compiles and links that are surely wrong, or that would end the process.
#pragma once

#include <clef/detail/types/attempt.hpp>
#include <clef/list.hpp>

#include <string>
#include <string_view>

namespace clef::detail {

/// The user's options in the form that the context's driver reads rightly. Any white space separates them, and double
/// quotes keep a value together. Fails the attempt with `code` if they are malformed.
std::string checked_options(Attempt& attempt, const char* action, ErrorCode code, cl_context context,
                            std::string_view options);

/// Fails the attempt if a program can't be built or compiled in its present state, or by its driver in this process.
void check_buildable(Attempt& attempt, const char* action, cl_context context, cl_program program);

/// Fails the attempt if a program's source has a type on which the compiler would end the process.
void check_source_types(Attempt& attempt, const char* action, cl_context context, cl_program program,
                        const std::string& options);

/// Fails the attempt unless the programs are distinct compiled ones of this context, and the driver can link.
void check_link_inputs(Attempt& attempt, cl_context context, List<cl_program> programs);

/// Fails the attempt if a device's driver would abort on this binary.
void check_binary(Attempt& attempt, cl_device_id device, std::string_view binary);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/program/build_checks.hpp>
#include <clef/impl/program/build_options.hpp>
#include <clef/impl/program/fatal_types.hpp>
#endif
