// Proves of a kernel that it can't tell one launch from several that cover the same work-items.
//
// All the text of a source counts as the kernel's, except the functions and macros that this text never names. In what
// counts, no word may have to do with groups, and every function that is called must be defined in the source or be a
// plain built-in one. Wherever the text can't be taken at face value, there is no proof.
#pragma once

#include <clef/detail/base/system.hpp>
#include <clef/detail/program/records.hpp>
#include <clef/detail/query/ask.hpp>
#include <clef/detail/split/tokens.hpp>

#include <cstring>

namespace clef::detail {

/// The variables whose values drivers add to the options of every build.
inline constexpr const char* option_variables[] = {"POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS",
                                                   "AMD_OCL_BUILD_OPTIONS_APPEND", "OCLGRIND_BUILD_OPTIONS",
                                                   "CLOVER_EXTRA_BUILD_OPTIONS"};

/// Which kernels of a source, built with certain options, can be launched in parts.
class SplitProof {
public:
    /// A longer source, or one whose definitions refer forward through more steps, isn't judged.
    static constexpr std::size_t longest_source = std::size_t{2} << 20U;
    static constexpr int most_passes = 32;

    CLEF_OLD_COLD SplitProof(const char* source, std::size_t size, const char* options) {
        is_sound_ = size <= longest_source && read_options(options);
        for (const char* const variable : option_variables) {
            is_sound_ = is_sound_ && (environment(variable) == nullptr || read_options(environment(variable)));
        }
        is_sound_ = is_sound_ && tokens_.read(source, size);
        if (is_sound_) {
            find_declarations();
            find_macro_arguments();
            find_arrays();
            int passes = 0;
            while (passes < most_passes && spread_effects()) {
                ++passes;
            }
            is_sound_ = passes < most_passes;
        }
    }

    /// Whether the kernel of this name can't tell, and has none of the `unwanted` effects either.
    CLEF_OLD_COLD bool holds_for(const char* kernel, unsigned unwanted = 0) {
        const Name* const name = tokens_.name_of(kernel, std::strlen(kernel));
        const unsigned effects = name->effects | everywhere_.effects;
        const bool may_wait = (effects & Effects::loops) != 0 && (effects & Effects::shares) != 0;
        return is_sound_ && name->has_body && !name->is_macro && !may_wait &&
               (effects & (Effects::sees_groups | Effects::rearranges | unwanted)) == 0;
    }

private:
    /// Whether there is a token, and it is of this kind.
    CLEF_OLD_COLD static bool is_kind(const Token* token, char kind) noexcept {
        return token != nullptr && token->kind == kind;
    }

    /// Reads each -D as a #define. Returns false at any option that could bring in other code, or another language.
    CLEF_OLD_COLD bool read_options(const char* options) {
        if (std::strpbrk(options, "\"'\\")) {
            return false;
        }
        Scratch scratch;
        for (std::size_t length = 0; (length = next_word(options)) > 0; options += length) {
            char* const option = scratch.copy({options, length});
            if (!matches_any(option, "-D -I")) {
                if (!has_word("-w -Werror -g", option) && (!matches_any(option, "-cl-") || std::strchr(option, '+'))) {
                    return false;
                }
                continue;
            }
            char* operand = option + 2;
            if (length == 2) {
                options += length;
                length = next_word(options);
                operand = scratch.copy({options, length});
            }
            if (char* const equals = std::strchr(operand, '=')) {
                *equals = ' ';
            }
            const char* const line = scratch.whole(scratch.format("#define %s", operand));
            if (option[1] == 'D' && !tokens_.read(line, std::strlen(line))) {
                return false;
            }
        }
        return true;
    }

