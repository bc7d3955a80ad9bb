// Asks a driver's compiler what a program's typedefs and structs are.
//
// The program's source is built once more, with an empty kernel after it for each such type. That kernel's parameters
// point to arrays whose lengths are the answers, and the driver spells them out in its argument info: "char[32]*".
// Compilers print to standard error when a build fails or warns, so the added text must compile whatever the type is.
#pragma once

#include <clef/detail/arguments/signature.hpp>
#include <clef/detail/handles/handle.hpp>

#include <cstdlib>
#include <cstring>

namespace clef::detail {

/// The tag for kernels whose typedefs and structs are known to fit, as those of `clefgen kernels` are. It spares the
/// probe.
struct Trusted {};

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

inline constexpr unsigned lane_counts[] = {1, 2, 3, 4, 8, 16};
inline constexpr unsigned built_in_count = std::size(scalar_names) * std::size(lane_counts);

/// The name of a built-in type, such as "float4". They are numbered from 1, and any other number gives "".
CLEF_OLD_COLD inline const char* built_in_name(Scratch& scratch, unsigned long number) noexcept {
    if (number < 1 || number > built_in_count) {
        return "";
    }
    const char* const scalar = scalar_names[(number - 1) / std::size(lane_counts)].name;
    const unsigned lanes = lane_counts[(number - 1) % std::size(lane_counts)];
    return lanes == 1 ? scalar : scratch.format("%s%u", scalar, lanes);
}

/// Defines CLEF_BUILT_IN(T), the number of the built-in type that T is, or 0. The user's macros of those names end
/// here.
CLEF_OLD_COLD inline const char* define_built_in(Scratch& scratch) noexcept {
    const char* undone = "";
    const char* choices = "";
    for (unsigned number = 1; number <= built_in_count; ++number) {
        const char* const name = built_in_name(scratch, number);
        const bool is_halves = name[0] == 'h' && name[4] != '\0';
        const char* test = name[0] == 'd' ? "CLEF_IS_DOUBLE" : "CLEF_IS";
        test = is_halves ? "CLEF_IS_HALVES" : test;
        undone = scratch.format("%s#undef %s\n", undone, name);
        choices = scratch.format("%s%s(T, %s) ? %u : ", choices, test, name, number);
    }
    return scratch.format("%s#define CLEF_BUILT_IN(T) (%s0)\n", undone, choices);
}

/// The typedef or struct that a parameter holds or points to, such as "real" or "struct Ray". It is null for any other
/// type, and for one that has no name to ask by.
CLEF_OLD_COLD inline const char* named_type(Scratch& scratch, const ParameterInfo& info) noexcept {
    using Kind = ArgumentType::Kind;
    const Kind kind = kind_of(info);
    if ((kind != Kind::value && kind != Kind::memory && kind != Kind::local && kind != Kind::pipe) ||
        parse_value_type(info.type).size != 0 || std::strcmp(info.type, "void*") == 0) {
        return nullptr;
    }
    const std::size_t length = std::strcspn(info.type, "*([:<");
    const bool is_pointer = kind == Kind::memory || kind == Kind::local;
    const bool is_plain = std::strcmp(info.type + length, is_pointer ? "*" : "") == 0;
    // Clang names `unsigned long long` "ulong long", which it can't read back.
    const bool is_long_long = std::strstr(info.type, "long long") != nullptr;
    return is_plain && !is_long_long ? scratch.format("%.*s", static_cast<int>(length), info.type) : nullptr;
}

/// Calls `visit(kernel's name, index, info)` for each parameter in a program that the driver can describe.
template <class Visit>
CLEF_OLD_COLD void for_each_parameter(Attempt& attempt, cl_program program, Visit visit) {
    const char* names =
        offers<c::GetKernelArgInfo>(attempt, program) ? ask_lent<ProgramInfo::kernel_names>(attempt, program) : "";
    while (const std::size_t length = std::strcspn(names, ";")) {
        const char* const name = attempt.copy({names, length});
        names += names[length] == ';' ? length + 1 : length;
        const Handle<cl_kernel> kernel{Adopt{}, call<c::CreateKernel>(attempt, program, name)};
        const cl_uint count = ask_lent<KernelInfo::num_args>(attempt, kernel.raw());
        for (cl_uint i = 0; i < count && !attempt.failed(); ++i) {
            if (const ParameterInfo info = parameter_info(attempt, kernel.raw(), i); *info.type != '\0') {
                visit(name, i, info);
            }
        }
    }
}

/// One build that asks about all of a program's named types.
class TypeProbe {
public:
    /// The lines about types for the program's note. There are none if it has no source, or anything fails.
    CLEF_OLD_COLD const char* describe(cl_program program) {
        const char* const source = ask_lent<ProgramInfo::source>(attempt_, program);
        if (*source != '\0') {
            for_each_parameter<TypeProbe&>(attempt_, program, *this);
        }
        const char* const options = count_ > 0 ? find_devices(program) : nullptr;
        if (!options) {
            return "";
        }
        // The blank line ends a last line that has a backslash.
        const char* text = attempt_.format("%s\n\n%s%s%s", source, define_built_in(attempt_), probe_macros, questions_);
        const char* const quiet = attempt_.whole(attempt_.format("%s -w", options));
        cl_context context = ask_lent<ProgramInfo::context>(attempt_, program);
        const Handle<cl_program> probe{Adopt{},
                                       call<c::CreateProgramWithSource>(attempt_, context, 1U, &text, nullptr)};
        call<c::BuildProgram>(attempt_, probe.raw(), 1U, &device_, quiet, nullptr, nullptr);
        const char* lines = "";
        const char* names = names_ + 1;
        for (unsigned n = 0; n < count_; ++n) {
            const auto length = static_cast<int>(std::strcspn(names, "\n"));
            lines = attempt_.format("%s\n=%.*s\t%s", lines, length, names, answer(probe.raw(), n));
            names += length + 1;
        }
        return attempt_.failed() ? "" : attempt_.whole(lines);
    }

