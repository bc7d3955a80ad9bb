// The ways to make a program, and its kernels.
#pragma once

#include <clef/detail/program/program_notes.hpp>

namespace clef {
namespace detail {

CLEF_OLD_COLD inline cl_program create_from_source(Attempt& attempt, cl_context context,
                                                   std::string_view source) noexcept {
    // To OpenCL, a length of 0 means "look for the terminator".
    const std::size_t size = source.size();
    const char* text = size == 0 ? "" : source.data();
    return without_notes(call<c::CreateProgramWithSource>(attempt, context, 1U, &text, &size));
}

} // namespace detail

inline Program Program::from_source(const Context& context, Text source) {
    detail::Attempt attempt;
    return {detail::Adopt{}, attempt.value(detail::create_from_source(attempt, context.raw(), source))};
}

template <class Binaries>
Result<Program> Program::try_from_binaries(const Context& context, List<Device> devices, const Binaries& binaries) {
    using Command = detail::c::CreateProgramWithBinary;
    detail::Attempt attempt;
    if (std::size(binaries) != devices.size()) {
        attempt.refuse_printf(Command::name, ErrorCode::invalid_value, "there are %zu binaries for %zu devices",
                              std::size(binaries), devices.size());
        return attempt.error();
    }
    detail::refuse_empty(attempt, Command::name, List<cl_device_id>(devices));
    auto* const pointers = attempt.allocate<const unsigned char*>(devices.size());
    auto* const sizes = attempt.allocate<std::size_t>(devices.size());
    auto* const statuses = attempt.allocate<cl_int>(devices.size());
    std::size_t next = 0;
    for (const auto& binary : binaries) {
        static_assert(sizeof *std::data(binary) == 1, "a binary is a range of bytes");
        pointers[next] = reinterpret_cast<const unsigned char*>(std::data(binary));
        sizes[next++] = std::size(binary);
    }
    cl_program program = detail::call<Command>(attempt, context.raw(), devices.count(), detail::handles(devices.data()),
                                               sizes, pointers, statuses);
    for (std::size_t i = 0; i < devices.size() && attempt.failed(); ++i) {
        if (detail::Attempt diagnosis; sizes[i] == 0 || statuses[i] != 0) {
            attempt.explain_printf("the binary for %s is %s",
                                   detail::ask_lent<DeviceInfo::name>(diagnosis, devices[i].raw()),
                                   sizes[i] == 0 ? "empty" : "refused");
        }
    }
    return attempt.result(Program{detail::Adopt{}, detail::without_notes(program)});
}

inline Program Program::from_built_in_kernels(const Context& context, List<Device> devices, std::string_view names) {
    using Command = detail::c::CreateProgramWithBuiltInKernels;
    detail::require<Command>(context.raw());
    detail::Attempt attempt;
    const char* const wanted = attempt.copy(names);
    const char* offered = "";
    for (const Device& device : devices) {
        const char* const own = attempt.value(detail::ask_lent<DeviceInfo::built_in_kernels>(attempt, device.raw()));
        offered = *own != '\0' ? own : offered;
    }
    // A driver that has none may leave the function null, whatever its version.
    if (*offered == '\0') {
        detail::fail_printf(Command::name, ErrorCode::invalid_value,
                            "asked for '%s'; no device given has built-in kernels", wanted);
    }
    cl_program program =
        detail::call<Command>(attempt, context.raw(), devices.count(), detail::handles(devices.data()), wanted);
    attempt.explain_printf("asked for '%s'; the device has %s", wanted, offered);
    return {detail::Adopt{}, attempt.value(detail::without_notes(program))};
}

inline void Program::specialize(cl_uint id, std::size_t size, const void* value) const {
    using Command = detail::c::SetProgramSpecializationConstant;
    using detail::ask;
    detail::Attempt attempt;
    detail::require<Command>(attempt, raw());
    // A driver that takes no SPIR-V may abort where it should refuse.
    bool takes_il = false;
    for (cl_device_id device :
         ask_lent<ContextInfo::devices>(attempt, ask_lent<ProgramInfo::context>(attempt, raw()))) {
        takes_il = takes_il || *ask_lent<DeviceInfo::il_version>(attempt, device) != '\0';
    }
    if (!takes_il) {
        attempt.refuse_printf(Command::name, ErrorCode::invalid_operation, "no device of the context takes SPIR-V");
    }
    detail::call<Command>(attempt, raw(), id, size, value);
    attempt.explain_printf("setting constant %u to a value of %zu bytes", id, size);
    attempt.throw_if_failed();
}

CLEF_OLD_COLD inline Kernel Program::kernel(std::string_view name) const {
    detail::Attempt attempt;
    const char* const wanted = attempt.copy(name);
    cl_kernel created = detail::call<detail::c::CreateKernel>(attempt, raw(), wanted);
    if (attempt.failed()) {
        detail::Attempt diagnosis;
        const char* const names = detail::ask_lent<ProgramInfo::kernel_names>(diagnosis, raw());
        const ErrorCode unbuilt = ErrorCode::invalid_program_executable;
        if (attempt.code() == unbuilt || diagnosis.code() == unbuilt) {
            attempt.explain_printf("asked for '%s'; the program has no built kernels", wanted);
        } else if (diagnosis.failed()) {
            attempt.explain_printf("asked for '%s'", wanted);
        } else {
            attempt.explain_printf("asked for '%s'; the program has %s", wanted, *names != '\0' ? names : "no kernels");
        }
    }
    return {detail::Adopt{}, attempt.value(created), raw()};
}

template <class Item>
std::vector<Item> Program::kernels() const {
    detail::Attempt attempt;
    const auto created = detail::enumerate<detail::c::CreateKernelsInProgram, cl_kernel>(attempt, {}, raw());
    return detail::adopt_all<Item>(attempt.value(created), raw());
}

} // namespace clef
