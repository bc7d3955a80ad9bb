#pragma once

#include <clef/detail/base/system.hpp>
#include <clef/detail/program/sources.hpp>
#include <clef/impl/arguments/struct_members.hpp>
#include <clef/impl/arguments/type_questions.hpp>

namespace clef::detail {

/// How often a program is built again for one device. One build does, unless a question fails to compile.
inline constexpr int most_probe_builds = 8;

/// For each word of some sources, which source has it. It is `sources.size()` if several do.
CLEF_COLD std::unordered_map<std::string, std::size_t> sources_by_word(const std::vector<ProgramSource>& sources) {
    std::unordered_map<std::string, std::size_t> found;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        for (Tokenizer tokens{sources[i].text}; tokens.peek().kind != Token::Kind::end;) {
            const std::string word = tokens.next().spelling();
            const bool is_shared = found.contains(word) && found[word] != i;
            found[word] = is_shared ? sources.size() : i;
        }
    }
    return found;
}

/// Gives the questions about one source's structs their members.
CLEF_COLD void add_members(std::vector<TypeQuestion>& questions, const std::vector<ProgramSource>& sources,
                           std::size_t source) {
    std::string text = sources[source].text;
    for (const ProgramSource::Header& header : sources[source].headers) {
        text += "\n\n" + header.text;
    }
    const StructIndex index = index_structs(text);
    for (TypeQuestion& question : questions) {
        if (question.source == source) {
            FoundStruct found = find_struct(index, question.name);
            question.is_undefined = found.is_undefined;
            question.members = std::move(found.members);
            question.members.resize(question.members.size() < most_members ? question.members.size() : most_members);
        }
    }
}

/// The answers of all of a program's devices and sources.
struct ProbeAnswers {
    NamedTypes types;
    /// The types that differ from place to place, or couldn't be asked about in one.
    std::vector<std::string> doubtful;
};

/// A question for each named type of each source's kernels. Of several sources, a kernel is in the only one that names
/// it.
CLEF_COLD std::vector<TypeQuestion> questions_for(const KernelParameters& kernels,
                                                  const std::vector<ProgramSource>& sources, ProbeAnswers& answers) {
    std::unordered_map<std::string, std::size_t> homes;
    if (sources.size() > 1) {
        homes = sources_by_word(sources);
    }
    std::unordered_map<std::string, std::size_t> uses;
    std::vector<TypeQuestion> questions;
    for (const auto& [kernel, parameters] : kernels) {
        const std::size_t source = sources.size() == 1 || homes.contains(kernel) ? homes[kernel] : sources.size();
        for (const ParameterInfo& info : parameters) {
            const std::string name = named_type(info);
            if (source == sources.size()) {
                answers.doubtful.push_back(name);
            } else if (!name.empty() && ++uses[concat(source, ' ', name)] == 1) {
                questions.push_back({name, info, source});
            }
        }
    }
    for (std::size_t source = 0; source < sources.size() && !questions.empty(); ++source) {
        add_members(questions, sources, source);
    }
    return questions;
}

/// One device's compiler, and the sources to put questions after.
struct Probe {
    cl_context context;
    cl_device_id device;
    const std::vector<ProgramSource>& sources;
    int builds_left = most_probe_builds;
};

/// Asks the questions in one build. Returns false if that fails.
CLEF_COLD bool ask_together(Probe& probe, List<TypeQuestion> questions, bool with_members, ProbeAnswers& answers) {
    if (probe.builds_left-- <= 0) {
        return false;
    }
    std::vector<ProgramSource> sources = probe.sources;
    for (ProgramSource& source : sources) {
        source.text += probe_prelude();
        source.options += " -w";
    }
    for (std::size_t n = 0; n < questions.size(); ++n) {
        sources[questions[n].source].text += question_text(n, questions[n], with_members);
    }
    Attempt attempt;
    const Handle<cl_program> program = build_sources(attempt, probe.context, probe.device, sources);
    if (attempt.failed()) {
        return false;
    }
    for (std::size_t n = 0; n < questions.size(); ++n) {
        const std::string& name = questions[n].name;
        const NamedType type = type_answer(attempt, program.raw(), n, questions[n], with_members);
        if (attempt.failed() || (answers.types.contains(name) && answers.types[name] != type)) {
            answers.doubtful.push_back(name);
        }
        answers.types[name] = type;
    }
    return true;
}

