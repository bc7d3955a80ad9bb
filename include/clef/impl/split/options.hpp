// Turns a build's options into the directives that they stand for.
#pragma once

#include <clef/impl/split/symbols.hpp>

namespace clef::detail::proof {

/// A test that the preprocessor can't decide.
inline constexpr std::string_view undecided_if = "#if \"unknown\"\n";

/// Takes an option, with any further words that its double quotes hold. Some drivers heed no quotes, so it gives up
/// where those words would be options of their own.
CLEF_COLD std::string take_option(std::string_view& options, Symbols& symbols) {
    std::string option;
    bool is_quoted = false;
    do {
        const std::string_view word = take_word(options);
        if (is_quoted && (word.empty() || word[0] == '-' || word[0] == '@')) {
            symbols.give_up("drivers could split its options in different ways");
            break;
        }
        option.append(is_quoted ? " " : "").append(word);
        for (const char letter : word) {
            is_quoted = is_quoted != (letter == '"');
        }
    } while (is_quoted);
    return option;
}

/// The #define for the operand of a -D. Only some drivers take its quotes away, so with any it has both readings.
CLEF_COLD std::string directive_for(std::string operand) {
    const std::size_t equals = operand.find('=');
    operand = equals == std::string::npos ? operand + " 1" : operand.replace(equals, 1, " ");
    std::string unquoted;
    for (const char letter : operand) {
        unquoted.append(letter == '"' ? 0 : 1, letter);
    }
    if (unquoted == operand) {
        return concat("#define ", operand, '\n');
    }
    return concat(undecided_if, "#define ", operand, "\n#else\n#define ", unquoted, "\n#endif\n");
}

/// A #define for each -D. It gives up at any option that could bring in other code, or another language.
CLEF_COLD std::string directives_for(std::string_view options, Symbols& symbols) {
    std::string directives;
    for (std::string option = take_option(options, symbols); !option.empty(); option = take_option(options, symbols)) {
        const bool is_define = option.starts_with("-D");
        if (option == "-D" || option == "-I") {
            option += take_option(options, symbols);
        }
        const bool is_plain = has_word("-w -Werror -g", option) || matches_any(option, "-D -I") ||
                              (option.starts_with("-cl-") && option.find('+') == std::string::npos);
        // A folder's name may have backslashes, though none that could escape a blank or a quote.
        const bool has_escape = option.find(is_define ? "\\" : "\\\"") != std::string::npos || option.ends_with('\\');
        const bool has_comment = is_define && option.find("/*") != std::string::npos;
        if (!is_plain || has_escape || has_comment || option.find('\'') != std::string::npos) {
            symbols.give_up("it has an option that Clef doesn't know");
        }
        if (is_define) {
            directives += directive_for(option.substr(2));
        }
    }
    return directives;
}

} // namespace clef::detail::proof
