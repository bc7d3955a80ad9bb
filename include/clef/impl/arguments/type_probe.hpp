#pragma once

#include <clef/detail/base/system.hpp>
#include <clef/detail/handles/handle.hpp>

#include <cstdlib>

namespace clef::detail {

/// CLEF_ASK(n, T, known) makes the kernel clef_probe_n. CLEF_ASK_SAFELY(n, T) does so for a type that may be void or
/// never defined, and so have no size: only __builtin_object_size can test for that without an error.
inline constexpr const char* probe_macros = R"(
#define CLEF_IS __builtin_types_compatible_p
#define CLEF_IF(condition, T, U) __typeof__(*__builtin_choose_expr(condition, (__constant T*)0, (__constant U*)0))
#define CLEF_ASK(n, T, known) __kernel void clef_probe_##n(__global char (*clef_size)[known * sizeof(T) + 1], \
    __global char (*clef_alignment)[__alignof__(T)], __global char (*clef_built_in)[CLEF_BUILT_IN(T) + 1]) {}
#if __OPENCL_C_VERSION__ >= 120
#define CLEF_HAS_SIZE(n, T) extern CLEF_IF(CLEF_IS(T, void) || CLEF_IS(T, half), char, T) clef_object_##n; \
    enum { clef_known_##n = __builtin_constant_p(__builtin_object_size(&clef_object_##n, 0)) \
        ? !CLEF_IS(T, void) && __builtin_object_size(&clef_object_##n, 0) + 1 > 1 : 0 };
#else
#define CLEF_HAS_SIZE(n, T) enum { clef_known_##n = !CLEF_IS(T, void) };
#endif
#define CLEF_ASK_SAFELY(n, T) CLEF_HAS_SIZE(n, T) typedef CLEF_IF(clef_known_##n, T, char) clef_type_##n; \
    CLEF_ASK(n, clef_type_##n, clef_known_##n)
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CLEF_IS_DOUBLE CLEF_IS
#else
#define CLEF_IS_DOUBLE(T, U) 0
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CLEF_IS_HALVES CLEF_IS
#else
#define CLEF_IS_HALVES(T, U) 0
#endif
)";

/// The names of the scalars and vectors. CLEF_BUILT_IN numbers them from 1.
CLEF_COLD std::vector<std::string> built_in_names() {
    std::vector<std::string> names;
    for (const ScalarName& scalar : scalar_names) {
        for (const unsigned lanes : lane_counts) {
            names.push_back(built_in_name(scalar, lanes));
        }
    }
    return names;
}

/// Defines CLEF_BUILT_IN(T), the number of the built-in type that T is, or 0. The user's macros of those names end
/// here.
CLEF_COLD std::string define_built_in() {
    std::string undone;
    std::string choices;
    std::size_t number = 0;
    for (const std::string& name : built_in_names()) {
        const char* test = name.starts_with("double") ? "CLEF_IS_DOUBLE" : "CLEF_IS";
        test = name.starts_with("half") && name != "half" ? "CLEF_IS_HALVES" : test;
        undone += concat("#undef ", name, '\n');
        choices += concat(test, "(T, ", name, ") ? ", ++number, " : ");
    }
    return concat(undone, "#define CLEF_BUILT_IN(T) (", choices, "0)\n");
}

/// The text that makes the kernel clef_probe_`number`, which answers for a parameter's named type.
CLEF_COLD std::string type_question(std::size_t number, const std::string& name, const ParameterInfo& info) {
    // A bare name that is passed by value has a size, and may be a sampler, which nothing can point to.
    const bool has_size = info.type.find_first_of(" *") == std::string::npos;
    return concat("#undef ", name.substr(name.rfind(' ') + 1), "\nCLEF_ASK", has_size ? "(" : "_SAFELY(", number, ", ",
                  name, has_size ? ", 1)\n" : ")\n");
}

/// The answer of the kernel clef_probe_`number`.
CLEF_COLD NamedType type_answer(Attempt& attempt, cl_program probe, std::size_t number) {
    const Handle<cl_kernel> kernel{Adopt{},
                                   call<c::CreateKernel>(attempt, probe, concat("clef_probe_", number).c_str())};
    std::size_t lengths[3];
    for (cl_uint i = 0; i < 3; ++i) {
        const std::string type = ask<KernelArgInfo::type_name>(attempt, kernel.raw(), i);
        const std::size_t bracket = type.find('[');
        lengths[i] = bracket == std::string::npos ? 1 : std::strtoul(&type[bracket + 1], nullptr, 10);
    }
    const std::vector<std::string> names = built_in_names();
    const std::size_t built_in = lengths[2] - 1;
    return {lengths[0] - 1, lengths[1], built_in >= 1 && built_in <= names.size() ? names[built_in - 1] : ""};
}

/// The device whose compiler is asked: the first that the program is built for. It is null if another device's build
/// may differ in its types, or the build can't be repeated.
CLEF_COLD cl_device_id device_to_probe(Attempt& attempt, cl_program program) {
    cl_device_id first = nullptr;
    std::string options;
    std::string first_facts;
    for (cl_device_id device : ask<ProgramInfo::devices>(attempt, program)) {
        if (ask<ProgramBuildInfo::status>(attempt, program, device) != BuildStatus::success) {
            continue;
        }
        options = ask<ProgramBuildInfo::options>(attempt, program, device);
        const std::string facts = concat(ask<DeviceInfo::address_bits>(attempt, device), ' ',
                                         ask<DeviceInfo::extensions>(attempt, device), ' ', options);
        if (!first) {
            first = device;
            first_facts = facts;
        } else if (facts != first_facts) {
            return nullptr;
        }
    }
    // A binary's build has no options, and so no word of the macros that its source was compiled with. C++ for OpenCL
    // lacks the built-in functions that the questions use.
    const bool is_cpp = options.find("=CLC++") != std::string::npos || options.find("=clc++") != std::string::npos;
    return !is_cpp && options.find("-cl-kernel-arg-info") != std::string::npos ? first : nullptr;
}

/// Asks about all of a program's named types in one build. There are none if it has no source, or anything fails.
CLEF_COLD NamedTypes probe_types(cl_program program) {
    Attempt attempt;
    const std::string source = ask<ProgramInfo::source>(attempt, program);
    if (source.empty()) {
        return {};
    }
    NamedTypes types;
    std::vector<std::string> names;
    std::string questions;
    for (const auto& [kernel, parameters] : parameters_of(attempt, program)) {
        for (const ParameterInfo& info : parameters) {
            if (const std::string name = named_type(info); !name.empty() && types.try_emplace(name).second) {
                questions += type_question(names.size(), name, info);
                names.push_back(name);
            }
        }
    }
    cl_device_id device = names.empty() ? nullptr : device_to_probe(attempt, program);
    if (!device) {
        return {};
    }
    // The blank line ends a last line that has a backslash.
    const std::string text = concat(source, "\n\n", define_built_in(), probe_macros, questions);
    const char* start = text.c_str();
    const std::string options = ask<ProgramBuildInfo::options>(attempt, program, device) + " -w";
    cl_context context = ask<ProgramInfo::context>(attempt, program);
    const Handle<cl_program> probe{Adopt{}, call<c::CreateProgramWithSource>(attempt, context, 1U, &start, nullptr)};
    call<c::BuildProgram>(attempt, probe.raw(), 1U, &device, options.c_str(), nullptr, nullptr);
    for (std::size_t i = 0; i < names.size(); ++i) {
        types[names[i]] = type_answer(attempt, probe.raw(), i);
    }
    return attempt.failed() ? NamedTypes{} : types;
}

/// Whether typedefs and structs are checked, which CLEF_CHECK_TYPES=0 turns off.
CLEF_COLD bool checks_types() noexcept {
    const char* const setting = environment("CLEF_CHECK_TYPES");
    return setting == nullptr || std::string_view{setting} != "0";
}

CLEF_COLD NamedTypes named_types_of(cl_program program) {
    if (!checks_types()) {
        return {};
    }
    std::optional<NamedTypes> types = recorded(program, &ProgramRecord::types);
    if (!types) {
        const std::scoped_lock lock{process_wide<ProgramRecords>().probe_mutex};
        types = recorded(program, &ProgramRecord::types);
        if (!types) {
            types = probe_types(program);
            set_recorded(program, &ProgramRecord::types, types);
        }
    }
    return std::move(*types);
}

CLEF_COLD void probe_while_files_last(cl_program program) {
    Attempt attempt;
    const std::string source = ask<ProgramInfo::source>(attempt, program);
    for (std::size_t hash = source.find('#'); hash != std::string::npos; hash = source.find('#', hash + 1)) {
        const std::size_t word = source.find_first_not_of(" \t", hash + 1);
        if (word != std::string::npos && source.compare(word, 7, "include") == 0) {
            named_types_of(program);
            return;
        }
    }
}

CLEF_COLD void resolve_type(cl_kernel kernel, cl_uint index, ParameterType& parameter) {
    Attempt attempt;
    const std::string name = named_type(parameter_info(attempt, kernel, index));
    cl_program program = ask<KernelInfo::program>(attempt, kernel);
    const NamedTypes types = !name.empty() && program ? named_types_of(program) : NamedTypes{};
    if (const auto found = types.find(name); found != types.end()) {
        const NamedType& type = found->second;
        parameter.alignment = type.alignment;
        parameter.value = type.size == 0 ? ValueType{} : parse_value_type(type.built_in);
        parameter.value.size = parameter.value.size == 0 ? type.size : parameter.value.size;
    }
}

} // namespace clef::detail