    /// Gives each function its parameters and its body. Only `name(...) {...}` and `name(...);` are taken for one, with
    /// nothing in between. Any other spelling stays with the text between the functions, which counts for all.
    CLEF_OLD_COLD void find_declarations() noexcept {
        for (Token* token = tokens_.first(); token; token = token->next) {
            if (token->kind == Token::body) {
                token->owner->effects &= ~Effects::is_unknown;
            }
            // Behind a caret stands the type of a block, which has no name.
            if (token->kind != Token::word || token->is_in_macro || token->is_in_parentheses || token->is_in_braces ||
                !token->next || token->previous->kind == '^') {
                continue;
            }
            Token* const behind = token->next->kind == '(' ? token->next->partner->next : nullptr;
            const bool has_body = is_kind(behind, '{');
            // A word before a semicolon is a type or a variable, as in the cast `(real)(x)`.
            if (has_body || token->next->kind == ';') {
                token->name->effects &= ~Effects::is_unknown;
            }
            if (has_body || is_kind(behind, ';')) {
                token->is_declared = true;
                token->name->has_body = token->name->has_body || has_body;
                const Token* const end = has_body ? behind->partner : behind;
                for (Token* part = token->next; part != end; part = part->next) {
                    part->owner = part->is_in_macro ? part->owner : token->name;
                }
            }
        }
    }

    /// Marks all that lies in parentheses, unless those surely follow no macro, as in `f((int2){x, y})`.
    CLEF_OLD_COLD void find_macro_arguments() noexcept {
        for (Token* token = tokens_.first(); token; token = token->next) {
            const Token* const before = token->previous;
            const bool follows_no_macro = before->kind == Token::word
                                              ? !before->name->is_macro
                                              : before->kind == Token::other || before->kind == '(';
            if (token->kind == '(' && (token->is_in_macro || !follows_no_macro)) {
                for (const Token* const end = token->partner; token != end; token = token->next) {
                    token->is_in_arguments = true;
                }
            }
        }
    }

    /// Marks what declares an array. It takes for one every subscript that would be of no use in an expression, as in
    /// `a[n];`, and every one that is given a list, as in `a[n] = {`.
    CLEF_OLD_COLD void find_arrays() noexcept {
        bool is_in_value = false;
        for (const Token* token = tokens_.first(); token && token->next; token = token->next) {
            const Token* const next = token->next;
            if (token->is_in_parentheses) {
                continue;
            }
            if (token->sign == '=' || (token->kind == Token::word && std::strcmp(token->name->text, "return") == 0)) {
                is_in_value = true;
            } else if (token->sign == ',' || token->kind == ';' || token->kind == '{' || token->kind == Token::body ||
                       token->kind == Token::body_end) {
                is_in_value = false;
            } else if (token->sign == ']' && !is_in_value) {
                const bool has_list = token->is_in_braces && next->sign == '=' && is_kind(next->next, '{');
                if (has_list || next->sign == ',' || next->sign == ';' || next->kind == Token::word ||
                    next->kind == Token::body_end) {
                    (token->owner ? *token->owner : everywhere_).effects |= Effects::has_arrays;
                }
            }
        }
    }

    /// Whether a word is called: `f(x)`, or `(f)(x)`.
    CLEF_OLD_COLD static bool is_called(const Token* word) noexcept {
        const Token* behind = word->next;
        while (is_kind(behind, ')')) {
            behind = behind->next;
        }
        return is_kind(behind, '(');
    }

    /// What one token adds to the macro or the function that it is part of.
    CLEF_OLD_COLD static unsigned effects_through(const Token* token) noexcept {
        if (token->kind == Token::paste) {
            return Effects::rearranges;
        }
        if (token->kind != Token::word) {
            return token->kind == '{' ? Effects::has_braces : 0;
        }
        // Declaring a function doesn't use it, unless its name may turn into another's.
        if (token->is_declared && !token->name->is_macro && token->name->text[0] != '_') {
            return 0;
        }
        const unsigned effects = token->name->effects;
        if ((effects & Effects::is_unknown) != 0 && is_called(token)) {
            return Effects::sees_groups | (effects & ~Effects::is_unknown);
        }
        // After `#define F f`, a call of F is a call of f.
        const bool is_alias = is_kind(token->next, Token::body_end) && token->previous->name != nullptr &&
                              token->previous->kind == Token::body;
        return is_alias ? effects : effects & ~Effects::is_unknown;
    }

