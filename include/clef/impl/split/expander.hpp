// Expands macros as a compiler does. Where a name has several possible definitions, it gives a choice between the
// results of all of them.
#pragma once

#include <clef/impl/split/symbols.hpp>

namespace clef::detail::proof {

struct Macro {
    /// In a body, the parameter at a position is that position with this bit.
    static constexpr Id parameter_bit = Id{1} << 31U;

    bool takes_arguments = false;
    bool is_variadic = false;
    Id parameter_count = 0;
    Ids body;
};

class Expander {
public:
    CLEF_COLD explicit Expander(Symbols& symbols) : symbols_(symbols) {}

    /// Gives a macro its number. `key` is its parameters and body as text, so that equal macros share one.
    CLEF_COLD Id add(const Macro& macro, std::string_view key) {
        const Id id = symbols_.id_of(concat("#define", key), Token::Kind::end);
        if (symbols_[id].definitions.empty()) {
            symbols_[id].definitions.push_back(static_cast<Id>(macros_.size()));
            macros_.push_back(macro);
        }
        return symbols_[id].definitions[0];
    }

    /// Expands the text between two directives, or with `is_condition` that of an #if.
    CLEF_COLD void expand(const Ids& text, Ids& out, bool is_condition = false) {
        is_condition_ = is_condition;
        for (std::size_t position = 0; position < text.size() && !symbols_.obstacle();) {
            if (symbols_[text[position]].is_macro) {
                position = expand_each_way(text, position, out);
            } else {
                out.push_back(text[position++]);
            }
        }
    }

private:
    /// Marks a name that was met inside its own expansion, and so is never expanded.
    static constexpr Id painted_bit = Id{1} << 31U;
    /// Marks the end of this name's expansion, among the pending tokens.
    static constexpr Id ending_bit = Id{1} << 30U;
    /// How many results one use of a macro may have.
    static constexpr std::size_t most_ways = 256;

    struct Input {
        const Ids& text;
        std::size_t position = 0;
        /// What macros have been replaced by. It comes before the rest of the text, and from its back.
        Ids pending{};
    };

    CLEF_COLD Symbol& symbol(Id token) noexcept { return symbols_[token & ~painted_bit]; }

    /// Expands the macro at `start` once for each way of picking definitions. Returns where the text goes on.
    CLEF_COLD std::size_t expand_each_way(const Ids& text, std::size_t start, Ids& out) {
        const std::size_t out_start = out.size();
        std::size_t end = start + 1;
        std::size_t ways = 0;
        Ids previous;
        do {
            Input input{text, start};
            Ids result;
            scan(input, end, result, 0);
            if (input.position > end && ways > 0) {
                // This way has taken arguments that the others haven't. All must cover the same text.
                end = input.position;
                ways = 0;
                out.erase(out.begin() + static_cast<std::ptrdiff_t>(out_start), out.end());
                restart_picks();
                continue;
            }
            end = input.position;
            is_choice_ = !picked_names_.empty();
            if (ways == 0 || result != previous) {
                write_alternative(result, ways == 0, out);
            }
            previous = result;
            if (++ways > most_ways) {
                symbols_.give_up("a macro can be expanded in too many ways");
            }
        } while (!symbols_.obstacle() && (ways == 0 || pick_next()));
        if (is_choice_) {
            out.push_back(choice_end);
        }
        return end;
    }

    CLEF_COLD void write_alternative(const Ids& tokens, bool is_first, Ids& out) const {
        if (is_choice_) {
            out.push_back(Id{is_first ? choice_begin : choice_next});
        }
        for (const Id token : tokens) {
            out.push_back(token & ~painted_bit);
        }
    }

    CLEF_COLD void restart_picks() noexcept {
        picked_names_.clear();
        picks_.clear();
    }

    /// Counts through the picks as an odometer does. Returns false after the last, with none left.
    CLEF_COLD bool pick_next() {
        while (!picks_.empty() && ++picks_.back() == ways_of(picked_names_.back()).size()) {
            picks_.pop_back();
            picked_names_.pop_back();
        }
        return !picks_.empty();
    }