    /// Adds the question about a parameter's type, unless it has been asked.
    CLEF_OLD_COLD void operator()(const char* /*kernel*/, cl_uint /*index*/, const ParameterInfo& info) {
        const char* const name = named_type(attempt_, info);
        if (!name || std::strstr(names_, attempt_.format("\n%s\n", name))) {
            return;
        }
        names_ = attempt_.whole(attempt_.format("%s%s\n", names_, name));
        // A bare name that is passed by value has a size, and may be a sampler, which nothing can point to.
        const char* const last_space = std::strrchr(name, ' ');
        const bool has_size = last_space == nullptr && std::strchr(info.type, '*') == nullptr;
        questions_ = attempt_.format("%s#undef %s\nCLEF_ASK%s(%u, %s%s)\n", questions_, last_space ? last_space : name,
                                     has_size ? "" : "_SAFELY", count_++, name, has_size ? ", 1" : "");
    }

private:
    /// Takes the first device that the program is built for, and gives the options of that build. It gives null if
    /// another device's build may differ in its types.
    CLEF_OLD_COLD const char* find_devices(cl_program program) {
        const char* options = nullptr;
        const char* first = nullptr;
        for (cl_device_id device : ask_lent<ProgramInfo::devices>(attempt_, program)) {
            if (ask_lent<ProgramBuildInfo::status>(attempt_, program, device) != BuildStatus::success) {
                continue;
            }
            options = ask_lent<ProgramBuildInfo::options>(attempt_, program, device);
            const char* const facts = attempt_.format("%u %s %s", ask_lent<DeviceInfo::address_bits>(attempt_, device),
                                                      ask_lent<DeviceInfo::extensions>(attempt_, device), options);
            if (!first) {
                first = facts;
                device_ = device;
            } else if (std::strcmp(first, facts) != 0) {
                return nullptr;
            }
        }
        // A binary's build has no options, and so no word of the macros that its source was compiled with. C++ for
        // OpenCL lacks the built-in functions that the questions use.
        if (!options || std::strstr(options, "=CLC++") || std::strstr(options, "=clc++")) {
            return nullptr;
        }
        return std::strstr(options, "-cl-kernel-arg-info") ? options : nullptr;
    }

