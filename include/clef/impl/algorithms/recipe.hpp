// Describes an algorithm's program, and writes its source: a preamble, and then files from kernels/.
#pragma once

#include <clef/detail/algorithms/operands.hpp>
#include <clef/impl/algorithms/kernel_files.hpp>
#include <clef/impl/algorithms/tuning.hpp>

#include <string>
#include <vector>

namespace clef::detail::algorithms {

/// A parameter of an expression, such as `float x`. With no name, its argument is dropped unread.
struct Variable {
    const ElementType* type = nullptr;
    const char* name = nullptr;
};

/// An expression, which the kernels call as `name(job, first, second)`.
struct Function {
    const char* name = nullptr;
    /// It is null for a bool.
    const ElementType* result = nullptr;
    Formula formula{};
    Variable first{};
    Variable second{};
    /// Whether the user wrote it, so that it may be why a build fails.
    bool is_users = false;
};

/// A function that gives a value from the host, whose name is "value".
inline Function constant(const char* name, const NamedValue& value) { return {name, value.type, {"value", value}}; }

struct Macro {
    Macro() noexcept = default;
    Macro(const char* given, std::size_t number) noexcept : name(given), value(number) {}
    Macro(const char* given, bool is_set) noexcept : name(given), value(is_set ? 1 : 0) {}