    /// What a name may be here. A driver's macro stays a name to the proof, as an undefined one does. In code, one that
    /// the source supplies where it is missing, such as `#ifndef TILE`, is taken to be the source's own.
    CLEF_COLD Ids ways_of(Id name) {
        Ids ways;
        bool stays = false;
        for (const Id definition : symbols_[name].definitions) {
            if (definition > drivers_macro) {
                ways.push_back(definition);
            } else {
                stays = stays || definition == undefined || is_condition_ || symbols_[name].meaning.is_built_in;
            }
        }
        if (stays || ways.empty()) {
            ways.push_back(undefined);
        }
        return ways;
    }

    /// The definition that this way gives a name.
    CLEF_COLD Id definition_of(Id name) {
        symbols_.spend(symbols_[name].definitions.size() + picks_.size());
        const Ids ways = ways_of(name);
        if (ways.size() == 1) {
            return ways[0];
        }
        for (std::size_t i = 0; i < picks_.size(); ++i) {
            if (picked_names_[i] == name) {
                return ways[picks_[i]];
            }
        }
        picked_names_.push_back(name);
        picks_.push_back(Id{0});
        return ways[0];
    }

    CLEF_COLD void end_expansions(Input& input) noexcept {
        for (; !input.pending.empty() && (input.pending.back() & ending_bit) != 0; input.pending.pop_back()) {
            symbols_[input.pending.back() & ~ending_bit].is_expanding = false;
        }
    }

    /// The next token, or `no_symbol` at the end.
    CLEF_COLD Id peek(Input& input) noexcept {
        end_expansions(input);
        if (!input.pending.empty()) {
            return input.pending.back();
        }
        return input.position < input.text.size() ? input.text[input.position] : no_symbol;
    }

    CLEF_COLD Id take(Input& input) noexcept {
        const Id token = peek(input);
        if (!input.pending.empty()) {
            input.pending.pop_back();
        } else if (token != no_symbol) {
            ++input.position;
        }
        return symbol(token).is_expanding ? token | painted_bit : token;
    }

    /// Expands the input up to `end`, and beyond it as far as a macro's arguments reach.
    CLEF_COLD void scan(Input& input, std::size_t end, Ids& out, std::size_t depth) {
        if (depth > most_depth) {
            symbols_.give_up("macros' arguments nest too deeply");
        }
        for (; (!input.pending.empty() || input.position < end) && symbols_.spend(1); end_expansions(input)) {
            const Id token = take(input);
            const bool may_expand = (token & painted_bit) == 0 && symbol(token).is_macro;
            const Macro& macro = macros_[may_expand ? definition_of(token) : undefined];
            if (macro.takes_arguments && depth == 0 && !is_condition_ && peek(input) == no_symbol) {
                symbols_.give_up("a directive follows a macro's name");
            }
            if (&macro == macros_.data() || (macro.takes_arguments && symbol(peek(input)).sign != '(')) {
                out.push_back(token);
                continue;
            }
            const Ids replacement = substitute(macro, take_arguments(macro, input), depth);
            symbols_[token].is_expanding = true;
            input.pending.push_back(token | ending_bit);
            for (std::size_t i = replacement.size(); i > 0; --i) {
                input.pending.push_back(replacement[i - 1]);
            }
        }
    }

    /// A list for each parameter. With the wrong number of arguments no build gets here, so any result will do.
    CLEF_COLD std::vector<Ids> take_arguments(const Macro& macro, Input& input) {
        std::vector<Ids> arguments(macro.parameter_count + 1);
        if (!macro.takes_arguments) {
            return arguments;
        }
        take(input);
        Id index = 0;
        for (std::size_t open = 1; symbols_.spend(1);) {
            const Id token = take(input);
            const char sign = symbol(token).sign;
            open += sign == '(' ? 1U : 0U;
            open -= sign == ')' ? 1U : 0U;
            if (token == no_symbol) {
                symbols_.give_up("a directive stands among a macro's arguments");
            } else if (open == 0) {
                break;
            } else if (sign == ',' && open == 1 && index + (macro.is_variadic ? 1 : 0) < macro.parameter_count) {
                ++index;
            } else {
                arguments[index].push_back(token);
            }
        }
        // The spare list tells that the last arguments are missing, and not just empty.
        if (macro.is_variadic && index + 1 < macro.parameter_count) {
            arguments.back().push_back(no_symbol);
        }
        return arguments;
    }

