#pragma once

namespace clef::detail {

CLEF_COLD Handle<cl_program> create_from_source(Attempt& attempt, cl_context context, std::string_view text) noexcept {
    // To OpenCL, a length of 0 means "look for the terminator".
    const std::size_t size = text.size();
    const char* start = size == 0 ? "" : text.data();
    return {Adopt{}, forget_record(call<c::CreateProgramWithSource>(attempt, context, 1U, &start, &size))};
}

CLEF_COLD void compile_program(Attempt& attempt, cl_context context, cl_program program, List<cl_device_id> devices,
                               const ProgramSource& source) {
    std::vector<Handle<cl_program>> headers;
    std::vector<const char*> names;
    for (const ProgramSource::Header& header : source.headers) {
        headers.push_back(create_from_source(attempt, context, header.text));
        names.push_back(header.name.c_str());
    }
    const List<cl_program> listed(headers);
    call<c::CompileProgram>(attempt, program, devices.count(), devices.data(), source.options.c_str(), listed.count(),
                            listed.data(), names.empty() ? nullptr : names.data(), nullptr, nullptr);
}

CLEF_COLD std::vector<ProgramSource> sources_of(Attempt& attempt, cl_program program, cl_device_id device) {
    std::vector<ProgramSource> sources = recorded(attempt, program, &ProgramRecord::sources);
    if (sources.empty() && !is_from_binary(attempt, program) &&
        !recorded(attempt, program, &ProgramRecord::is_linked)) {
        if (std::string text = ask<ProgramInfo::source>(attempt, program); !text.empty()) {
            sources.push_back({std::move(text), ask<ProgramBuildInfo::options>(attempt, program, device)});
        }
    }
    return sources;
}

CLEF_COLD Handle<cl_program> build_sources(Attempt& attempt, cl_context context, cl_device_id device,
                                           const std::vector<ProgramSource>& sources) {
    if (sources.size() == 1 && sources[0].headers.empty()) {
        Handle<cl_program> program = create_from_source(attempt, context, sources[0].text);
        call<c::BuildProgram>(attempt, program.raw(), 1U, &device, sources[0].options.c_str(), nullptr, nullptr);
        return program;
    }
    std::vector<Handle<cl_program>> parts;
    for (const ProgramSource& source : sources) {
        parts.push_back(create_from_source(attempt, context, source.text));
        compile_program(attempt, context, parts.back().raw(), device, source);
    }
    const List<cl_program> listed(parts);
    cl_int status = 0;
    cl_program linked = call<c::LinkProgram>(attempt, context, 1U, &device, nullptr, listed.count(), listed.data(),
                                             nullptr, nullptr, &status);
    attempt.record(c::LinkProgram::name, status);
    return {Adopt{}, forget_record(linked)};
}

CLEF_COLD bool guesses_pointees(Attempt& attempt, cl_program program) {
    if (recorded(attempt, program, &ProgramRecord::guesses_pointees)) {
        return true;
    }
    if (!ask<ProgramInfo::source>(attempt, program).empty() || !offers<c::CreateProgramWithIL>(attempt, program)) {
        return false;
    }
    // A translator that keeps the parameters' types puts them in strings that start like this.
    Attempt own; // Some drivers refuse the query for a program that has no SPIR-V.
    const auto il = ask<ProgramInfo::il>(own, program);
    if (is_exhausted(own)) {
        attempt.inherit(own);
    }
    const std::string_view bytes{reinterpret_cast<const char*>(il.data()), il.size()};
    return bytes.size() > 1 && bytes.find("kernel_arg_type.") == std::string_view::npos;
}

} // namespace clef::detail