    /// Gives each definition the effects of what it names. Returns whether any gained one.
    CLEF_OLD_COLD bool spread_effects() noexcept {
        bool has_gained = false;
        for (const Token* token = tokens_.first(); token; token = token->next) {
            unsigned effects = effects_through(token);
            // A comma between braces separates a macro's arguments, which the macro could then swap or drop.
            if ((effects & Effects::has_braces) != 0 && token->is_in_arguments) {
                effects |= Effects::rearranges;
            }
            if (!token->is_in_macro) {
                everywhere_.effects |= effects & Effects::rearranges;
                effects &= ~Effects::has_braces;
            }
            Name& owner = token->owner ? *token->owner : everywhere_;
            has_gained = has_gained || (effects & ~owner.effects) != 0;
            owner.effects |= effects;
        }
        return has_gained;
    }

    Tokens tokens_;
    /// Stands for the text between the functions.
    Name everywhere_{};
    bool is_sound_ = false;
};

/// The names of a built program's kernels, as a list of words. There are none before OpenCL 1.2.
CLEF_OLD_COLD inline char* kernels_of(Attempt& attempt, cl_program program) {
    const bool has_names = offers<c::GetKernelArgInfo>(attempt, program); // Both came with OpenCL 1.2.
    char* const names = attempt.copy(has_names ? ask_lent<ProgramInfo::kernel_names>(attempt, program) : "");
    while (char* const semicolon = std::strchr(names, ';')) {
        *semicolon = ' ';
    }
    return names;
}

/// Blanks out the names of those of a program's `kernels` that can't be launched in parts.
CLEF_OLD_COLD inline void strike_unproved(char* kernels, cl_program program, const char* source, std::size_t size,
                                          const char* options) {
    // PoCL puts the private arrays of a whole work-group on one stack, and never says how large they are. So an array
    // that fits in the small groups of an unlucky range could crash in whole ones.
    const unsigned unwanted = driver_of(program) == KnownDriver::pocl ? Effects::has_arrays : 0;
    SplitProof proof{source, size, options};
    Scratch scratch;
    const char* name = kernels;
    for (std::size_t length = 0; (length = next_word(name)) > 0; name += length) {
        if (!proof.holds_for(scratch.copy({name, length}), unwanted)) {
            std::memset(kernels + (name - kernels), ' ', length);
        }
    }
}

/// The kernels that are proved not to tell a launch in parts from a whole one, as they were built for every device.
///
/// The proof can take milliseconds, so the program keeps the list for all its Kernel objects. A program from the cache
/// has no source, and is given its list when it is loaded.
CLEF_OLD_COLD inline const char* splittable_kernels(Attempt& attempt, cl_program program) {
    if (const auto names = recorded(program, &ProgramRecord::splittable_kernels)) {
        std::string words;
        for (const std::string& name : *names) {
            words += name + ' ';
        }
        return attempt.copy(words);
    }
    // The source is read as bytes, since ask() would hide a zero within it.
    const List<char> source =
        read_list_lent<char>(attempt, info_function<c::GetProgramInfo, cl_program>, to_c(ProgramInfo::source), program);
    std::size_t size = is_from_binary(attempt, program) ? 0 : source.size();
    while (size > 0 && source[size - 1] == '\0') {
        --size;
    }
    char* const kernels = kernels_of(attempt, program);
    const List<cl_device_id> devices = ask_lent<ProgramInfo::devices>(attempt, program);
    for (cl_device_id device : devices) {
        const char* const options = ask_lent<ProgramBuildInfo::options>(attempt, program, device);
        // Clef builds with this option from OpenCL 1.2 on. It shows that the driver keeps options, and takes offsets.
        strike_unproved(kernels, program, source.data(), has_word(options, "-cl-kernel-arg-info") ? size : 0, options);
    }
    if (devices.empty() || attempt.failed()) {
        return "";
    }
    set_recorded(program, &ProgramRecord::splittable_kernels, split_words<std::string>(kernels));
    return kernels;
}

} // namespace clef::detail
