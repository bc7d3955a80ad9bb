// Kernels that depend on their work-groups, in every disguise that comes to mind, and the same kernels without that.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace clef_test {

/// A source whose kernel `k(global ulong* out)` adds the value of an expression to each element.
struct Disguised {
    std::string source;
    std::string options;
};

/// Wraps expressions in random layers of macros, functions, conditionals and splices. The same seed gives the same
/// layers, whatever the expression.
class Disguiser {
public:
    /// `is_honest` leaves out the layers that Clef is not meant to see through.
    Disguiser(unsigned seed, bool is_honest) : random_(seed), is_honest_(is_honest) {}

    /// The kernel for `function(0)`.
    Disguised kernel(const std::string& function) {
        std::string expression = call(function);
        for (auto layers = pick(4); layers > 0; --layers) {
            text_ += distraction();
            expression = wrap(expression);
        }
        text_ += distraction() + "kernel void k(global ulong* out) { out[get_global_id(0)] += " + expression + "; }\n";
        return {mangle(text_ + distraction()), options_};
    }

private:
    std::size_t pick(std::size_t count) { return random_() % count; }

    /// Puts a new name in place of each @, and `inner` in place of each $.
    std::string fill(const std::string& pattern, const std::string& inner) const {
        std::string text;
        for (const char letter : pattern) {
            if (letter == '@') {
                text += "n" + std::to_string(names_);
            } else {
                text += letter == '$' ? inner : std::string(1, letter);
            }
        }
        return text;
    }

    struct Layer {
        const char* before;
        const char* use;
        const char* option = "";
    };

    std::string apply(const std::vector<Layer>& honest, const std::vector<Layer>& sly, const std::string& inner) {
        const std::vector<Layer>& layers = is_honest_ || pick(2) == 0 ? honest : sly;
        const Layer& layer = layers[pick(layers.size())];
        ++names_;
        text_ += fill(layer.before, inner);
        options_ += fill(layer.option, inner);
        return fill(layer.use, inner);
    }

    std::string call(const std::string& function) {
        // Each of the functions starts with "get_".
        return apply({{"", "get_$(0)"},
                      {"#define @ get_$\n", "@(0)"},
                      {"#define @(d) get_$(d)\n", "@(0)"},
                      {"", "@(0)", " -D@=get_$"},
                      {"", "@", " -D @=get_$(0)"},
                      {"#ifndef __OPENCL_VERSION__\n#define get_$(d) 0\n#endif\n", "get_$(0)"},
                      {"#if 0\nint get_$(int d) { return 0; }\n#endif\n", "get_$(0)"}},
                     {{"#define @(a, b) a##b\n", "@(get_, $)(0)"},
                      {"#define @(a, b) a #\\\n# b(0)\n", "@(get_, $)"},
                      {"#define @(a, b) a %:%: b(0)\n", "@(get_, $)"},
                      {"#define @(f) f(0)\n", "@(get_$)"},
                      {"#define @(sin) sin(0)\n", "@(get_$)"},
                      {"#define @ get_?\?/\n$(0)\n", "@"},
                      {"#define @ get_\\ \n$(0)\n", "@"}},
                     function.substr(4));
    }

