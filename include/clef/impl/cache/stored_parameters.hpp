#pragma once

#include <clef/detail/arguments/type_probe.hpp>

#include <locale>
#include <sstream>

namespace clef::detail::cache {

/// No driver takes as many parameters for a kernel, so a higher index is damage.
inline constexpr std::size_t most_parameters = 65536;

CLEF_COLD std::optional<std::string> stored_parameters(cl_program program, bool has_types) {
    Attempt attempt;
    std::string text;
    for (const auto& [kernel, parameters] : parameters_of(attempt, program)) {
        for (std::size_t i = 0; i < parameters.size(); ++i) {
            if (const ParameterInfo& info = parameters[i]; !info.type.empty()) {
                text += concat('\n', kernel, ' ', i, ' ', to_c(info.address), ' ', to_c(info.access), ' ',
                               to_c(info.qualifiers), '\t', info.name, '\t', info.type);
            }
        }
    }
    if (attempt.failed()) {
        return std::nullopt;
    }
    for (const auto& [name, type] : has_types ? named_types_of(program) : NamedTypes{}) {
        text += concat("\n=", name, '\t', type.size, ' ', type.alignment, ' ', type.built_in);
    }
    return text;
}

CLEF_COLD void read_parameter(std::istream& line, KernelParameters& kernels) {
    std::string kernel;
    std::size_t index = 0;
    cl_uint address = 0;
    cl_uint access = 0;
    cl_ulong qualifiers = 0;
    std::string name;
    std::string type;
    if (line >> kernel >> index >> address >> access >> qualifiers && std::getline(line.ignore(), name, '\t') &&
        std::getline(line, type) && index < most_parameters) {
        std::vector<ParameterInfo>& parameters = kernels[kernel];
        parameters.resize(index < parameters.size() ? parameters.size() : index + 1);
        parameters[index] = {type, name, static_cast<KernelArgAddressQualifier>(address),
                             static_cast<KernelArgAccessQualifier>(access),
                             static_cast<KernelArgTypeQualifier>(qualifiers)};
    }
}

CLEF_COLD void read_type(std::istream& line, NamedTypes& types) {
    std::string name;
    NamedType type;
    if (std::getline(line.ignore(), name, '\t') >> type.size >> type.alignment) {
        line >> type.built_in;
        types[name] = type;
    }
}

CLEF_COLD bool restore_parameters(cl_program program, const std::string& text) {
    KernelParameters parameters;
    NamedTypes types;
    std::istringstream lines{text};
    for (std::string each; std::getline(lines, each);) {
        std::istringstream line{each};
        line.imbue(std::locale::classic());
        if (each.starts_with('=')) {
            read_type(line, types);
        } else {
            read_parameter(line, parameters);
        }
    }
    return set_recorded(program, &ProgramRecord::is_from_binary, true) &&
           set_recorded(program, &ProgramRecord::parameters, std::move(parameters)) &&
           set_recorded(program, &ProgramRecord::types, std::move(types));
}

} // namespace clef::detail::cache
