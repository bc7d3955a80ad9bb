// The ways to make a program, and its kernels.
#pragma once

#include <clef/detail/program/build_checks.hpp>
#include <clef/detail/program/sources.hpp>

namespace clef {

CLEF_COLD Program Program::from_source(const Context& context, Text source) {
    detail::Attempt attempt;
    auto program = attempt.value(detail::create_from_source(attempt, context.raw(), source));
    return {detail::Adopt{}, detail::Access::disown(program)};
}

CLEF_COLD Program Program::from_il_bytes(const Context& context, const void* il, std::size_t size) {
    detail::Attempt attempt;
    cl_program program = detail::call<detail::c::CreateProgramWithIL>(attempt, context.raw(), il, size);
    if (detail::Attempt own;
        attempt.code() == ErrorCode::invalid_value || attempt.code() == ErrorCode::invalid_operation) {
        const std::string taken = detail::ask<DeviceInfo::il_version>(own, detail::first_device(own, context.raw()));
        attempt.explain(taken.empty() ? "the device takes no SPIR-V" : "the module is damaged, or is none of ", taken);
    }
    return {detail::Adopt{}, attempt.value(detail::forget_record(program))};
}

CLEF_COLD Result<Program> Program::from_binary_bytes(const Context& context, List<Device> devices,
                                                     List<std::string_view> binaries) {
    using Command = detail::c::CreateProgramWithBinary;
    detail::Attempt attempt;
    if (binaries.size() != devices.size()) {
        attempt.refuse(Command::name, ErrorCode::invalid_value, "there are ", binaries.size(), " binaries for ",
                       devices.size(), " devices");
        return attempt.error();
    }
    detail::refuse_empty(attempt, Command::name, List<cl_device_id>(devices));
    std::vector<const unsigned char*> pointers;
    std::vector<std::size_t> sizes;
    for (const std::string_view binary : binaries) {
        detail::check_binary(attempt, devices[sizes.size()].raw(), binary);
        pointers.push_back(reinterpret_cast<const unsigned char*>(binary.data()));
        sizes.push_back(binary.size());
    }
    std::vector<cl_int> statuses(devices.size());
    cl_program program = detail::call<Command>(attempt, context.raw(), devices.count(), detail::handles(devices.data()),
                                               sizes.data(), pointers.data(), statuses.data());
    for (std::size_t i = 0; i < devices.size() && attempt.failed(); ++i) {
        if (detail::Attempt diagnosis; sizes[i] == 0 || statuses[i] != 0) {
            attempt.explain("the binary for ", detail::ask<DeviceInfo::name>(diagnosis, devices[i].raw()), " is ",
                            sizes[i] == 0 ? "empty" : "refused");
        }
    }
    return attempt.result(Program{detail::Adopt{}, detail::forget_record(program)});
}

CLEF_COLD Program Program::from_built_in_kernels(const Context& context, List<Device> devices, std::string_view names) {
    using Command = detail::c::CreateProgramWithBuiltInKernels;
    detail::require<Command>(context.raw());
    detail::Attempt attempt;
    std::string offered;
    for (const Device& device : devices) {
        const std::string own = attempt.value(detail::ask<DeviceInfo::built_in_kernels>(attempt, device.raw()));
        offered = own.empty() ? offered : own;
    }
    // A driver that has none may leave the function null, whatever its version.
    if (offered.empty()) {
        detail::fail(Command::name, ErrorCode::invalid_value, "asked for '", names,
                     "'; no device given has built-in kernels");
    }
    if (detail::has_quirk(detail::Quirk::built_in_kernels_crash, context.raw())) {
        detail::fail(Command::name, ErrorCode::invalid_operation, "asked for '", names, "'; ",
                     detail::driver_name(context.raw()), " crashes on built-in kernels, so build one from source");
    }
    cl_program program = detail::call<Command>(attempt, context.raw(), devices.count(), detail::handles(devices.data()),
                                               std::string{names}.c_str());
    attempt.explain("asked for '", names, "'; the device has ", offered);
    return {detail::Adopt{}, attempt.value(detail::forget_record(program))};
}

CLEF_COLD void Program::specialize(cl_uint id, std::size_t size, const void* value) const {
    using Command = detail::c::SetProgramSpecializationConstant;
    using detail::ask;
    detail::Attempt attempt;
    detail::require<Command>(attempt, raw());
    // A driver that takes no SPIR-V may abort where it should refuse.
    bool takes_il = false;
    for (cl_device_id device : ask<ContextInfo::devices>(attempt, ask<ProgramInfo::context>(attempt, raw()))) {
        takes_il = takes_il || !ask<DeviceInfo::il_version>(attempt, device).empty();
    }
    if (!takes_il) {
        attempt.refuse(Command::name, ErrorCode::invalid_operation, "no device of the context takes SPIR-V");
    }
    if (!attempt.failed() && detail::has_quirk(detail::Quirk::ignores_specialization_constants, raw())) {
        attempt.refuse(Command::name, ErrorCode::invalid_operation, detail::driver_name(raw()),
                       " ignores specialization constants; make the module with the value in it");
    }
    detail::call<Command>(attempt, raw(), id, size, value);
    attempt.explain("setting constant ", id, " to a value of ", size, " bytes");
    attempt.throw_if_failed();
}

CLEF_COLD Kernel Program::kernel(std::string_view name) const {
    detail::Attempt attempt;
    cl_kernel created = detail::call<detail::c::CreateKernel>(attempt, raw(), std::string{name}.c_str());
    if (attempt.failed()) {
        detail::Attempt diagnosis;
        const std::string names = detail::ask<ProgramInfo::kernel_names>(diagnosis, raw());
        const ErrorCode unbuilt = ErrorCode::invalid_program_executable;
        if (attempt.code() == unbuilt || diagnosis.code() == unbuilt) {
            attempt.explain("asked for '", name, "'; the program has no built kernels");
        } else if (diagnosis.failed()) {
            attempt.explain("asked for '", name, '\'');
        } else if (attempt.code() == ErrorCode::invalid_kernel_name &&
                   detail::concat(';', names, ';').find(detail::concat(';', name, ';')) != std::string::npos &&
                   !name.empty()) {
            attempt.explain("the program has '", name,
                            "', but the driver can't make it; does it call a function that no source defines?");
        } else {
            attempt.explain("asked for '", name, "'; the program has ", names.empty() ? "no kernels" : names);
        }
    }
    return {detail::Adopt{}, attempt.value(created), raw()};
}

CLEF_COLD std::vector<Kernel> Program::kernels() const {
    detail::Attempt attempt;
    using Command = detail::c::CreateKernelsInProgram;
    if (raw() && detail::has_quirk(detail::Quirk::crashes_without_executable, raw()) &&
        !detail::has_executable(attempt, raw())) {
        attempt.record(Command::name, detail::to_c(ErrorCode::invalid_program_executable));
    }
    const auto created = detail::enumerate<Command, cl_kernel>(attempt, {}, raw());
    if (attempt.code() == ErrorCode::invalid_program_executable) {
        attempt.explain("the program has no built kernels");
    }
    attempt.throw_if_failed();
    return detail::adopt_all<Kernel>(created, raw());
}

CLEF_INLINE ProgramBuildInfoView Program::build_info(const Device& device) const {
    return ProgramBuildInfoView{raw(), detail::non_empty("clef::Program::build_info", device.raw())};
}

} // namespace clef
