// Building, compiling and linking.
#pragma once

#include <clef/detail/arguments/type_probe.hpp>
#include <clef/detail/base/words.hpp>
#include <clef/detail/program/build_checks.hpp>
#include <clef/detail/program/build_log.hpp>
#include <clef/detail/program/sources.hpp>
#include <clef/detail/text/tokenizer.hpp>

#include <algorithm>

namespace clef {
namespace detail {

/// A device's log of a program's last build, with the user's files and lines. It is empty if the driver fails.
CLEF_COLD std::string build_log_of(cl_program program, cl_device_id device) {
    Attempt attempt;
    const std::string log = ask<ProgramBuildInfo::log>(attempt, program, device);
    const std::string source = ask<ProgramInfo::source>(attempt, program);
    return with_true_places(log, source);
}

/// The attempt's failure, with the logs of `program` if there is one. A `remark` comes before them. Nothing that goes
/// wrong here may hide it.
CLEF_COLD BuildError build_error(Attempt& attempt, cl_program program, std::string_view options,
                                 std::string_view remark) {
    std::vector<BuildError::Log> logs;
    ignore_exceptions([&] {
        Attempt diagnosis;
        std::string cause{remark};
        for (cl_device_id device : ask<ProgramInfo::devices>(diagnosis, attempt.is_explained() ? nullptr : program)) {
            diagnosis.forget_failure();
            logs.push_back({ask<DeviceInfo::name>(diagnosis, device), build_log_of(program, device)});
            if (const BuildError::Log& log = logs.back(); !log.text.empty()) {
                cause += concat(cause.empty() ? "" : "\n", "the log of ", log.device_name, ":\n", log.text);
            }
        }
        const ErrorCode code = attempt.code();
        if (code == ErrorCode::invalid_build_options || code == ErrorCode::invalid_compiler_options ||
            code == ErrorCode::invalid_linker_options) {
            cause = concat("the options are '", options, '\'', cause.empty() ? "" : "\n", cause);
        }
        attempt.explain(cause);
    });
    return {attempt.error(), std::move(logs)};
}

/// The program, or else the attempt's failure with that program's logs.
CLEF_COLD Result<Program, BuildError> build_result(Attempt& attempt, Program program, std::string_view options,
                                                   std::string_view remark = {}) {
    if (attempt.failed()) {
        return build_error(attempt, program.raw(), options, remark);
    }
    return program;
}

/// The program, or else throws its failure.
CLEF_COLD Program built_or_throw(Result<Program, BuildError> result) {
    if (!result) {
        throw_error(result.error());
    }
    return std::move(*result);
}

/// The user's options, after the one without which some drivers can't describe a kernel's parameters.
CLEF_COLD std::string with_argument_info(Attempt& attempt, cl_context context, const std::string& options) {
    if (!offers<c::GetKernelArgInfo>(attempt, context) || options.find("-cl-kernel-arg-info") != std::string::npos) {
        return options;
    }
    return concat("-cl-kernel-arg-info", options.empty() ? "" : " ", options);
}

/// Drops a program's record after a build or a compile, unless that was refused and so changed nothing. A driver gives
/// one code for all such refusals, so this tells them apart.
CLEF_COLD void settle_rebuild(Attempt& attempt, cl_program program, bool is_wrong_kind) noexcept {
    if (attempt.code() == ErrorCode::invalid_operation) {
        attempt.explain(is_wrong_kind ? "the program was made from a binary, and has no source to compile"
                                      : "a program can't be built while it has kernels, or commands that run them; "
                                        "destroy those first, or make a new Program");
    } else if (!attempt.is_explained()) {
        forget_record(program);
    }
}

/// With Quirk::repeats_failed_build, the log of a program's last build if that failed. Otherwise it is empty.
CLEF_COLD std::string log_that_may_repeat(cl_program program) {
    Attempt attempt;
    if (!program || !has_quirk(Quirk::repeats_failed_build, program)) {
        return {};
    }
    for (cl_device_id device : ask<ProgramInfo::devices>(attempt, program)) {
        if (ask<ProgramBuildInfo::status>(attempt, program, device) == BuildStatus::error) {
            return ask<ProgramBuildInfo::log>(attempt, program, device);
        }
    }
    return {};
}

/// Builds a program of source or SPIR-V.
CLEF_COLD void build_program(Attempt& attempt, cl_context context, cl_program program, const std::string& options,
                             List<cl_device_id> devices) {
    check_source_types(attempt, c::BuildProgram::name, context, program, options);
    call<c::BuildProgram>(attempt, program, devices.count(), devices.data(),
                          with_argument_info(attempt, context, options).c_str(), nullptr, nullptr);
    // Such a program is built again without that info, and only the number of its kernels' arguments is checked.
    if (attempt.code() == ErrorCode::build_program_failure &&
        has_quirk(Quirk::argument_info_breaks_empty_kernels, context)) {
        Attempt diagnosis;
        cl_device_id device = devices.empty() ? first_device(diagnosis, context) : devices[0];
        if (ask<ProgramBuildInfo::log>(diagnosis, program, device).find("ptxas fatal") != std::string::npos) {
            attempt.forget_failure();
            call<c::BuildProgram>(attempt, program, devices.count(), devices.data(), options.c_str(), nullptr, nullptr);
        }
    }
}

/// Builds a program that was made from a binary. Its options must be null, or those that the binary was built with.
CLEF_COLD void build_binary(Attempt& attempt, cl_context context, cl_program program, const std::string& options,
                            List<cl_device_id> devices) {
    call<c::BuildProgram>(attempt, program, devices.count(), devices.data(),
                          options.empty() ? nullptr : with_argument_info(attempt, context, options).c_str(), nullptr,
                          nullptr);
}

/// Records which devices a build was for, if the driver won't tell.
CLEF_COLD void record_targets(Attempt& attempt, cl_program program, List<cl_device_id> targets) {
    if (!attempt.failed() && !targets.empty() && has_quirk(Quirk::build_succeeds_for_other_devices, program)) {
        std::vector<cl_device_id> roots;
        for (cl_device_id target : targets) {
            roots.push_back(root_of(target));
        }
        set_recorded(attempt, program, &ProgramRecord::built_for, std::move(roots));
    }
}

/// Whether a compiled program links on its own.
CLEF_COLD bool links_alone(cl_context context, cl_program program, List<cl_device_id> devices) noexcept {
    Attempt attempt;
    cl_int status = 0;
    const Handle<cl_program> linked{Adopt{}, call<c::LinkProgram>(attempt, context, devices.count(), devices.data(),
                                                                  nullptr, 1U, &program, nullptr, nullptr, &status)};
    return !attempt.failed() && status == 0;
}

/// Whether a text may define a kernel without parameters, if only through a macro or a file that it includes.
CLEF_COLD bool may_have_empty_kernel(std::string_view text, const std::vector<ProgramSource::Header>& headers) {
    Tokenizer tokens{text};
    const auto next = [&] {
        while (tokens.peek().kind == Token::Kind::line_end) {
            tokens.next();
        }
        return tokens.next();
    };
    for (Token token = next(); token.kind != Token::Kind::end; token = next()) {
        if (token.starts_directive() && tokens.take("include")) {
            const std::string file = tokens.take_header_name().spelling();
            const auto is_it = [&](const auto& header) { return file == concat('"', header.name, '"'); };
            if (std::none_of(headers.begin(), headers.end(), is_it)) {
                return true;
            }
        } else if (token.is("void") && !tokens.take(")") && !tokens.take("*")) {
            // A plain function with parameters goes on with its name, a parenthesis, a word, and a word or a star.
            const Token after[] = {next(), next(), next(), next()};
            if (!after[1].is("(") || after[2].kind != Token::Kind::word ||
                (after[3].kind != Token::Kind::word && !after[3].is("*"))) {
                return true;
            }
        }
    }
    return false;
}

/// Whether a compiled source may fail in a link, with Quirk::argument_info_breaks_empty_kernels. A trial settles that
/// unless the source needs another's functions.
CLEF_COLD bool may_fail_in_link(cl_context context, cl_program program, List<cl_device_id> devices,
                                const ProgramSource& source) {
    bool is_suspect = may_have_empty_kernel(source.text, source.headers);
    for (const ProgramSource::Header& header : source.headers) {
        is_suspect = is_suspect || may_have_empty_kernel(header.text, source.headers);
    }
    return is_suspect && !links_alone(context, program, devices);
}

/// The options for a link. Only a driver that needs the option for argument info gets it, since others refuse it.
CLEF_COLD std::string link_options(Attempt& attempt, cl_context context, const std::string& options) {
    const bool needs_option = !options.empty() && has_quirk(Quirk::link_loses_argument_info, context);
    return needs_option ? with_argument_info(attempt, context, options) : options;
}

/// Records what a linked program is made of. Its sources stay unknown unless those of every input are known.
CLEF_COLD void record_link(Attempt& attempt, cl_program linked, List<cl_program> inputs) {
    std::vector<ProgramSource> sources;
    bool are_known = true;
    bool are_guessed = false;
    for (cl_program input : attempt.failed() ? List<cl_program>{} : inputs) {
        const std::vector<ProgramSource> own = recorded(attempt, input, &ProgramRecord::sources);
        sources.insert(sources.end(), own.begin(), own.end());
        are_known = are_known && !own.empty();
        are_guessed = are_guessed || (own.empty() && guesses_pointees(attempt, input));
    }
    sources.resize(are_known ? sources.size() : 0);
    set_recorded(attempt, linked, &ProgramRecord::is_linked, true);
    set_recorded(attempt, linked, &ProgramRecord::guesses_pointees, are_guessed);
    set_recorded(attempt, linked, &ProgramRecord::sources, sources);
}

} // namespace detail

CLEF_COLD Program Program::build(const Context& context, Text source, Text options) {
    return detail::built_or_throw(try_build(context, source, options));
}

CLEF_COLD Result<Program, BuildError> Program::try_build(const Context& context, Text source, Text options) {
    detail::Attempt attempt;
    const char* const action = detail::c::BuildProgram::name;
    auto created = detail::create_from_source(attempt, context.raw(), source);
    Program program{detail::Adopt{}, detail::Access::disown(created)};
    const std::string checked =
        detail::checked_options(attempt, action, ErrorCode::invalid_build_options, context.raw(), options);
    detail::check_buildable(attempt, action, context.raw(), program.raw());
    detail::build_program(attempt, context.raw(), program.raw(), checked, {});
    if (!attempt.failed()) {
        detail::probe_while_files_last(program.raw(), source);
    }
    return detail::build_result(attempt, std::move(program), checked);
}

CLEF_COLD Program Program::build(Text options, List<Device> devices) const {
    return detail::built_or_throw(try_build(options, devices));
}

CLEF_COLD Result<Program, BuildError> Program::try_build(Text options, List<Device> devices) const {
    detail::Attempt attempt;
    Program program{detail::Adopt{}, detail::add_reference(attempt, raw())};
    const List<cl_device_id> targets(devices);
    const char* const action = detail::c::BuildProgram::name;
    detail::refuse_empty(attempt, action, targets);
    cl_context context = detail::ask<ProgramInfo::context>(attempt, raw());
    const std::string checked =
        detail::checked_options(attempt, action, ErrorCode::invalid_build_options, context, options);
    detail::check_buildable(attempt, action, context, raw());
    const std::string source = detail::ask<ProgramInfo::source>(attempt, raw());
    const bool is_binary = detail::is_from_binary(attempt, raw());
    const std::string earlier_log = detail::log_that_may_repeat(raw());
    if (is_binary) {
        detail::build_binary(attempt, context, raw(), checked, targets);
    } else {
        detail::build_program(attempt, context, raw(), checked, targets);
    }
    std::string remark;
    if (attempt.code() == ErrorCode::build_program_failure && !earlier_log.empty() &&
        detail::log_that_may_repeat(raw()) == earlier_log) {
        remark = detail::driver_name(context) +
                 " repeats a program's first failure, whatever the options; make a new Program";
    }
    detail::settle_rebuild(attempt, raw(), false);
    detail::record_targets(attempt, raw(), targets);
    if (is_binary && !source.empty()) {
        detail::set_recorded(attempt, raw(), &detail::ProgramRecord::is_from_binary, true);
    } else if (!attempt.failed()) {
        detail::probe_while_files_last(raw(), source);
    }
    return detail::build_result(attempt, std::move(program), checked, remark);
}

CLEF_COLD Program Program::compile(Text options, List<ProgramHeader> headers, List<Device> devices) const {
    return detail::built_or_throw(try_compile(options, headers, devices));
}

CLEF_COLD Result<Program, BuildError> Program::try_compile(Text options, List<ProgramHeader> headers,
                                                           List<Device> devices) const {
    using Command = detail::c::CompileProgram;
    detail::Attempt attempt;
    Program program{detail::Adopt{}, detail::add_reference(attempt, raw())};
    detail::require<Command>(attempt, raw());
    cl_context context = detail::ask<ProgramInfo::context>(attempt, raw());
    const List<cl_device_id> targets(devices);
    detail::refuse_empty(attempt, Command::name, targets);
    const std::string checked =
        detail::checked_options(attempt, Command::name, ErrorCode::invalid_compiler_options, context, options);
    detail::check_buildable(attempt, Command::name, context, raw());
    detail::check_source_types(attempt, Command::name, context, raw(), checked);
    const bool is_binary = detail::is_from_binary(attempt, raw());
    detail::ProgramSource source{detail::ask<ProgramInfo::source>(attempt, raw()),
                                 detail::with_argument_info(attempt, context, checked)};
    for (const ProgramHeader& header : headers) {
        source.headers.push_back({std::string{header.name}, std::string{header.source}});
    }
    detail::compile_program(attempt, context, raw(), targets, source);
    // With this quirk the failure comes at the link, when it is too late to try again, and leaves no log to say why.
    if (!attempt.failed() && detail::has_quirk(detail::Quirk::argument_info_breaks_empty_kernels, context) &&
        detail::may_fail_in_link(context, raw(), targets, source)) {
        source.options = checked;
        detail::compile_program(attempt, context, raw(), targets, source);
    }
    detail::settle_rebuild(attempt, raw(), is_binary);
    if (!is_binary && !source.text.empty()) {
        detail::set_recorded(attempt, raw(), &detail::ProgramRecord::sources, {std::move(source)});
    }
    return detail::build_result(attempt, std::move(program), checked);
}

CLEF_COLD Program Program::link(const Context& context, List<Program> programs, Text options, List<Device> devices) {
    return detail::built_or_throw(try_link(context, programs, options, devices));
}

CLEF_COLD Result<Program, BuildError> Program::try_link(const Context& context, List<Program> programs, Text options,
                                                        List<Device> devices) {
    using Command = detail::c::LinkProgram;
    detail::Attempt attempt;
    detail::refuse_empty(attempt, Command::name, List<cl_device_id>(devices));
    detail::check_link_inputs(attempt, context.raw(), programs);
    const std::string checked =
        detail::checked_options(attempt, Command::name, ErrorCode::invalid_linker_options, context.raw(), options);
    const std::string all_options = detail::link_options(attempt, context.raw(), checked);
    // A failed link may still give a program, which holds the log, so this function's status is passed by hand.
    cl_int status = 0;
    cl_program linked = detail::call<Command>(attempt, context.raw(), devices.count(), detail::handles(devices.data()),
                                              all_options.empty() ? nullptr : all_options.c_str(), programs.count(),
                                              detail::handles(programs.data()), nullptr, nullptr, &status);
    attempt.record(Command::name, status);
    Program program{detail::Adopt{}, detail::forget_record(linked)};
    detail::record_link(attempt, linked, programs);
    detail::record_targets(attempt, linked, devices);
    if (!attempt.failed() && !detail::has_word(checked, "-create-library")) {
        for (const detail::ProgramSource& source : detail::recorded(attempt, linked, &detail::ProgramRecord::sources)) {
            detail::probe_while_files_last(linked, source.text);
        }
    }
    return detail::build_result(attempt, std::move(program), checked);
}

} // namespace clef
