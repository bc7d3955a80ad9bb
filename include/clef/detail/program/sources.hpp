// The sources that a program was made from, and making it from them once more.
#pragma once

#include <clef/detail/handles/handle.hpp>
#include <clef/detail/program/records.hpp>

namespace clef::detail {

/// A new program of OpenCL C.
Handle<cl_program> create_from_source(Attempt& attempt, cl_context context, std::string_view text) noexcept;

/// Compiles a program, with the options and the headers of `source`.
void compile_program(Attempt& attempt, cl_context context, cl_program program, List<cl_device_id> devices,
                     const ProgramSource& source);

/// The sources of a built program, with their options for a device. There are none if any is unknown.
std::vector<ProgramSource> sources_of(Attempt& attempt, cl_program program, cl_device_id device);

/// A new program that is built from the sources, or compiled and linked, for one device.
Handle<cl_program> build_sources(Attempt& attempt, cl_context context, cl_device_id device,
                                 const std::vector<ProgramSource>& sources);

/// Whether the driver has had to guess what a program's parameters point to. SPIR-V need not say.
bool guesses_pointees(Attempt& attempt, cl_program program);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/program/sources.hpp>
#endif