    std::string wrap(const std::string& expression) {
        return apply(
            {{"#define @ ($)\n", "@"},
             {"ulong @(void) { return $; }\n", "@()"},
             {"ulong @(void);\n#line 7 \"a // b.cl\"\nulong @(void)\n{ return $; }\n", "@()"},
             {"#if 1\nulong @(void) { return $; }\n#else\nulong @(void) { return 0; }\n#endif\n", "@()"},
             {"#define @ 0\n#undef @\n/* a\n*/ # /**/ define @ $\n", "@"},
             {"#define @(x) do { x = $; } while (0)\nulong @f(void) { ulong x; @(x); return x; }\n", "@f()"},
             {"constant char @s[] = \"/*\\\"\"; ulong @(void) { return $; } /* */\n", "@()"},
             {"ulong @(void) { char c = '}', d = '\"'; return $ + (c == d); } // \"\n", "@()"},
             {"// /*\nulong @(void) { return $; }\n// */\n", "@()"},
             {"#define @a @b\nulong @a(void) { return $; }\n#if 0\nulong @b(void) { return 0; }\n#endif\n", "@b()"},
             {"ulong @(ulong2 pair) { return pair.y; }\nulong @f(void) { return @((ulong2){0, $}); }\n", "@f()"},
             {"typedef ulong @;\n", "(@)($)"}},
            {{"#define @o {\nulong @(void) @o return $; }\n", "@()"},
             {"#define @c }\nulong @x(void) { return 0; @c ulong @(void) { return $; }\n", "@()"},
             {"ulong @(void) <% return $; %>\n", "@()"},
             {"#define @h ulong @(void)\n@h { return $; }\n#if 0\nulong @(void) { return 0; }\n#endif\n", "@()"},
             {"#if 0\nulong @(void) { return 0; }\n#endif\n#if 1\nulong @(void)\n#else\nulong @x(void)\n#endif\n"
              "{ return $; }\n",
              "@()"},
             {"#if 0\nulong @(void) { return 0; }\nulong @x(void) {\n#else\nulong @(void) {\n#endif\nreturn $; }\n",
              "@()"},
             {"#if 0\nulong @(void) { return 0; }\n#endif\n#define @s(a, b) b ulong @(void) a\n"
              "void @x(void) { @s({, }) return $; }\n",
              "@()"},
             {"#if 0\nulong @(void) { return 0; }\n#endif\n#define @s(a, b) b ulong @(void) a\n#define @t(x) @s(x)\n"
              "#define @b {, }\nvoid @x(void) { @t(@b) return $; }\n",
              "@()"},
             {"#if 0\nulong @(void) { return 0; }\n#endif\n#define @s(a, b) b ulong @(void) a\n#define @t() @s\n"
              "void @x(void) { @t()({, }) return $; }\n",
              "@()"},
             {"#if 0\nulong @(void) { return 0; }\n#endif\nulong (@)(void) { return $; }\n", "@()"},
             {"#define @d(name) ulong name(void) { return $; }\n@d(@)\nvoid @x(void) {}\n", "@()"},
             {"#define @ 0\n#undef @\n// a\r#define @ $\n", "@"},
             {"#define @ 0\n#undef @\n%:define @ $\n", "@"},
             {"#define @ 0\n#undef @\n?\?=define @ $\n", "@"},
             {"#define @ 0\n#undef @\n#warning /*\n#define @ $\n// */\n", "@"},
             {"#define @ 0\n#undef @\n#if 0\nit's /*\n#endif\n#define @ $\n// */\n", "@"}},
            expression);
    }

    /// Text that the kernel doesn't use.
    std::string distraction() {
        const char* const neighbour =
            "kernel __attribute__((reqd_work_group_size(2, 1, 1))) void @(global int* a, local int* b) {\n"
            "    b[get_local_id(0)] = 1; barrier(CLK_LOCAL_MEM_FENCE); *a = *b; }\n";
        const std::vector<const char*> choices{"",
                                               "// get_local_id(0), and it's a barrier {\n",
                                               "/* get_group_id(0) }\n */\n",
                                               "#define @ get_local_size(0)\n",
                                               "#define @(a, b) a##b\n",
                                               "#pragma OPENCL FP_CONTRACT ON\n",
                                               "typedef struct __attribute__((packed)) { int a; } @;\n",
                                               neighbour};
        ++names_;
        return fill(choices[pick(choices.size())], "");
    }

    /// Saves the text as an editor might, and splices its lines at random places.
    std::string mangle(const std::string& text) {
        const std::string line_end = pick(3) == 0 ? "\r\n" : "\n";
        const bool has_splices = pick(3) == 0;
        std::string result;
        for (const char letter : text) {
            result += letter == '\n' ? line_end : std::string(1, letter);
            if (has_splices && letter >= '_' && letter <= 'z' && pick(8) == 0) {
                result += '\\' + line_end;
            }
        }
        return result;
    }

    std::mt19937 random_;
    bool is_honest_;
    int names_ = 0;
    std::string text_;
    std::string options_;
};

/// The functions that tell a launch in parts from a whole one.
inline const std::vector<std::string> revealing_functions{"get_local_id",   "get_local_size",  "get_group_id",
                                                          "get_num_groups", "get_global_size", "get_global_offset"};

} // namespace clef_test
