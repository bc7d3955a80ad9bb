#pragma once

#include <clef/detail/arguments/type_probe.hpp>
#include <clef/detail/program/build_checks.hpp>

#include <locale>
#include <sstream>

namespace clef::detail::cache {

/// No driver takes as many parameters for a kernel, so a higher index is damage.
inline constexpr std::size_t most_parameters = 65536;

inline constexpr const char* asked_line = "\n!asked";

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
        text += concat("\n=", name, '\t', type.layout.size, ' ', type.layout.alignment, ' ', type.layout.built_in);
        for (const auto& [member, offset, layout] : type.members) {
            text += concat("\n.", offset, ' ', layout.size, ' ', layout.alignment, ' ', member, ' ', layout.built_in);
        }
    }
    return has_types && recorded(program, &ProgramRecord::types) ? text + asked_line : text;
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

/// Gives the type that it has added, or null if the line is damaged.
CLEF_COLD NamedType* read_type(std::istream& line, NamedTypes& types) {
    std::string name;
    TypeLayout layout;
    if (!(std::getline(line.ignore(), name, '\t') >> layout.size >> layout.alignment)) {
        return nullptr;
    }
    line >> layout.built_in;
    return &(types[name] = {layout});
}

CLEF_COLD void read_member(std::istream& line, NamedType& type) {
    StructMember member;
    if (line.ignore() >> member.offset >> member.layout.size >> member.layout.alignment >> member.name) {
        line >> member.layout.built_in;
        type.members.push_back(member);
    }
}

CLEF_COLD bool restore_parameters(cl_program program, const std::string& text, std::string_view source,
                                  const std::string& options) {
    KernelParameters parameters;
    NamedTypes types;
    NamedType* last_type = nullptr;
    bool has_named_types = false;
    std::istringstream lines{text};
    for (std::string each; std::getline(lines, each);) {
        std::istringstream line{each};
        line.imbue(std::locale::classic());
        if (each.starts_with('=')) {
            last_type = read_type(line, types);
        } else if (each.starts_with('.') && last_type) {
            read_member(line, *last_type);
        } else {
            read_parameter(line, parameters);
        }
    }
    for (const auto& [kernel, infos] : parameters) {
        for (const ParameterInfo& info : infos) {
            has_named_types = has_named_types || !named_type(info).empty();
        }
    }
    Attempt attempt;
    set_recorded(attempt, program, &ProgramRecord::is_from_binary, true);
    set_recorded(attempt, program, &ProgramRecord::parameters, std::move(parameters));
    if (types.empty() && has_named_types && !text.ends_with(asked_line)) {
        const std::string checked = checked_options(attempt, c::BuildProgram::name, ErrorCode::invalid_build_options,
                                                    ask<ProgramInfo::context>(attempt, program), options);
        set_recorded(attempt, program, &ProgramRecord::sources,
                     {{std::string{source}, "-cl-kernel-arg-info " + checked}});
    } else {
        set_recorded(attempt, program, &ProgramRecord::types, std::move(types));
    }
    return !attempt.failed();
}

} // namespace clef::detail::cache
