// The OpenCL C that asks a compiler about a type, and the reading of its answer.
#pragma once

#include <clef/detail/arguments/signature.hpp>
#include <clef/detail/handles/handle.hpp>

#include <array>
#include <cstdlib>

namespace clef::detail {

/// Each answer is a parameter that points to an array of chars, whose two lengths are two numbers, each with 1 added.
///
/// CLEF_DESCRIBE(x, T, E, known) is two parameters: T's size and alignment, and the number of the built-in type E.
/// CLEF_SIZED(n, T) declares clef_type_n as T, or as char if T is void or never defined, and so has no size. Only
/// __builtin_object_size can test for that without an error, and only from OpenCL C 1.2 on. Before it,
/// CLEF_UNDEFINED(T) puts void in place of a struct that seems undefined.
/// CLEF_ELEMENT(T) is the element of an array, and any other type itself. An array is what decays to another type.
inline constexpr const char* probe_macros = R"(
#pragma clang diagnostic ignored "-Weverything"
#define CLEF_IS __builtin_types_compatible_p
#define CLEF_IF(condition, T, U) __typeof__(*__builtin_choose_expr(condition, (__constant T*)0, (__constant U*)0))
#define CLEF_KERNEL(n) __kernel void clef_probe_##n
#define CLEF_ANSWER(name, first, second) __global char (*clef_##name)[(first) + 1][(second) + 1]
#define CLEF_DESCRIBE(x, T, E, known) CLEF_ANSWER(size_##x, known * sizeof(T), __alignof__(T)), \
    CLEF_ANSWER(built_in_##x, CLEF_BUILT_IN(E), !CLEF_IS(T, E))
#define CLEF_SOME(T) (*(__constant CLEF_IF(CLEF_IS(T, half), char, T)*)0)
#define CLEF_ELEMENT(T) __typeof__(*__builtin_choose_expr(__builtin_classify_type(CLEF_SOME(T)) == 5 \
    && !CLEF_IS(T, __typeof__((0, CLEF_SOME(T)))), CLEF_SOME(T), (__constant T*)0))
