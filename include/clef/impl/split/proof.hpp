#pragma once

#include <clef/detail/base/system.hpp>
#include <clef/detail/quirks/option_variables.hpp>
#include <clef/impl/split/declarations.hpp>
#include <clef/impl/split/options.hpp>
#include <clef/impl/split/preprocessor.hpp>

namespace clef::detail {
namespace proof {

/// How much work a source may take. Macros can make a short text as long as they like, so this is what bounds it.
CLEF_COLD std::size_t steps_for(std::size_t source_bytes) noexcept {
    constexpr std::size_t most_steps = 16'000'000;
    const std::size_t steps = 2'000'000 + 32 * source_bytes;
    return steps < most_steps ? steps : most_steps;
}

/// The directives for a build's options. Those from the environment may be for another driver, and may come before the
/// others or after them.
CLEF_COLD std::string prelude_for(std::string_view options, Symbols& symbols) {
    std::string prelude = directives_for(options, symbols);
    for (const char* const variable : option_variables) {
        if (const char* const more = environment(variable)) {
            prelude += concat(undecided_if, directives_for(more, symbols), undecided_if,
                              directives_for(options, symbols), "#endif\n#endif\n");
        }
    }
    return prelude;
}

CLEF_COLD KernelFacts facts_of(Id kernel, const Reach& reach, Symbols& symbols) noexcept {
    const unsigned effects = reach.effects_of(kernel);
    if (!symbols[kernel].has_body || (effects & Effects::is_unread) != 0) {
        return {};
    }
    const bool loops = (effects & Effects::loops) != 0;
    const bool may_wait = loops && (effects & Effects::shares) != 0;
    return {(effects & Effects::sees_groups) == 0 && !may_wait, loops, reach.private_bytes_of(kernel)};
}

/// Reads the source once, after the directives `assumptions`. If it ends at an #ifdef whose branches leave different
/// brackets open, `uneven_macro` becomes the name that this tests.
CLEF_COLD SourceFacts read_once(std::string_view assumptions, std::string_view source, std::string_view options,
                                const std::vector<std::string>& kernels, std::string& uneven_macro) {
    Symbols symbols{steps_for(source.size())};
    Preprocessor preprocessor{symbols};
    preprocessor.read(concat(assumptions, prelude_for(options, symbols)));
    preprocessor.read(source);
    const DeclarationReader reader{preprocessor.result(), symbols};
    Ids names;
    for (const std::string& kernel : kernels) {
        names.push_back(symbols.id_of(kernel));
    }
    SourceFacts facts{std::vector<KernelFacts>(kernels.size()), symbols.obstacle()};
    if (facts.obstacle) {
        uneven_macro = symbols[preprocessor.name_tested_at(reader.uneven_choice())].text;
        return facts;
    }
    const Reach reach{reader.declarations(), symbols};
    for (std::size_t i = 0; i < names.size(); ++i) {
        facts.kernels[i] = facts_of(names[i], reach, symbols);
    }
    return facts;
}

/// A bracket may open under one `#ifdef X` and close under another. Such a source is read both for a driver that has
/// no X and for one that has, and what holds of a kernel is what holds in both.
CLEF_COLD SourceFacts read_by_cases(const std::string& assumptions, std::string_view source, std::string_view options,
                                    const std::vector<std::string>& kernels, int macros_left) {
    std::string macro;
    SourceFacts facts = read_once(assumptions, source, options, kernels, macro);
    if (macro.empty() || macros_left == 0) {
        return facts;
    }
    facts = read_by_cases(concat(assumptions, "#undef ", macro, '\n'), source, options, kernels, macros_left - 1);
    if (facts.obstacle) {
        return facts;
    }
    const SourceFacts other = read_by_cases(concat(assumptions, "#ifndef ", macro, "\n#error\n#endif\n"), source,
                                            options, kernels, macros_left - 1);
    facts.obstacle = other.obstacle;
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        KernelFacts& kernel = facts.kernels[i];
        kernel.is_independent = kernel.is_independent && other.kernels[i].is_independent;
        kernel.may_loop = kernel.may_loop || other.kernels[i].may_loop;
        raise_to(kernel.private_bytes, other.kernels[i].private_bytes);
    }
    return facts;
}

} // namespace proof

CLEF_COLD SourceFacts prove_kernels(std::string_view source, std::string_view options,
                                    const std::vector<std::string>& kernels) {
    constexpr int most_uneven_macros = 3;
    if (source.size() > longest_proved_source) {
        return {std::vector<KernelFacts>(kernels.size()), "it is too long"};
    }
    return proof::read_by_cases("", source, options, kernels, most_uneven_macros);
}

} // namespace clef::detail