    [[nodiscard]] CLEF_COLD bool is_operator(const Macro& macro, std::size_t index, std::string_view text) noexcept {
        return index < macro.body.size() && (macro.body[index] & Macro::parameter_bit) == 0 &&
               symbols_[macro.body[index]].text == text;
    }

    /// A macro's body, with the arguments in place and each # and ## applied.
    CLEF_COLD Ids substitute(const Macro& macro, const std::vector<Ids>& arguments, std::size_t depth) {
        std::vector<Ids> expanded(arguments.size());
        Ids result;
        // Whether a ## joins the next piece to the result's last token, and whether the piece before it was empty.
        bool pastes = false;
        bool was_empty = true;
        for (std::size_t i = 0; i < macro.body.size() && symbols_.spend(1); ++i) {
            if (is_operator(macro, i, "__VA_OPT__")) {
                symbols_.give_up("only some compilers know __VA_OPT__");
            }
            if (is_operator(macro, i, "##")) {
                pastes = true;
                continue;
            }
            const bool is_quoted = macro.takes_arguments && is_operator(macro, i, "#") && i + 1 < macro.body.size();
            const Id token = macro.body[is_quoted ? ++i : i];
            const Id index = token & ~Macro::parameter_bit;
            Ids piece;
            if (token == index) {
                piece.push_back(token);
            } else if (is_quoted) {
                piece.push_back(quote(arguments[index]));
            } else if (pastes || is_operator(macro, i + 1, "##")) {
                piece = arguments[index];
            } else {
                piece = expand_argument(arguments[index], expanded[index], depth);
            }
            const bool is_rest = macro.is_variadic && token != index && index + 1 == macro.parameter_count;
            if (pastes && !was_empty) {
                paste(result, piece, is_rest && !arguments.back().empty());
            } else {
                append(result, piece);
            }
            symbols_.spend(piece.size());
            was_empty = (piece.empty() && (was_empty || !pastes)) || result.empty();
            pastes = false;
        }
        return result;
    }

    CLEF_COLD const Ids& expand_argument(const Ids& argument, Ids& expanded, std::size_t depth) {
        if (expanded.empty()) {
            Input input{argument};
            scan(input, argument.size(), expanded, depth + 1);
        }
        return expanded;
    }

    /// A string of the tokens. Only its first words and its length matter, so nothing in it is escaped.
    CLEF_COLD Id quote(const Ids& tokens) {
        std::string text = "\"";
        for (const Id token : tokens) {
            text.append(symbols_.spend(symbol(token).text.size()) ? symbol(token).text : "") += ' ';
        }
        return symbols_.id_of(text += '"', Token::Kind::literal);
    }

    /// Appends a piece, and makes one token of the two that meet. With `is_missing`, it takes a comma away instead,
    /// as compilers do for `, ## __VA_ARGS__`.
    CLEF_COLD void paste(Ids& result, const Ids& piece, bool is_missing) {
        if (piece.empty()) {
            if (is_missing && symbol(result.back()).sign == ',') {
                result.pop_back();
            }
            return;
        }
        const std::string text = concat(symbol(result.back()).text, symbol(piece[0]).text);
        const Token joined = Tokenizer{text}.next();
        const bool is_one = symbols_.spend(text.size()) && joined.text.size() == text.size();
        if (is_one) {
            result.back() = symbols_.id_of(joined.spelling(), joined.kind);
            symbols_[result.back()].is_pasted = true;
        }
        for (std::size_t i = is_one ? 1 : 0; i < piece.size(); ++i) {
            result.push_back(piece[i]);
        }
    }

    Symbols& symbols_;
    /// The first two only hold the places of `undefined` and `drivers_macro`.
    std::vector<Macro> macros_ = std::vector<Macro>(2);
    /// The names with several definitions that this way has met, and which of its ways_of() each has.
    Ids picked_names_;
    Ids picks_;
    bool is_choice_ = false;
    bool is_condition_ = false;
};

} // namespace clef::detail::proof