/// Asks the questions without members. If that fails it halves them, so that one type which can't be asked about
/// doesn't hide the others.
CLEF_COLD void ask_in_halves(Probe& probe, List<TypeQuestion> questions, ProbeAnswers& answers) {
    if (questions.empty() || ask_together(probe, questions, false, answers)) {
        return;
    }
    if (const std::size_t half = questions.size() / 2; half > 0) {
        ask_in_halves(probe, {questions.data(), half}, answers);
        ask_in_halves(probe, {questions.data() + half, questions.size() - half}, answers);
    } else {
        answers.doubtful.push_back(questions[0].name);
    }
}

CLEF_COLD void ask_compiler(Probe probe, const std::vector<TypeQuestion>& questions, ProbeAnswers& answers) {
    bool has_members = false;
    for (const TypeQuestion& question : questions) {
        has_members = has_members || !question.members.empty();
    }
    if (!has_members || !ask_together(probe, questions, true, answers)) {
        ask_in_halves(probe, questions, answers);
    }
}

/// Whether the questions can be put after these sources. Options without that for argument info may be a binary's,
/// which say nothing of the source's macros. C++ for OpenCL lacks the built-in functions that the questions use.
CLEF_COLD bool can_probe(const std::vector<ProgramSource>& sources) {
    for (const ProgramSource& source : sources) {
        const auto has_option = [&](const char* part) { return source.options.find(part) != std::string::npos; };
        if (!has_option("-cl-kernel-arg-info") || has_option("=CLC++") || has_option("=clc++")) {
            return false;
        }
    }
    return !sources.empty();
}

/// Asks about all of a program's named types, on each kind of device that it is built for.
CLEF_COLD NamedTypes probe_types(cl_program program) {
    Attempt attempt;
    cl_context context = ask<ProgramInfo::context>(attempt, program);
    ProbeAnswers answers;
    std::unordered_map<std::string, std::size_t> devices_of_kind;
    for (cl_device_id device : ask<ProgramInfo::devices>(attempt, program)) {
        if (is_unbuilt_for(attempt, program, device)) {
            continue;
        }
        const std::string kind =
            concat(ask<DeviceInfo::address_bits>(attempt, device), ' ', ask<DeviceInfo::extensions>(attempt, device),
                   ' ', ask<ProgramBuildInfo::options>(attempt, program, device));
        if (++devices_of_kind[kind] == 1) {
            const std::vector<ProgramSource> sources = sources_of(attempt, program, device);
            if (!can_probe(sources)) {
                return {};
            }
            ask_compiler({context, device, sources}, questions_for(parameters_of(attempt, program), sources, answers),
                         answers);
        }
    }
    for (const std::string& name : answers.doubtful) {
        answers.types.erase(name);
    }
    return attempt.failed() ? NamedTypes{} : std::move(answers.types);
}

/// Whether typedefs and structs are checked, which CLEF_CHECK_TYPES=0 turns off.
CLEF_COLD bool checks_types() noexcept {
    const char* const setting = environment("CLEF_CHECK_TYPES");
    return setting == nullptr || std::string_view{setting} != "0";
}

CLEF_COLD NamedTypes named_types_of(cl_program program) {
    if (!checks_types()) {
        return {};
    }
    std::optional<NamedTypes> types = recorded(program, &ProgramRecord::types);
    if (!types) {
        const std::scoped_lock lock{process_wide<ProgramRecords>().probe_mutex};
        types = recorded(program, &ProgramRecord::types);
        if (!types) {
            types = probe_types(program);
            set_recorded(program, &ProgramRecord::types, types);
        }
    }
    return std::move(*types);
}

CLEF_COLD void probe_while_files_last(cl_program program, std::string_view source) {
    Tokenizer tokens{source};
    for (Token token = tokens.next(); token.kind != Token::Kind::end; token = tokens.next()) {
        if (token.starts_directive() && tokens.take("include")) {
            named_types_of(program);
            return;
        }
    }
}

CLEF_COLD void resolve_type(cl_kernel kernel, cl_uint index, ParameterType& parameter) {
    Attempt attempt;
    const std::string name = named_type(parameter_info(attempt, kernel, index));
    cl_program program = ask<KernelInfo::program>(attempt, kernel);
    const NamedTypes types = !name.empty() && program ? named_types_of(program) : NamedTypes{};
    if (const auto found = types.find(name); found != types.end()) {
        const TypeLayout& layout = found->second.layout;
        parameter.alignment = layout.alignment;
        parameter.image = parse_image_type(layout.built_in);
        parameter.is_array = layout.built_in.ends_with("[]");
        parameter.value = layout.size == 0 ? ValueType{} : parse_value_type(layout.built_in);
        parameter.value.size = parameter.value.size == 0 ? layout.size : parameter.value.size;
        parameter.members = found->second.members;
    }
}

} // namespace clef::detail