    const char* name = nullptr;
    std::size_t value = 0;
};

/// The element types of common.cl. Those that an algorithm has no use for are null.
struct Types {
    const ElementType* first = nullptr;
    const ElementType* second = nullptr;
    const ElementType* output = nullptr;
    const ElementType* second_output = nullptr;
    const ElementType* result = nullptr;
};

/// All that decides an algorithm's program, and the values that its expressions are given.
struct Recipe {
    /// The name that the user calls it by, and that its kernels have.
    const char* algorithm;
    Needs needs;
    /// The file with the algorithm's kernels, or for a family that adds up, with its summands.
    const KernelFile* file;
    Types types;
    /// Those that an algorithm has no use for have no name.
    Function functions[3]{};
    Macro macros[5]{};
};

/// A type that is only moved: words of its alignment, since an expression never sees it.
CLEF_COLD std::string opaque_name(const ElementType& type) {
    return concat("clef_bytes_", type.size, '_', type.alignment);
}

CLEF_COLD std::string name_of(const ElementType& type) {
    if (!type.is_numeric()) {
        return type.declaration.name ? type.declaration.name : opaque_name(type);
    }
    const ValueType& value = type.value();
    const char* const integers[] = {"char", "short", "int", "long"};
    const char* const sign = value.family == ValueType::Family::unsigned_integer ? "u" : "";
    const char* const floating = value.size == sizeof(cl_float) ? "float" : "double";
    const std::string scalar = concat(sign, type.is_floating() ? floating : integers[std::countr_zero(value.size)]);
    return value.lanes > 1 ? concat(scalar, unsigned{value.lanes}) : scalar;
}

/// A type's name for a message. Typed kernels declare a struct as clef_NAME_HASH, and the user knows only its NAME.
CLEF_COLD std::string users_name_of(const ElementType& type) {
    constexpr std::string_view prefix = "clef_";
    std::string name = name_of(type);
    const std::size_t hash = name.rfind('_');
    if (type.declaration.name && name.starts_with(prefix) && hash > prefix.size()) {
        return name.substr(prefix.size(), hash - prefix.size());
    }
    return name;
}

CLEF_COLD std::string definition_of(const ElementType& type) {
    if (type.is_numeric() || type.declaration.definitions) {
        return concat(type.declaration.definitions);
    }
    const char* const words[] = {"uchar", "ushort", "uint", "uint2", "uint4"};
    const std::size_t word = std::min<std::size_t>(type.alignment, 16);
    const std::string name = opaque_name(type);
    const char* const word_type = words[std::countr_zero(word)];
    const std::size_t count = type.size / word;
    const std::string whole = count == 1 ? word_type : concat("struct { ", word_type, " words[", count, "]; }");
    return concat("#ifndef ", name, "_defined\n#define ", name, "_defined\ntypedef ", whole, ' ', name, ";\n#endif\n");
}

/// Calls `visit(const ElementType&)` for each type in the recipe.
template <class Visit>
void for_each_type(const Recipe& recipe, const Visit& visit) {
    const auto visit_any = [&visit](const ElementType* type) {
        if (type) {
            visit(*type);
        }
    };
    const Types& types = recipe.types;
    for (const ElementType* type : {types.first, types.second, types.output, types.second_output, types.result}) {
        visit_any(type);
    }
    for (const Function& function : recipe.functions) {
        visit_any(function.result);
        for (const NamedValue& value : function.formula.values) {
            visit_any(value.type);
        }
    }
}

/// Makes `key` a text that two recipes share only if they have the same program. It reuses the key's memory.
CLEF_INLINE void write_key(std::string& key, const Recipe& recipe) {
    const auto add_number = [&key](std::size_t number) {
        key.append(reinterpret_cast<const char*>(&number), sizeof number);
    };
    const auto add_text = [&](std::string_view text) {
        add_number(text.size());
        key.append(text);
    };
    key.clear();
    add_text(recipe.algorithm);
    add_number(recipe.needs.allows_look_back ? 1 : 0);
    for (const Macro& macro : recipe.macros) {
        add_number(macro.value);
    }
    for (const Function& function : recipe.functions) {
        add_text(function.formula.text);
        add_text(function.first.name ? function.first.name : "");
        add_number(function.formula.values.size());
        for (const NamedValue& value : function.formula.values) {
            add_text(value.name);
        }
    }
    for_each_type(recipe, [&](const ElementType& type) {
        add_number(type.size << 16 | type.alignment << 8 | std::size_t{type.value().lanes} << 2 |
                   to_c(type.value().family));
        add_text(type.declaration.name ? type.declaration.name : "");
    });
}

/// The text of the expressions, and of the macros that hand them their values.
class FunctionWriter {
public:
    void add(const Function& function) {
        std::string parameters;
        std::string macro_parameters;
        std::string arguments;
        for (const Variable& variable : {function.first, function.second}) {
            if (variable.type) {
                const char* const own = macro_parameters.empty() ? "clef_first" : "clef_second";
                macro_parameters += concat(", ", own);
                if (variable.name) {
                    parameters += concat(", ", name_of(*variable.type), ' ', variable.name);
                    arguments += concat(", ", own);
                }
            }
        }
        for (const NamedValue& value : function.formula.values) {
            parameters += concat(", ", name_of(*value.type), ' ', value.name);
            arguments += concat(", ", add_value(*value.type));
        }
        // Vectors don't convert by themselves.
        const bool converts = function.result != nullptr && function.result->value().lanes > 1 &&
                              function.formula.text == "x" && function.first.type->value().lanes > 1;
        const std::string result = function.result ? name_of(*function.result) : "bool";
        functions_ += concat("static inline ", result, " clef_", function.name, '(', parameters.substr(2),
                             ") { return ", converts ? "convert_" + result : "", "(\n#line 1 \"expression\"\n",
                             function.formula.text, "\n); }\n");
        macros_ += concat("#define ", function.name, "(job", macro_parameters, ") clef_", function.name, '(',
                          arguments.substr(2), ")\n");
    }

