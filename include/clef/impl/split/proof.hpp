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

} // namespace proof

CLEF_COLD SourceFacts prove_kernels(std::string_view source, std::string_view options,
                                    const std::vector<std::string>& kernels) {
    using proof::Effects;
    SourceFacts facts{std::vector<KernelFacts>(kernels.size())};
    if (source.size() > longest_proved_source) {
        facts.obstacle = "it is too long";
        return facts;
    }
    proof::Symbols symbols{proof::steps_for(source.size())};
    proof::Preprocessor preprocessor{symbols};
    const std::string prelude = proof::prelude_for(options, symbols);
    preprocessor.read(prelude);
    preprocessor.read(source);
    const proof::DeclarationReader reader{preprocessor.result(), symbols};
    proof::Ids names;
    for (const std::string& kernel : kernels) {
        names.push_back(symbols.id_of(kernel));
    }
    facts.obstacle = symbols.obstacle();
    if (facts.obstacle) {
        return facts;
    }
    const proof::Reach reach{reader.declarations(), symbols};
    for (std::size_t i = 0; i < names.size(); ++i) {
        const unsigned effects = symbols[names[i]].has_body ? reach.effects_of(names[i]) : Effects::is_unread;
        const bool loops = (effects & Effects::loops) != 0;
        const bool may_wait = loops && (effects & Effects::shares) != 0;
        if ((effects & Effects::is_unread) == 0) {
            facts.kernels[i] = {(effects & Effects::sees_groups) == 0 && !may_wait, loops,
                                reach.private_bytes_of(names[i])};
        }
    }
    return facts;
}

} // namespace clef::detail