#if __OPENCL_C_VERSION__ >= 120
#define CLEF_HAS_SIZE(n, T) extern CLEF_IF(CLEF_IS(T, void) || CLEF_IS(T, half), char, T) clef_object_##n; \
    enum { clef_known_##n = __builtin_constant_p(__builtin_object_size(&clef_object_##n, 0)) \
        ? !CLEF_IS(T, void) && __builtin_object_size(&clef_object_##n, 0) + 1 > 1 : 0 };
#define CLEF_UNDEFINED(T) T
#else
#define CLEF_UNDEFINED(T) void
#define CLEF_HAS_SIZE(n, T) enum { clef_known_##n = !CLEF_IS(T, void) };
#endif
#define CLEF_SIZED(n, T) CLEF_HAS_SIZE(n, T) typedef CLEF_IF(clef_known_##n, T, char) clef_type_##n; \
    typedef CLEF_ELEMENT(clef_type_##n) clef_row_##n; typedef CLEF_ELEMENT(clef_row_##n) clef_cell_##n; \
    typedef CLEF_ELEMENT(clef_cell_##n) clef_element_##n;
#define CLEF_MEMBER(x, T, m) typedef __typeof__(((__constant T*)0)->m) clef_type_##x; \
    typedef CLEF_ELEMENT(clef_type_##x) clef_element_##x; enum { clef_offset_##x = __builtin_offsetof(T, m) };
#define CLEF_NO_MEMBER(x) typedef char clef_type_##x; typedef char clef_element_##x; enum { clef_offset_##x = -1 };
#define CLEF_DESCRIBE_MEMBER(x) CLEF_DESCRIBE(x, clef_type_##x, clef_element_##x, 1), \
    CLEF_ANSWER(place_##x, clef_offset_##x + 1, 0)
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
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define CLEF_IS_WRITTEN_3D CLEF_IS
#else
#define CLEF_IS_WRITTEN_3D(T, U) 0
#endif
)";

/// How many members of a struct are asked about. Each takes three of a kernel's parameters, of which there may be 128.
inline constexpr std::size_t most_members = 40;

/// A type to ask about.
struct TypeQuestion {
    std::string name;
    /// A parameter that has it.
    ParameterInfo parameter;
    /// Which of the program's sources declares it.
    std::size_t source = 0;
    /// Its members, if it is a struct that was found in that source.
    std::vector<std::string> members{};
    /// Whether it is a struct of which that source seems to have only a declaration.
    bool is_undefined = false;
};

/// The names of the scalars, the vectors and then the images. The answers number them from 1.
CLEF_COLD std::vector<std::string> built_in_names() {
    std::vector<std::string> names;
    for (const ScalarName& scalar : scalar_names) {
        for (const unsigned lanes : lane_counts) {
            names.push_back(built_in_name(scalar, lanes));
        }
    }
    for (const ImageName& image : image_names) {
        names.emplace_back(image.name);
    }
    return names;
}

/// What comes between a source and the questions. It defines CLEF_BUILT_IN(T), the number of the scalar or vector that
/// T is, or 0, and CLEF_IMAGE(T, access, is_3d) likewise. The user's macros of those types' names end here.
CLEF_COLD std::string probe_prelude() {
    // The blank line ends a last line that has a backslash.
    std::string undone = "\n\n";
    std::string values;
    std::string images;
    std::size_t number = 0;
    for (const std::string& name : built_in_names()) {
        undone += concat("#undef ", name, '\n');
        const char* test = name.starts_with("double") ? "CLEF_IS_DOUBLE" : "CLEF_IS";
        test = name.starts_with("half") && name != "half" ? "CLEF_IS_HALVES" : test;
        if (name.starts_with("image")) {
            images += concat(name == "image3d_t" ? "is_3d" : test, "(T, access ", name, ") ? ", ++number, " : ");
        } else {
            values += concat(test, "(T, ", name, ") ? ", ++number, " : ");
        }
    }
    return concat(undone, "#define CLEF_BUILT_IN(T) (", values, "0)\n#define CLEF_IMAGE(T, access, is_3d) (", images,
                  "0)\n", probe_macros);
}

/// The text that makes the kernel clef_probe_`n`, whose parameters answer the question.
CLEF_COLD std::string question_text(std::size_t n, const TypeQuestion& question, bool with_members) {
    const std::string& name = question.name;
    std::string text = concat("#undef ", name.substr(name.rfind(' ') + 1), '\n');
    std::string answers;
    if (type_of(question.parameter).kind == ArgumentType::Kind::image) {
        const KernelArgAccessQualifier access = question.parameter.access;
        const char* const written = access == KernelArgAccessQualifier::write_only ? "__write_only" : "__read_write";
        const std::string how = access == KernelArgAccessQualifier::read_only ? "__read_only, CLEF_IS"
                                                                              : concat(written, ", CLEF_IS_WRITTEN_3D");
        answers = concat("CLEF_ANSWER(size, 0, 1), CLEF_ANSWER(built_in, CLEF_IMAGE(", name, ", ", how, "), 0)");
    } else if (question.parameter.type.find_first_of(" *") == std::string::npos) {
        // A bare name that is passed by value has a size, and may be a sampler, which nothing can point to.
        answers = concat("CLEF_DESCRIBE(", n, ", ", name, ", ", name, ", 1)");
    } else {
        text += concat("CLEF_SIZED(", n, question.is_undefined ? ", CLEF_UNDEFINED(" : ", ", name,
                       question.is_undefined ? "))\n" : ")\n");
        answers = concat("CLEF_DESCRIBE(", n, ", clef_type_", n, ", clef_element_", n, ", clef_known_", n, ')');
    }
    for (std::size_t i = 0; with_members && i < question.members.size(); ++i) {
        // What looks like a member may be a macro.
        const std::string id = concat(n, '_', i);
        const std::string& member = question.members[i];
        text += concat("#ifdef ", member, "\nCLEF_NO_MEMBER(", id, ")\n#else\nCLEF_MEMBER(", id, ", ", name, ", ",
                       member, ")\n#endif\n");
        answers += concat(", CLEF_DESCRIBE_MEMBER(", id, ')');
    }
    return concat(text, "CLEF_KERNEL(", n, ")(", answers, ") {}\n");
}

/// The two numbers of one answer, from a parameter's type such as "char[33][17]*".
CLEF_COLD std::array<std::size_t, 2> read_answer(Attempt& attempt, cl_kernel kernel, cl_uint index) {
    const std::string type = ask<KernelArgInfo::type_name>(attempt, kernel, index);
    if (type.find('[') == std::string::npos) {
        return {};
    }
    return {std::strtoul(&type[type.find('[') + 1], nullptr, 10) - 1,
            std::strtoul(&type[type.rfind('[') + 1], nullptr, 10) - 1};
}

/// The type that the two answers of a CLEF_DESCRIBE tell of.
CLEF_COLD TypeLayout read_type_answer(Attempt& attempt, cl_kernel kernel, cl_uint index,
                                      const std::vector<std::string>& built_ins) {
    const auto [size, alignment] = read_answer(attempt, kernel, index);
    const auto [number, is_array] = read_answer(attempt, kernel, index + 1);
    const bool is_built_in = number >= 1 && number <= built_ins.size();
    return {size, alignment, is_built_in ? built_ins[number - 1] + (is_array != 0 ? "[]" : "") : ""};
}

/// The answer of the kernel clef_probe_`n`.
CLEF_COLD NamedType type_answer(Attempt& attempt, cl_program probe, std::size_t n, const TypeQuestion& question,
                                bool with_members) {
    const Handle<cl_kernel> kernel{Adopt{}, call<c::CreateKernel>(attempt, probe, concat("clef_probe_", n).c_str())};
    const std::vector<std::string> built_ins = built_in_names();
    NamedType type{read_type_answer(attempt, kernel.raw(), 0, built_ins)};
    cl_uint index = 2;
    for (std::size_t i = 0; with_members && i < question.members.size(); ++i, index += 3) {
        // The answer is the offset with 1 added, or 0 for what turned out to be a macro.
        if (const std::size_t place = read_answer(attempt, kernel.raw(), index + 2)[0]; place != 0) {
            type.members.push_back(
                {question.members[i], place - 1, read_type_answer(attempt, kernel.raw(), index, built_ins)});
        }
    }
    return type;
}

} // namespace clef::detail
