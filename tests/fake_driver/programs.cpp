// Programs and kernels. The compiler reads only kernels' signatures and #error lines.
#include "fake_driver/state.hpp"

#include <algorithm>

namespace fake {
namespace {

using Words = std::vector<std::string>;

Words split(std::string_view all, std::string_view separators) {
    Words parts;
    for (std::size_t start = 0; start < all.size();) {
        const std::size_t end = std::min(all.find_first_of(separators, start), all.size());
        if (end > start) {
            parts.emplace_back(all.substr(start, end - start));
        }
        start = end + 1;
    }
    return parts;
}

/// Each kernel's name, and its parameters as first written.
std::map<std::string, Words> signatures(const std::string& source) {
    constexpr std::string_view start = "kernel void ";
    std::map<std::string, Words> found;
    for (std::size_t at = source.find(start); at != std::string::npos; at = source.find(start, at)) {
        at += start.size();
        const Words parts = split(source.substr(at, source.find(')', at) - at), "(,");
        found.try_emplace(parts.at(0), parts.begin() + 1, parts.end());
    }
    return found;
}

void describe_parameter(Object& kernel, Word index, const std::string& declaration) {
    const Words words = split(declaration, " \n*");
    const auto has = [&](const char* word) { return std::find(words.begin(), words.end(), word) != words.end(); };
    const std::string& type = words.at(words.size() - 2);
    const bool is_pointer = declaration.find('*') != std::string::npos;
    const bool has_access = has("pipe") || type.starts_with("image");
    cl_uint address = is_pointer || has_access ? CL_KERNEL_ARG_ADDRESS_GLOBAL : CL_KERNEL_ARG_ADDRESS_PRIVATE;
    address = has("local") ? CL_KERNEL_ARG_ADDRESS_LOCAL : address;
    cl_uint access = has_access ? CL_KERNEL_ARG_ACCESS_READ_ONLY : CL_KERNEL_ARG_ACCESS_NONE;
    access = has("write_only") ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY : access;
    const cl_bitfield qualifier = has("pipe") ? CL_KERNEL_ARG_TYPE_PIPE : CL_KERNEL_ARG_TYPE_NONE;
    kernel.set_text(CL_KERNEL_ARG_NAME, words.back(), index);
    kernel.set_text(CL_KERNEL_ARG_TYPE_NAME, is_pointer ? type + '*' : type, index);
    kernel.answers[{CL_KERNEL_ARG_ADDRESS_QUALIFIER, index}] = bytes_of(address);
    kernel.answers[{CL_KERNEL_ARG_ACCESS_QUALIFIER, index}] = bytes_of(access);
    kernel.answers[{CL_KERNEL_ARG_TYPE_QUALIFIER, index}] = bytes_of(qualifier);
}

Object& make_kernel(Object& program, const std::string& name) {
    const auto all = signatures(program.source);
    require(program.status == CL_SUCCESS, CL_INVALID_PROGRAM_EXECUTABLE);
    require(all.contains(name), CL_INVALID_KERNEL_NAME);
    const Words& parameters = all.at(name);
    Object& kernel = make_in(*program.context, "cl_kernel", CL_KERNEL_CONTEXT);
    kernel.hold(program);
    kernel.source = name;
    kernel.set(CL_KERNEL_PROGRAM, &program);
    kernel.set_text(CL_KERNEL_FUNCTION_NAME, name);
    kernel.set(CL_KERNEL_NUM_ARGS, static_cast<cl_uint>(parameters.size()));
    kernel.set(CL_KERNEL_WORK_GROUP_SIZE, std::size_t{256});
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        describe_parameter(kernel, i, parameters[i]);
    }
    return kernel;
}

Object& make_program(const Call& call, const std::string& source) {
    Object& context = object(call, 0);
    const bool names_devices = call.find("device_list") != nullptr && call.get("num_devices") != 0;
    Object& program = make_in(context, "cl_program", CL_PROGRAM_CONTEXT);
    program.devices = names_devices ? objects_of(call.get("num_devices"), call.get("device_list")) : context.devices;
    program.source = source;
    program.set_text(CL_PROGRAM_SOURCE, source);
    program.set(CL_PROGRAM_NUM_DEVICES, static_cast<cl_uint>(program.devices.size()));
    program.answers[{CL_PROGRAM_DEVICES, 0}] = bytes_of_all(program.devices);
    for (Object* device : program.devices) {
        const std::size_t size = device->answers[{CL_PROGRAM_BINARIES, 0}].size() + source.size();
        program.answers[{CL_PROGRAM_BINARY_SIZES, 0}] += bytes_of(size);
    }
    return program;
}

Word create_from_source(const Call& call) {
    const auto* const strings = call.get<const char**>("strings");
    const auto* const lengths = call.get<const std::size_t*>("lengths");
    std::string source;
    for (std::size_t i = 0; i < call.get("count"); ++i) {
        source += lengths && lengths[i] > 0 ? std::string{strings[i], lengths[i]} : strings[i];
    }
    return to_word(&make_program(call, source));
}

Word create_from_binaries(const Call& call) {
    std::string source;
    const std::vector<Object*> devices = objects_of(call.get("num_devices"), call.get("device_list"));
    for (std::size_t i = 0; i < devices.size(); ++i) {
        const Bytes& start = devices[i]->answers[{CL_PROGRAM_BINARIES, 0}];
        const std::string_view binary{call.get<const char**>("binaries")[i], call.get<std::size_t*>("lengths")[i]};
        if (auto* const statuses = call.get<cl_int*>("binary_status")) {
            statuses[i] = binary.starts_with(start) ? CL_SUCCESS : CL_INVALID_BINARY;
        }
        require(binary.starts_with(start), CL_INVALID_BINARY);
        source = binary.substr(start.size());
    }
    return to_word(&make_program(call, source));
}

/// A line that starts with `trigger` fails the step, and is its log.
void translate(const Call& call, Object& program, std::string_view trigger, Refusal failure) {
    const std::size_t at = program.source.find(trigger);
    const bool fails = at != std::string::npos;
    const auto* const options = call.get<const char*>("options");
    program.status = fails ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
    program.set(CL_PROGRAM_BUILD_STATUS, program.status);
    program.set_text(CL_PROGRAM_BUILD_OPTIONS, options ? options : "");
    program.set_text(CL_PROGRAM_BUILD_LOG, fails ? split(program.source.substr(at), "\n").front() : "");
    if (fails) {
        throw Refusal{failure};
    }
    std::string names;
    for (const auto& [name, parameters] : signatures(program.source)) {
        names += (names.empty() ? "" : ";") + name;
    }
    program.set_text(CL_PROGRAM_KERNEL_NAMES, names);
    program.set(CL_PROGRAM_NUM_KERNELS, signatures(program.source).size());
}

Word build(const Call& call) {
    objects_of(call.get("num_devices"), call.get("device_list"));
    const cl_int code = call.name == "clBuildProgram" ? CL_BUILD_PROGRAM_FAILURE : CL_COMPILE_PROGRAM_FAILURE;
    translate(call, object(call, 0), "#error", {code});
    return 0;
}

Word link_programs(const Call& call) {
    std::string source;
    for (const Object* input : objects_of(call.get("num_input_programs"), call.get("input_programs"))) {
        source += input->source + '\n';
    }
    Object& linked = make_program(call, source);
    translate(call, linked, "#unresolved", {CL_LINK_PROGRAM_FAILURE, to_word(&linked)});
    return to_word(&linked);
}

Word create_all_kernels(const Call& call) {
    Object& program = object(call, 0);
    const auto all = signatures(program.source);
    auto next = all.begin();
    return give_handles(call, all.size(), [&](std::size_t /*index*/) { return &make_kernel(program, next++->first); });
}

Word clone_kernel(const Call& call) {
    const Object& original = object(call, 0);
    Object& clone = make_kernel(*original.held.back(), original.source);
    clone.arguments = original.arguments;
    return to_word(&clone);
}

Word set_argument(const Call& call) {
    Object& kernel = object(call, 0);
    require(kernel.answers.contains({CL_KERNEL_ARG_NAME, call.at(1)}), CL_INVALID_ARG_INDEX);
    const auto* const value = call.get<const char*>("arg_value");
    if (call.find("arg_size")) {
        kernel.arguments[call.at(1)] = value ? Bytes(value, call.get<std::size_t>("arg_size")) : "";
    } else {
        kernel.arguments[call.at(1)] = bytes_of(value);
    }
    return 0;
}

Word launch(const Call& call) {
    const Object& kernel = object(call, 1);
    require(kernel.answers.at({CL_KERNEL_NUM_ARGS, 0}) == bytes_of(static_cast<cl_uint>(kernel.arguments.size())),
            CL_INVALID_KERNEL_ARGS);
    return submit(call);
}

} // namespace

BuiltIns program_functions() {
    return {
        {"clCreateProgramWithSource", create_from_source},
        {"clCreateProgramWithBinary", create_from_binaries},
        {"clCreateProgramWithIL",
         [](const Call& call) {
             return to_word(&make_program(call, {call.at<const char*>(1), call.at<std::size_t>(2)}));
         }},
        {"clCreateProgramWithBuiltInKernels", [](const Call& call) { return to_word(&make_program(call, "")); }},
        {"clBuildProgram", build},
        {"clCompileProgram", build},
        {"clLinkProgram", link_programs},
        {"clSetProgramReleaseCallback", set_destructor_callback},
        {"clCreateKernel",
         [](const Call& call) { return to_word(&make_kernel(object(call, 0), call.at<const char*>(1))); }},
        {"clCreateKernelsInProgram", create_all_kernels},
        {"clCloneKernel", clone_kernel},
        {"clSetKernelArg", set_argument},
        {"clSetKernelArgSVMPointer", set_argument},
        {"clSetKernelArgMemPointerINTEL", set_argument},
        {"clSetKernelArgDevicePointerEXT", set_argument},
        {"clEnqueueNDRangeKernel", launch},
    };
}

} // namespace fake
