// What building, compiling and linking share. A failure is left in the inquiry, for the caller to throw or return.
#pragma once

#include <clef/build_error.hpp>
#include <clef/detail/handle.hpp>

#include <cstring>

namespace clef::detail {

/// The inquiry's failure, with the logs of `program` if there is one. Nothing that goes wrong here may hide it.
CLEF_COLD inline BuildError build_error(Inquiry& inquiry, cl_program program) {
    const char* const call = inquiry.failed_call();
    const ErrorCode code = inquiry.code();
    inquiry.forget_failure();
    const auto devices = program ? inquiry.get(about<ProgramInfo::devices>, program) : Items<cl_device_id>{};
    const char* cause = "";
    const char* logs = "";
    for (std::size_t i = 0; i < devices.count; ++i) {
        const char* const name = inquiry.get(about<DeviceInfo::name>, devices.items[i]);
        inquiry.forget_failure();
        char* const log = inquiry.get(about<ProgramBuildInfo::log>, program, devices.items[i]);
        inquiry.forget_failure();
        while (char* const clash = std::strchr(log, log_separator)) {
            *clash = ' ';
        }
        logs = inquiry.format("%s%s%c%s%c", logs, name, log_separator, log, log_separator);
        if (*log != '\0') {
            cause = inquiry.format("%s%sthe log of %s:\n%s", cause, *cause != '\0' ? "\n" : "", name, log);
        }
    }
    return {make_error(call, code, cause), logs};
}

/// The user's options, after the one without which some drivers can't describe a kernel's parameters.
CLEF_COLD inline const char* with_argument_info(Inquiry& inquiry, cl_context context, const char* options,
                                                std::size_t size) {
    const char* const own = inquiry.copy(options, size);
    if (!offers<c::GetKernelArgInfo>(inquiry, context) || std::strstr(own, "-cl-kernel-arg-info")) {
        return own;
    }
    return inquiry.whole(inquiry.format("-cl-kernel-arg-info%s%s", size > 0 ? " " : "", own));
}

CLEF_COLD inline cl_program create_from_source(Inquiry& inquiry, cl_context context, const char* source,
                                               std::size_t size) {
    // To OpenCL, a length of 0 means "look for the terminator".
    const char* text = size == 0 ? "" : source;
    if (inquiry.failed()) {
        return nullptr;
    }
    const auto function = CLEF_FIND(c::CreateProgramWithSource);
    cl_int status = function ? 0 : missing_entry_point;
    cl_program program = function ? function(context, 1, &text, &size, &status) : nullptr;
    inquiry.record(c::CreateProgramWithSource::name, status);
    return program;
}

CLEF_COLD inline void build(Inquiry& inquiry, cl_context context, cl_program program, const char* options,
                            std::size_t size, const cl_device_id* devices, cl_uint count) {
    const char* const all_options = with_argument_info(inquiry, context, options, size);
    const auto function = CLEF_FIND(c::BuildProgram);
    if (inquiry.failed()) {
        return;
    }
    cl_int status = function ? function(program, count, devices, all_options, nullptr, nullptr) : missing_entry_point;
    // NVIDIA's assembler rejects the argument info of a kernel that has no parameters. Better unchecked than unbuilt.
    if (status == static_cast<cl_int>(ErrorCode::build_program_failure) && function != nullptr) {
        cl_device_id device = count > 0 ? devices[0] : first_device(inquiry, context);
        if (std::strstr(inquiry.get(about<ProgramBuildInfo::log>, program, device), "ptxas fatal")) {
            status = function(program, count, devices, inquiry.copy(options, size), nullptr, nullptr);
        }
    }
    inquiry.record(c::BuildProgram::name, status);
}

CLEF_COLD inline cl_program build_from_source(cl_context context, const char* source, std::size_t source_size,
                                              const char* options, std::size_t options_size) {
    Inquiry inquiry;
    Handle<cl_program> program{Adopt{}, create_from_source(inquiry, context, source, source_size)};
    build(inquiry, context, program.raw(), options, options_size, nullptr, 0);
    if (inquiry.failed()) {
        CLEF_THROW(build_error(inquiry, program.raw()));
    }
    return Access::disown(program);
}

CLEF_COLD inline cl_kernel create_kernel(cl_program program, const char* name, std::size_t size) {
    Inquiry inquiry;
    const char* const terminated = inquiry.copy(name, size);
    cl_int status = 0;
    cl_kernel kernel = CLEF_ENTRY(c::CreateKernel)(program, terminated, &status);
    if (status != 0) {
        const char* const names = inquiry.get(about<ProgramInfo::kernel_names>, program);
        const char* hint =
            inquiry.failed() ? "" : inquiry.format("; the program has %s", *names != '\0' ? names : "no kernels");
        const auto unbuilt = static_cast<cl_int>(ErrorCode::invalid_program_executable);
        if (status == unbuilt || static_cast<cl_int>(inquiry.code()) == unbuilt) {
            hint = "; the program has no built kernels";
        }
        fail(c::CreateKernel::name, code_of(status), "asked for '%s'%s", terminated, hint);
    }
    return kernel;
}

} // namespace clef::detail
