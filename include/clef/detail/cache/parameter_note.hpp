// The note that the cache stores with a program, since a binary says too little of its parameters: Intel's runtime
// describes none, and no driver can be asked about typedefs and structs. program_notes.hpp has the format.
#pragma once

#include <clef/detail/arguments/type_probe.hpp>

#include <optional>
#include <string>

namespace clef::detail::cache {

/// The note for all of a program's kernels, or nothing if the driver fails. It omits what the driver can't describe.
/// With `has_types` it tells of typedefs and structs too, which may take a second build.
inline std::optional<std::string> note_parameters(cl_program program, bool has_types) {
    Attempt attempt;
    std::string note;
    for_each_parameter(attempt, program, [&](const std::string& kernel, cl_uint index, const ParameterInfo& info) {
        note += '\n' + kernel + ' ' + std::to_string(index) + ' ' + std::to_string(to_c(info.address)) + ' ' +
                std::to_string(to_c(info.access)) + ' ' + std::to_string(to_c(info.qualifiers)) + '\t' + info.name +
                '\t' + info.type;
    });
    if (attempt.failed()) {
        return std::nullopt;
    }
    const char* const types = has_types ? note_with_types(attempt, program) : nullptr;
    return note + (types ? types : "");
}

} // namespace clef::detail::cache