    /// The macros come last, so that no expression can meet one.
    [[nodiscard]] std::string text() const {
        return concat(functions_, macros_, "#define EXTRA_PARAMETERS ", parameters_, "\n#define EXTRA_MEMBERS ",
                      members_, "\n#define EXTRA_INITIALIZERS ", initializers_, '\n');
    }

private:
    /// Adds a parameter to the kernels, and gives what reads it from a job. A struct is passed as its bytes, since some
    /// drivers misread one that has padding.
    std::string add_value(const ElementType& type) {
        const std::string name = concat("extra_", count_++);
        const std::string passed = type.is_numeric() ? name_of(type) : concat("clef_", name, "_bytes");
        parameters_ += concat(", ", passed, ' ', name);
        members_ += concat(passed, ' ', name, "; ");
        initializers_ += concat(", ", name);
        if (type.is_numeric()) {
            return concat("(job)->", name);
        }
        functions_ += concat("typedef struct { uchar bytes[", type.size, "]; } ", passed, ";\nstatic inline ",
                             name_of(type), " clef_", name, '(', passed, " bytes) { const union { ", passed, " bytes; ",
                             name_of(type), " value; } both = {bytes}; return both.value; }\n");
        return concat("clef_", name, "((job)->", name, ')');
    }

    std::string functions_;
    std::string macros_;
    std::string parameters_;
    std::string members_;
    std::string initializers_;
    unsigned count_ = 0;
};

CLEF_COLD std::vector<const KernelFile*> files_of(const Recipe& recipe, Path path) {
    namespace files = kernel_files;
    const KernelFile* const carry = path == Path::look_back ? &files::carry_by_look_back : &files::carry_by_spans;
    switch (recipe.needs.family) {
    case Family::elementwise:
    case Family::histogram:
        return {&files::common, recipe.file};
    case Family::reduce:
        return {&files::common, recipe.file, &files::group, &files::reduce};
    case Family::scan:
        return {&files::common, recipe.file, &files::group, &files::reduce, carry, &files::scan};
    case Family::select:
        return {&files::common, recipe.file, &files::group,
                &files::reduce, carry,       path == Path::look_back ? &files::select_by_warps : &files::select,
                &files::copy};
    default:
        break;
    }
    if (path == Path::serial) {
        return {&files::common, recipe.file, &files::sort_serial, &files::copy};
    }
    return {&files::common, recipe.file, &files::sort_tile,
            path == Path::look_back ? &files::sort_by_look_back : &files::sort_by_counts, &files::copy};
}

CLEF_COLD std::string source_of(const Recipe& recipe, const Shape& shape, const Limits& limits) {
    std::string source = "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n";
    for_each_type(recipe, [&source](const ElementType& type) { source += definition_of(type); });
    FunctionWriter functions;
    for (const Function& function : recipe.functions) {
        if (function.name) {
            functions.add(function);
        }
    }
    source += functions.text();

    // They are macros, since a user's struct may have one of these names.
    const auto define = [&source](const char* name, const auto& value) {
        source += concat("#define ", name, ' ', value, '\n');
    };
    const auto define_type = [&define](const char* name, const ElementType* type) {
        define(name, type ? name_of(*type) : "uint");
    };
    define_type("First", recipe.types.first);
    define_type("Second", recipe.types.second);
    define_type("Output", recipe.types.output);
    define_type("SecondOutput", recipe.types.second_output);
    define_type("Result", recipe.types.result);
    define("ALGORITHM", recipe.algorithm);
    define("GROUP_SIZE", shape.group_size);
    define("ITEMS", shape.items);
    define("UNROLLS", limits.unrolls_tiles && shape.path != Path::serial ? 1 : 0);
    define("HAS_WARPS", shape.path == Path::look_back ? 1 : 0);
    define("IS_REDUCTION", recipe.needs.family == Family::reduce ? 1 : 0);
    define("FEW_SPANS", few_spans);
    define("LOCAL_BINS", std::min<std::size_t>(limits.local_bytes / 8, shape.path == Path::serial ? 16384 : 4096));
    for (const Macro& macro : recipe.macros) {
        if (macro.name) {
            define(macro.name, macro.value);
        }
    }
    for (const KernelFile* file : files_of(recipe, shape.path)) {
        source += concat("#line 1 \"", file->name, "\"\n", file->text);
    }
    return source;
}

} // namespace clef::detail::algorithms
