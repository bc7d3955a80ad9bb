// Building, compiling and linking.
#pragma once

#include <clef/detail/program/build_log.hpp>
#include <clef/detail/program/build_notes.hpp>

#include <cstring>

namespace clef {
namespace detail {

/// The attempt's failure, with the logs of `program` if there is one. Nothing that goes wrong here may hide it.
CLEF_OLD_COLD inline BuildError build_error(Attempt& attempt, cl_program program) {
    Attempt diagnosis;
    const char* cause = "";
    const char* logs = "";
    for (cl_device_id device : ask_lent<ProgramInfo::devices>(diagnosis, attempt.is_explained() ? nullptr : program)) {
        const char* const name = ask_lent<DeviceInfo::name>(diagnosis, device);
        diagnosis.forget_failure();
        const char* log = ask_lent<ProgramBuildInfo::log>(diagnosis, program, device);
        diagnosis.forget_failure();
        const char* const source = ask_lent<ProgramInfo::source>(diagnosis, program);
        diagnosis.forget_failure();
        log = with_true_places(diagnosis, log, source, "<kernel>"); // NVIDIA
        log = with_true_places(diagnosis, log, source, "input.cl"); // Oclgrind
        logs = diagnosis.format("%s%zu:%s%zu:%s", logs, std::strlen(name), name, std::strlen(log), log);
        if (*log != '\0') {
            cause = diagnosis.format("%s%sthe log of %s:\n%s", cause, *cause != '\0' ? "\n" : "", name, log);
        }
    }
    attempt.explain_printf("%s", cause);
    return {attempt.error(), diagnosis.has_run_out() ? "" : logs};
}

/// The program, or else the attempt's failure with that program's logs.
inline Result<Program, BuildError> build_result(Attempt& attempt, Program program) {
    if (attempt.failed()) {
        return build_error(attempt, program.raw());
    }
    return program;
}

/// The user's options, after the one without which some drivers can't describe a kernel's parameters.
CLEF_OLD_COLD inline const char* with_argument_info(Attempt& attempt, cl_context context, const char* options) {
    if (!offers<c::GetKernelArgInfo>(attempt, context) || std::strstr(options, "-cl-kernel-arg-info")) {
        return options;
    }
    return attempt.whole(attempt.format("-cl-kernel-arg-info%s%s", *options != '\0' ? " " : "", options));
}

CLEF_OLD_COLD inline void build_program(Attempt& attempt, cl_context context, cl_program program,
                                        std::string_view options, const cl_device_id* devices, cl_uint count) {
    const char* const own_options = attempt.copy(options);
    forget_note(program);
    call<c::BuildProgram>(attempt, program, count, devices, with_argument_info(attempt, context, own_options), nullptr,
                          nullptr);
    // NVIDIA's assembler rejects the argument info of a kernel that has no parameters. Such a program is built again
    // without that info, and only the number of its kernels' arguments is checked.
    if (attempt.code() == ErrorCode::build_program_failure) {
        Attempt diagnosis;
        cl_device_id device = count > 0 ? devices[0] : first_device(diagnosis, context);
        if (std::strstr(ask_lent<ProgramBuildInfo::log>(diagnosis, program, device), "ptxas fatal")) {
            attempt.forget_failure();
            call<c::BuildProgram>(attempt, program, count, devices, own_options, nullptr, nullptr);
        }
    }
    if (!attempt.failed()) {
        probe_while_files_last(program);
    }
}

/// Builds a program that was made from a binary. Its options must be null, or those that the binary was built with.
inline void build_binary(Attempt& attempt, cl_context context, cl_program program, const char* options,
                         List<cl_device_id> devices) {
    const char* const same = *options == '\0' ? nullptr : with_argument_info(attempt, context, options);
    call<c::BuildProgram>(attempt, program, devices.count(), devices.data(), same, nullptr, nullptr);
    forget_note(program);
    if (*ask_lent<ProgramInfo::source>(attempt, program) != '\0' && !keep_note(program, binary_line)) {
        attempt.refuse_printf(c::BuildProgram::name, ErrorCode::out_of_host_memory,
                              "there is no room to note the build");
    }
}

/// Whether a compiled program links on its own.
inline bool links_alone(cl_context context, cl_program program, List<cl_device_id> devices) noexcept {
    Attempt attempt;
    cl_int status = 0;
    const Handle<cl_program> linked{Adopt{}, call<c::LinkProgram>(attempt, context, devices.count(), devices.data(),
                                                                  nullptr, 1U, &program, nullptr, nullptr, &status)};
    return !attempt.failed() && status == 0;
}

/// The options for a link. PoCL describes parameters only if there are none, or they ask for that. Intel's runtime
/// refuses the option that asks.
inline const char* link_options(Attempt& attempt, cl_context context, std::string_view options) {
    if (options.empty()) {
        return nullptr;
    }
    const char* const own = attempt.copy(options);
    return driver_of(context) == KnownDriver::pocl ? with_argument_info(attempt, context, own) : own;
}

} // namespace detail

CLEF_OLD_COLD inline Program Program::build(const Context& context, Text source, Text options) {
    detail::Attempt attempt;
    Program program{detail::Adopt{}, detail::create_from_source(attempt, context.raw(), source)};
    detail::build_program(attempt, context.raw(), program.raw(), options, nullptr, 0);
    if (attempt.failed()) {
        CLEF_THROW(detail::build_error(attempt, program.raw()));
    }
    return program;
}

inline Result<Program, BuildError> Program::try_build(const Context& context, Text source, Text options) {
    detail::Attempt attempt;
    Program program{detail::Adopt{}, detail::create_from_source(attempt, context.raw(), source)};
    detail::build_program(attempt, context.raw(), program.raw(), options, nullptr, 0);
    return detail::build_result(attempt, std::move(program));
}

inline Program Program::build(Text options, List<Device> devices) const { return try_build(options, devices).value(); }

inline Result<Program, BuildError> Program::try_build(Text options, List<Device> devices) const {
    detail::Attempt attempt;
    Program program{detail::Adopt{}, detail::add_reference(attempt, raw())};
    const List<cl_device_id> targets(devices);
    detail::refuse_empty(attempt, detail::c::BuildProgram::name, targets);
    const char* const noted = detail::with_devices_note(attempt, raw(), attempt.copy(options), targets);
    cl_context context = detail::ask_lent<ProgramInfo::context>(attempt, raw());
    if (detail::is_from_binary(attempt, raw())) {
        detail::build_binary(attempt, context, raw(), noted, targets);
    } else {
        detail::build_program(attempt, context, raw(), noted, targets.data(), targets.count());
    }
    return detail::build_result(attempt, std::move(program));
}

inline Program Program::compile(Text options, List<ProgramHeader> headers, List<Device> devices) const {
    return try_compile(options, headers, devices).value();
}

inline Result<Program, BuildError> Program::try_compile(Text options, List<ProgramHeader> headers,
                                                        List<Device> devices) const {
    detail::Attempt attempt;
    Program program{detail::Adopt{}, detail::add_reference(attempt, raw())};
    detail::require<detail::c::CompileProgram>(attempt, raw());
    cl_context context = detail::ask_lent<ProgramInfo::context>(attempt, raw());
    auto* const sources = headers.empty() ? nullptr : attempt.allocate<cl_program>(headers.size());
    const detail::Unclaimed<cl_program> owner{{sources, headers.size()}};
    const char** const names = headers.empty() ? nullptr : attempt.allocate<const char*>(headers.size());
    for (std::size_t i = 0; i < headers.size(); ++i) {
        sources[i] = detail::create_from_source(attempt, context, headers[i].source);
        names[i] = attempt.copy(headers[i].name);
    }
    const List<cl_device_id> targets(devices);
    detail::refuse_empty(attempt, detail::c::CompileProgram::name, targets);
    const auto compile_with = [&](const char* all_options) {
        detail::call<detail::c::CompileProgram>(attempt, raw(), targets.count(), targets.data(), all_options,
                                                headers.count(), sources, names, nullptr, nullptr);
    };
    const char* const own_options = attempt.copy(options);
    const bool is_nvidia = detail::advertises(attempt, detail::platform_of(attempt, context), "cl_nv_compiler_options");
    compile_with(detail::with_argument_info(attempt, context, own_options));
    // NVIDIA's assembler may reject argument info here too, but it runs at the link, when it is too late to try again.
    // A failed link leaves no log to say why, so the info stays only where a trial succeeds.
    if (is_nvidia && !attempt.failed() && !detail::links_alone(context, raw(), targets)) {
        compile_with(own_options);
    }
    return detail::build_result(attempt, std::move(program));
}

inline Program Program::link(const Context& context, List<Program> programs, Text options, List<Device> devices) {
    return try_link(context, programs, options, devices).value();
}

inline Result<Program, BuildError> Program::try_link(const Context& context, List<Program> programs, Text options,
                                                     List<Device> devices) {
    using Command = detail::c::LinkProgram;
    detail::Attempt attempt;
    if (programs.empty()) {
        attempt.refuse_printf(Command::name, ErrorCode::invalid_value, "it needs at least one program");
    }
    detail::refuse_empty(attempt, Command::name, List<cl_program>(programs));
    detail::refuse_empty(attempt, Command::name, List<cl_device_id>(devices));
    // A failed link may still give a program, which holds the log, so this function's status is passed by hand.
    cl_int status = 0;
    cl_program linked = detail::call<Command>(attempt, context.raw(), devices.count(), detail::handles(devices.data()),
                                              detail::link_options(attempt, context.raw(), options), programs.count(),
                                              detail::handles(programs.data()), nullptr, nullptr, &status);
    attempt.record(Command::name, status);
    return detail::build_result(attempt, {detail::Adopt{}, detail::without_notes(linked)});
}

} // namespace clef
