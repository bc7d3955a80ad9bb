// Building, compiling and linking.
#pragma once

#include <clef/detail/arguments/type_probe.hpp>
#include <clef/detail/program/build_log.hpp>
#include <clef/detail/program/records.hpp>

namespace clef {
namespace detail {

/// A device's log of a program's last build, with the user's files and lines. It is empty if the driver fails.
CLEF_COLD std::string build_log_of(cl_program program, cl_device_id device) {
    Attempt attempt;
    const std::string log = ask<ProgramBuildInfo::log>(attempt, program, device);
    const std::string source = ask<ProgramInfo::source>(attempt, program);
    return with_true_places(log, source);
}

/// The attempt's failure, with the logs of `program` if there is one. Nothing that goes wrong here may hide it.
CLEF_COLD BuildError build_error(Attempt& attempt, cl_program program) {
    std::vector<BuildError::Log> logs;
    ignore_exceptions([&] {
        Attempt diagnosis;
        std::string cause;
        for (cl_device_id device : ask<ProgramInfo::devices>(diagnosis, attempt.is_explained() ? nullptr : program)) {
            diagnosis.forget_failure();
            logs.push_back({ask<DeviceInfo::name>(diagnosis, device), build_log_of(program, device)});
            if (const BuildError::Log& log = logs.back(); !log.text.empty()) {
                cause += concat(cause.empty() ? "" : "\n", "the log of ", log.device_name, ":\n", log.text);
            }
        }
        attempt.explain(cause);
    });
    return {attempt.error(), std::move(logs)};
}

/// The program, or else the attempt's failure with that program's logs.
CLEF_COLD Result<Program, BuildError> build_result(Attempt& attempt, Program program) {
    if (attempt.failed()) {
        return build_error(attempt, program.raw());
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

/// Builds a program of source or SPIR-V.
CLEF_COLD void build_program(Attempt& attempt, cl_context context, cl_program program, const std::string& options,
                             List<cl_device_id> devices) {
    forget_record(program);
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
    if (!attempt.failed()) {
        probe_while_files_last(program);
    }
}

/// Sets a member of a built program's record, and fails the attempt if that fails.
template <class Member>
void record_build(Attempt& attempt, cl_program program, Member ProgramRecord::* member, Member value) {
    if (!attempt.failed() && !set_recorded(program, member, std::move(value))) {
        attempt.refuse(c::BuildProgram::name, ErrorCode::out_of_host_memory, "the build could not be recorded");
    }
}

/// Builds a program that was made from a binary. Its options must be null, or those that the binary was built with.
CLEF_COLD void build_binary(Attempt& attempt, cl_context context, cl_program program, const std::string& options,
                            List<cl_device_id> devices) {
    call<c::BuildProgram>(attempt, program, devices.count(), devices.data(),
                          options.empty() ? nullptr : with_argument_info(attempt, context, options).c_str(), nullptr,
                          nullptr);
    forget_record(program);
    if (!ask<ProgramInfo::source>(attempt, program).empty()) {
        record_build(attempt, program, &ProgramRecord::is_from_binary, true);
    }
}

/// Records which devices a build was for, if the driver won't tell.
CLEF_COLD void record_targets(Attempt& attempt, cl_program program, List<cl_device_id> targets) {
    if (!targets.empty() && has_quirk(Quirk::build_succeeds_for_other_devices, program)) {
        std::vector<cl_device_id> roots;
        for (cl_device_id target : targets) {
            roots.push_back(root_of(target));
        }
        record_build(attempt, program, &ProgramRecord::built_for, std::move(roots));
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

/// The options for a link. Only a driver that needs the option for argument info gets it, since others refuse it.
CLEF_COLD std::string link_options(Attempt& attempt, cl_context context, const std::string& options) {
    const bool needs_option = !options.empty() && has_quirk(Quirk::link_loses_argument_info, context);
    return needs_option ? with_argument_info(attempt, context, options) : options;
}

} // namespace detail

CLEF_COLD Program Program::build(const Context& context, Text source, Text options) {
    return detail::built_or_throw(try_build(context, source, options));
}

CLEF_COLD Result<Program, BuildError> Program::try_build(const Context& context, Text source, Text options) {
    detail::Attempt attempt;
    Program program = detail::create_from_source(attempt, context.raw(), source);
    detail::build_program(attempt, context.raw(), program.raw(), std::string{options}, {});
    return detail::build_result(attempt, std::move(program));
}

CLEF_COLD Program Program::build(Text options, List<Device> devices) const {
    return detail::built_or_throw(try_build(options, devices));
}

CLEF_COLD Result<Program, BuildError> Program::try_build(Text options, List<Device> devices) const {
    detail::Attempt attempt;
    Program program{detail::Adopt{}, detail::add_reference(attempt, raw())};
    const List<cl_device_id> targets(devices);
    detail::refuse_empty(attempt, detail::c::BuildProgram::name, targets);
    cl_context context = detail::ask<ProgramInfo::context>(attempt, raw());
    if (detail::is_from_binary(attempt, raw())) {
        detail::build_binary(attempt, context, raw(), std::string{options}, targets);
    } else {
        detail::build_program(attempt, context, raw(), std::string{options}, targets);
    }
    detail::record_targets(attempt, raw(), targets);
    return detail::build_result(attempt, std::move(program));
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
    std::vector<Program> sources;
    std::vector<std::string> names;
    std::vector<const char*> c_names;
    names.reserve(headers.size()); // The pointers in `c_names` must stay valid.
    for (const ProgramHeader& header : headers) {
        sources.push_back(detail::create_from_source(attempt, context, header.source));
        c_names.push_back(names.emplace_back(header.name).c_str());
    }
    const List<cl_device_id> targets(devices);
    detail::refuse_empty(attempt, Command::name, targets);
    const auto compile_with = [&](const std::string& all_options) {
        detail::call<Command>(attempt, raw(), targets.count(), targets.data(), all_options.c_str(), headers.count(),
                              List<cl_program>(sources).data(), headers.empty() ? nullptr : c_names.data(), nullptr,
                              nullptr);
    };
    const std::string own_options{options};
    compile_with(detail::with_argument_info(attempt, context, own_options));
    // With this quirk the failure comes at the link, when it is too late to try again, and leaves no log to say why. So
    // the argument info stays only where a trial succeeds.
    if (!attempt.failed() && detail::has_quirk(detail::Quirk::argument_info_breaks_empty_kernels, context) &&
        !detail::links_alone(context, raw(), targets)) {
        compile_with(own_options);
    }
    return detail::build_result(attempt, std::move(program));
}

CLEF_COLD Program Program::link(const Context& context, List<Program> programs, Text options, List<Device> devices) {
    return detail::built_or_throw(try_link(context, programs, options, devices));
}

CLEF_COLD Result<Program, BuildError> Program::try_link(const Context& context, List<Program> programs, Text options,
                                                        List<Device> devices) {
    using Command = detail::c::LinkProgram;
    detail::Attempt attempt;
    if (programs.empty()) {
        attempt.refuse(Command::name, ErrorCode::invalid_value, "it needs at least one program");
    }
    detail::refuse_empty(attempt, Command::name, List<cl_program>(programs));
    detail::refuse_empty(attempt, Command::name, List<cl_device_id>(devices));
    const std::string all_options = detail::link_options(attempt, context.raw(), std::string{options});
    // A failed link may still give a program, which holds the log, so this function's status is passed by hand.
    cl_int status = 0;
    cl_program linked = detail::call<Command>(attempt, context.raw(), devices.count(), detail::handles(devices.data()),
                                              all_options.empty() ? nullptr : all_options.c_str(), programs.count(),
                                              detail::handles(programs.data()), nullptr, nullptr, &status);
    attempt.record(Command::name, status);
    return detail::build_result(attempt, {detail::Adopt{}, detail::forget_record(linked)});
}

} // namespace clef