    /// "size alignment built-in", from the n-th kernel of the probe.
    CLEF_OLD_COLD const char* answer(cl_program probe, unsigned n) {
        const Handle<cl_kernel> kernel{Adopt{},
                                       call<c::CreateKernel>(attempt_, probe, attempt_.format("clef_probe_%u", n))};
        unsigned long lengths[3];
        for (cl_uint i = 0; i < 3; ++i) {
            const char* const length = std::strchr(ask_lent<KernelArgInfo::type_name>(attempt_, kernel.raw(), i), '[');
            lengths[i] = length ? std::strtoul(length + 1, nullptr, 10) : 1;
        }
        return attempt_.format("%lu %lu %s", lengths[0] - 1, lengths[1], built_in_name(attempt_, lengths[2] - 1));
    }

    Attempt attempt_;
    cl_device_id device_ = nullptr;
    /// The types, each between two line ends.
    const char* names_ = "\n";
    const char* questions_ = "";
    unsigned count_ = 0;
};

/// Whether typedefs and structs are checked, which CLEF_CHECK_TYPES=0 turns off.
CLEF_OLD_COLD inline bool checks_types() noexcept {
    const char* const setting = environment("CLEF_CHECK_TYPES");
    return setting == nullptr || std::strcmp(setting, "0") != 0;
}

/// The program's note. A program without one is probed, once, however many threads ask. Null if types go unchecked.
CLEF_OLD_COLD inline const char* note_with_types(Scratch& scratch, cl_program program) {
    static std::atomic<bool> is_probing{};
    if (!checks_types()) {
        return nullptr;
    }
    if (const char* const note = note_of(scratch, program)) {
        return note;
    }
    const Lock lock{is_probing};
    if (!note_of(scratch, program)) {
        keep_note(program, TypeProbe{}.describe(program));
    }
    return note_of(scratch, program);
}

/// Probes a program that has just been built, if it includes files. By its first launch they may have changed, or gone.
CLEF_OLD_COLD inline void probe_while_files_last(cl_program program) {
    Attempt attempt;
    const char* const source = ask_lent<ProgramInfo::source>(attempt, program);
    for (const char* hash = std::strchr(source, '#'); hash; hash = std::strchr(hash + 1, '#')) {
        const char* line = hash;
        while (line > source && (line[-1] == ' ' || line[-1] == '\t')) {
            --line;
        }
        // What comes before may also be the last byte of a byte order mark.
        const bool starts_line = line == source || std::strchr("\n\r\xBF", line[-1]) != nullptr;
        if (starts_line && std::strncmp(hash + 1 + std::strspn(hash + 1, " \t"), "include", 7) == 0) {
            note_with_types(attempt, program);
            return;
        }
    }
}

/// Puts what the compiler says of a parameter's typedef or struct in place of its opaque type, if it says anything.
CLEF_OLD_COLD inline void resolve_type(cl_kernel kernel, cl_uint index, ParameterType& parameter) {
    Attempt attempt;
    const char* const name = named_type(attempt, parameter_info(attempt, kernel, index));
    cl_program program = ask_lent<KernelInfo::program>(attempt, kernel);
    const char* const note = name && program ? note_with_types(attempt, program) : nullptr;
    if (const char* const answer = note ? rest_of_line(attempt, note, attempt.format("\n=%s\t", name)) : nullptr) {
        char* rest = nullptr;
        const std::size_t size = std::strtoul(answer, &rest, 10);
        parameter.alignment = std::strtoul(rest, &rest, 10);
        parameter.value = size == 0 ? ValueType{} : parse_value_type(rest + std::strspn(rest, " "));
        parameter.value.size = parameter.value.size == 0 ? size : parameter.value.size;
    }
}

} // namespace clef::detail
