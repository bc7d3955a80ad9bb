// The ways to a program other than one build from source.
#pragma once

#include <clef/detail/array.hpp>
#include <clef/detail/building.hpp>
#include <clef/detail/promotion.hpp>

#include <string_view>

namespace clef::detail {

/// A new reference, or null with the failure left in the inquiry.
template <class = void>
CLEF_COLD cl_program retain_in(Inquiry& inquiry, cl_program program) noexcept {
    inquiry.record(c::RetainProgram::name, add_reference(program));
    return inquiry.failed() ? nullptr : program;
}

template <class Program, class Binaries>
Result<Program> create_from_binaries(cl_context context, List<cl_device_id> devices, const Binaries& binaries) {
    const char* const call = c::CreateProgramWithBinary::name;
    Inquiry inquiry;
    if (std::size(binaries) != devices.size()) {
        return make_error(
            call, ErrorCode::invalid_value,
            inquiry.format("there are %zu binaries for %zu devices", std::size(binaries), devices.size()));
    }
    const Array<const unsigned char*> pointers(devices.size());
    const Array<std::size_t> sizes(devices.size());
    const Array<cl_int> statuses(devices.size());
    std::size_t next = 0;
    for (const auto& binary : binaries) {
        static_assert(sizeof *std::data(binary) == 1, "a binary is a range of bytes");
        pointers[next] = reinterpret_cast<const unsigned char*>(std::data(binary));
        sizes[next++] = std::size(binary);
    }
    cl_program program = nullptr;
    try_create<c::CreateProgramWithBinary>(inquiry, program, context, devices.count(), devices.data(), sizes.data(),
                                           pointers.data(), statuses.data());
    if (!inquiry.failed()) {
        return Program{Adopt{}, program};
    }
    const ErrorCode code = inquiry.code();
    inquiry.forget_failure();
    for (std::size_t i = 0; i < devices.size(); ++i) {
        if (sizes[i] == 0 || statuses[i] != 0) {
            return make_error(call, code,
                              inquiry.format("the binary for %s is %s",
                                             inquiry.get(about<DeviceInfo::name>, devices[i]),
                                             sizes[i] == 0 ? "empty" : "refused"));
        }
    }
    return make_error(call, code);
}

template <class = void>
CLEF_COLD cl_program create_from_built_ins(cl_context context, const cl_device_id* devices, cl_uint count,
                                           const char* names, std::size_t size) {
    using Command = c::CreateProgramWithBuiltInKernels;
    require<Command>(context);
    Inquiry inquiry;
    const char* const wanted = inquiry.copy(names, size);
    const char* offered = "";
    for (cl_uint i = 0; i < count; ++i) {
        const char* const own = inquiry.get(about<DeviceInfo::built_in_kernels>, devices[i]);
        offered = *own != '\0' ? own : offered;
    }
    inquiry.throw_if_failed();
    // A driver that has none may leave the function null, whatever its version.
    if (*offered == '\0') {
        fail(Command::name, ErrorCode::invalid_value, "asked for '%s'; no device given has built-in kernels", wanted);
    }
    cl_int status = 0;
    cl_program program = entry<Command>()(context, count, devices, wanted, &status);
    if (status != 0) {
        fail(Command::name, code_of(status), "asked for '%s'; the device has %s", wanted, offered);
    }
    return program;
}

/// A driver that takes no SPIR-V may abort where it should refuse.
template <class = void>
CLEF_COLD void specialize(cl_program program, cl_uint id, std::size_t size, const void* value) {
    using Command = c::SetProgramSpecializationConstant;
    require<Command>(program);
    Inquiry inquiry;
    const auto devices = inquiry.get(about<ContextInfo::devices>, inquiry.get(about<ProgramInfo::context>, program));
    bool takes_il = false;
    for (std::size_t i = 0; i < devices.count && !takes_il; ++i) {
        takes_il = *inquiry.get(about<DeviceInfo::il_version>, devices.items[i]) != '\0';
    }
    inquiry.throw_if_failed();
    if (!takes_il) {
        fail(Command::name, ErrorCode::invalid_operation, "no device of the context takes SPIR-V");
    }
    if (const cl_int status = entry<Command>()(program, id, size, value); status != 0) {
        fail(Command::name, code_of(status), "setting constant %u to a value of %zu bytes", id, size);
    }
}

/// Leaves a failure in the inquiry, and gives its cause if that is not in the logs.
template <class Header>
const char* compile(Inquiry& inquiry, cl_program program, std::string_view options, List<Header> headers,
                    List<cl_device_id> devices) {
    cl_context context = inquiry.get(about<ProgramInfo::context>, program);
    if (const char* const cause = why_too_old(inquiry, platform_of(inquiry, context), c::CompileProgram::since)) {
        inquiry.record(c::CompileProgram::name, to_c(ErrorCode::invalid_operation));
        return cause;
    }
    struct Source : Handle<cl_program> {
        Source() noexcept : Handle(Adopt{}, nullptr) {}
        using Handle::operator=;
    };
    const Array<Source> sources(headers.size());
    const Array<const char*> names(headers.size());
    for (std::size_t i = 0; i < headers.size(); ++i) {
        sources[i] = Handle<cl_program>{
            Adopt{}, create_from_source(inquiry, context, headers[i].source.data(), headers[i].source.size())};
        names[i] = inquiry.copy(headers[i].name.data(), headers[i].name.size());
    }
    // As in build(), NVIDIA's assembler may reject argument info, but here it runs at the link, too late to try again.
    const bool links_with_ptxas = advertises(inquiry, platform_of(inquiry, context), "cl_nv_compiler_options");
    const char* const all_options = links_with_ptxas
                                        ? inquiry.copy(options.data(), options.size())
                                        : with_argument_info(inquiry, context, options.data(), options.size());
    if (!inquiry.failed()) {
        const auto function = find_entry<c::CompileProgram>();
        inquiry.record(c::CompileProgram::name,
                       function ? function(program, devices.count(), devices.data(), all_options, headers.count(),
                                           handles(sources.data()), names.data(), nullptr, nullptr)
                                : missing_entry_point);
    }
    return "";
}

} // namespace clef::detail
