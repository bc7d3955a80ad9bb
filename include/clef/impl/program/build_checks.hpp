#pragma once

#include <clef/detail/program/records.hpp>

#include <cstdlib>
#include <cstring>

namespace clef::detail {

/// The major version of the LLVM that a text names, or 0.
CLEF_COLD unsigned long llvm_version_in(const std::string& text) noexcept {
    constexpr std::string_view name = "LLVM ";
    const std::size_t start = text.find(name);
    return start == std::string::npos ? 0 : std::strtoul(&text[start + name.size()], nullptr, 10);
}

/// Fails the attempt if the context's driver would call the compiler that another one has loaded, of another version.
CLEF_COLD void check_own_compiler(Attempt& attempt, const char* action, cl_context context) {
    Attempt own;
    const unsigned long needed = llvm_version_in(ask<DeviceInfo::name>(own, first_device(own, context)));
    for (cl_platform_id platform : list_platforms(own)) {
        const unsigned long loaded = llvm_version_in(ask<PlatformInfo::version>(own, platform));
        if (needed != 0 && loaded != 0 && loaded != needed && has_quirk(Quirk::exports_its_compiler, platform)) {
            attempt.refuse(action, ErrorCode::compiler_not_available, driver_name(context), " needs LLVM ", needed,
                           ", and would crash in the LLVM ", loaded, " that ", ask<PlatformInfo::name>(own, platform),
                           " has loaded; let OCL_ICD_VENDORS name only one of the two");
        }
    }
}

CLEF_COLD void check_buildable(Attempt& attempt, const char* action, cl_context context, cl_program program) {
    if (attempt.failed()) {
        return;
    }
    if (recorded(attempt, program, &ProgramRecord::is_linked)) {
        attempt.refuse(action, ErrorCode::invalid_operation, "the program came from a link, and needs no build");
    }
    if (has_counted_kernels(program)) {
        attempt.record(action, to_c(ErrorCode::invalid_operation));
    }
    if (has_quirk(Quirk::calls_exported_compiler, context)) {
        check_own_compiler(attempt, action, context);
    }
}

/// Whether a program has a source that has never been compiled, or has failed to.
CLEF_COLD bool is_uncompiled(Attempt& attempt, cl_program program) {
    for (cl_device_id device : ask<ProgramInfo::devices>(attempt, program)) {
        if (ask<ProgramBuildInfo::status>(attempt, program, device) == BuildStatus::success) {
            return false;
        }
    }
    return !is_from_binary(attempt, program);
}

CLEF_COLD void check_link_inputs(Attempt& attempt, cl_context context, List<cl_program> programs) {
    const char* const action = c::LinkProgram::name;
    if (programs.empty()) {
        attempt.refuse(action, ErrorCode::invalid_value, "it needs at least one program");
    }
    refuse_empty(attempt, action, programs);
    require<c::LinkProgram>(attempt, context);
    for (std::size_t i = 0; i < programs.size() && !attempt.failed(); ++i) {
        for (std::size_t earlier = 0; earlier < i; ++earlier) {
            if (programs[earlier] == programs[i]) {
                attempt.refuse(action, ErrorCode::link_program_failure, "programs ", earlier, " and ", i,
                               " are the same; list each once");
            }
        }
        if (ask<ProgramInfo::context>(attempt, programs[i]) != context) {
            attempt.refuse(action, ErrorCode::invalid_program, "program ", i, " belongs to another context");
        }
        if (is_uncompiled(attempt, programs[i])) {
            attempt.refuse(action, ErrorCode::invalid_operation, "program ", i, " isn't compiled; call its compile()");
        } else if (has_executable(attempt, programs[i])) {
            attempt.refuse(action, ErrorCode::invalid_operation, "program ", i,
                           " is built already; give it compile() in place of build()");
        }
    }
    if (!attempt.failed() && has_quirk(Quirk::link_crashes, context)) {
        attempt.refuse(action, ErrorCode::linker_not_available, driver_name(context),
                       " crashes in a link; join the sources, and build them as one");
    }
}

/// With Quirk::aborts_on_foreign_binary, a binary is a header and then a SPIR-V module.
CLEF_COLD bool holds_whole_module(std::string_view binary) noexcept {
    struct {
        cl_uint version;
        cl_uint module_size;
        cl_uint binary_type;
        cl_uint magic;
    } start{};
    std::memcpy(&start, binary.data(), binary.size() < sizeof start ? 0 : sizeof start);
    return start.version == 1 && start.magic == 0x07230203 && start.module_size <= binary.size() - 3 * sizeof(cl_uint);
}

/// The little-endian number of `size` bytes at a place that lies within the binary.
CLEF_COLD cl_ulong number_at(std::string_view binary, std::size_t place, std::size_t size) noexcept {
    cl_ulong number = 0;
    for (std::size_t i = size; i > 0; --i) {
        number = number << 8U | static_cast<unsigned char>(binary[place + i - 1]);
    }
    return number;
}

/// With Quirk::trusts_lengths_in_binary, a binary is a header, the program's files and the kernels. Each of those
/// parts starts with its length, which for a kernel includes those eight bytes. Other formats are the driver's to
/// judge.
CLEF_COLD bool holds_all_parts(std::string_view binary) noexcept {
    constexpr std::size_t header_size = 77;
    if (binary.size() < header_size) {
        return false;
    }
    const cl_ulong version = number_at(binary, 16, 4);
    if (!binary.starts_with("poclbin") || version < 9 || version > 11) {
        return true;
    }
    const cl_ulong kernels = number_at(binary, 20, 4);
    const bool has_size_of_variables = (number_at(binary, 24, 8) & 2U) != 0;
    const cl_ulong files = number_at(binary, 32, 4);
    std::size_t place = header_size + (has_size_of_variables ? 8 : 0);
    for (cl_ulong part = 0; part < files + kernels; ++part) {
        if (place + 8 > binary.size()) {
            return false;
        }
        const cl_ulong length = number_at(binary, place, 8) - (part < files ? 0 : 8);
        if (length > binary.size() - place - 8) {
            return false;
        }
        place += 8 + static_cast<std::size_t>(length);
    }
    return place <= binary.size();
}

CLEF_COLD void check_binary(Attempt& attempt, cl_device_id device, std::string_view binary) {
    if (attempt.failed() || binary.empty()) {
        return;
    }
    if ((has_quirk(Quirk::aborts_on_foreign_binary, device) && !holds_whole_module(binary)) ||
        (has_quirk(Quirk::trusts_lengths_in_binary, device) && !holds_all_parts(binary))) {
        Attempt own;
        attempt.refuse(c::CreateProgramWithBinary::name, ErrorCode::invalid_binary, "the binary for ",
                       ask<DeviceInfo::name>(own, device), " is refused: it is cut short, or another driver's");
    }
}

} // namespace clef::detail
