// Preprocesses OpenCL C without knowing which macros the driver has predefined: any name may be one. A conditional
// that depends on such a name becomes a choice between its branches, and after it a macro may have the definition
// that any of them left.
#pragma once

#include <clef/impl/split/constant.hpp>
#include <clef/impl/split/expander.hpp>

namespace clef::detail::proof {

class Preprocessor {
public:
    CLEF_COLD explicit Preprocessor(Symbols& symbols) : symbols_(symbols), expander_(symbols) {
        // Every compiler of OpenCL C has the first, and an option for another language spoils the proof.
        set_definitions(symbols_.id_of("__OPENCL_VERSION__"), Ids(1, drivers_macro));
        set_definitions(symbols_.id_of("__cplusplus"), Ids(1, undefined));
    }

    /// Adds a text, which must close its own conditionals and comments.
    CLEF_COLD void read(std::string_view text) {
        tokens_ = Tokenizer{text};
        for (Token token = tokens_.next(); token.kind != Token::Kind::end && !symbols_.obstacle();
             token = tokens_.next()) {
            if (token.starts_directive()) {
                expand_code();
                read_directive();
            } else if (!token.ends_line() && is_live()) {
                code_.push_back(id_of(token));
            }
        }
        expand_code();
        if (tokens_.met_ambiguity() || tokens_.met_unclosed_comment() || !conditionals_.empty()) {
            symbols_.give_up("compilers could read it in different ways, or it ends early");
        }
    }

    [[nodiscard]] CLEF_COLD const Ids& result() const noexcept { return result_; }

    /// The X of the `#ifdef X` or `#ifndef X` whose choice starts at this position of the result, or `no_symbol`.
    [[nodiscard]] CLEF_COLD Id name_tested_at(std::size_t position) const noexcept {
        for (std::size_t i = choice_positions_.size(); i > 0; --i) {
            if (choice_positions_[i - 1] == position) {
                return choice_names_[i - 1];
            }
        }
        return no_symbol;
    }

private:
    /// An #if whose #endif is yet to come.
    struct Conditional {
        /// Whether a build may compile the branch at hand.
        bool is_live = false;
        /// Whether every build has taken one of the branches so far, or skips them all.
        bool is_settled = false;
        /// Whether its branches are the alternatives of a choice.
        bool is_choice = false;
        /// Whether the branch at hand has an #error. The program was built, so its build didn't take that one.
        bool has_error = false;
        /// The X of a first test `#ifdef X` or `#ifndef X`, and whether it asks that X be defined.
        Id tested = no_symbol;
        bool wants_defined = false;
        /// The sizes of `changed_names_` and `result_` at the start of the branch at hand.
        std::size_t first_change = 0;
        std::size_t first_token = 0;
        Id alternative_count = 0;
        /// For each name that an alternative has changed: the name, and what it was at that alternative's end.
        Ids names;
        std::vector<Ids> outcomes;
    };

    [[nodiscard]] CLEF_COLD bool is_live() const noexcept {
        return conditionals_.empty() || conditionals_.back().is_live;
    }

    CLEF_COLD Id id_of(const Token& token) {
        const std::string spelled = token.spelling();
        // These start the characters that are blanks to a compiler, and a backslash spells a letter in a second way.
        constexpr std::string_view unclear =
            "\\ \xC2\x85 \xC2\xA0 \xE1\x9A \xE1\xA0 \xE2\x80 \xE2\x81 \xE3\x80 \xEF\xBB";
        bool is_plain = true;
        for (const char letter : token.kind == Token::Kind::literal ? std::string_view{} : spelled) {
            is_plain = is_plain && letter != '\\' && static_cast<unsigned char>(letter) < 128;
        }
        if (!is_plain && matches_any(spelled, unclear, true)) {
            symbols_.give_up("its code has a backslash, or a blank beyond ASCII");
        }
        symbols_.spend(1);
        return symbols_.id_of(spelled, token.kind);
    }

    /// Takes the rest of a directive, with its line's end.
    CLEF_COLD Ids take_line() {
        Ids line;
        for (Token token = tokens_.next(); !token.ends_line() && !symbols_.obstacle(); token = tokens_.next()) {
            line.push_back(id_of(token));
        }
        return line;
    }

    CLEF_COLD void skip_line() noexcept {
        while (!tokens_.next().ends_line()) {
        }
    }

    CLEF_COLD void expand_code() {
        expander_.expand(code_, result_);
        code_.clear();
    }

    CLEF_COLD void read_directive() {
        if (tokens_.peek().ends_line()) {
            return;
        }
        const Token token = tokens_.next();
        const std::string name = token.spelling();
        if (has_word("if ifdef ifndef", name)) {
            open_conditional(name);
        } else if (has_word("elif else endif", name)) {
            continue_conditional(name);
        } else if (has_word("error warning", name)) {
            tokens_.skip_message();
            if (name == "error" && !conditionals_.empty() && conditionals_.back().is_choice && is_live()) {
                conditionals_.back().has_error = true;
            }
        } else if (name.starts_with("elif")) {
            symbols_.give_up("only some compilers know #elifdef");
        } else if (!is_live() || name == "line" || token.kind == Token::Kind::number) {
            skip_line();
        } else if (name == "define") {
            define();
        } else if (name == "undef") {
            set_definitions(id_of(tokens_.peek()), Ids(1, undefined));
            skip_line();
        } else if (name == "pragma") {
            if (!is_plain_pragma(tokens_, symbols_)) {
                result_.push_back(symbols_.id_of("_Pragma"));
                result_.push_back(symbols_.id_of("(", Token::Kind::punctuator));
                result_.push_back(symbols_.id_of("\"unknown\"", Token::Kind::literal));
                result_.push_back(symbols_.id_of(")", Token::Kind::punctuator));
            }
            skip_line();
        } else {
            symbols_.give_up("it has an #include or an unknown directive");
        }
    }

    CLEF_COLD void define() {
        const Id name = id_of(tokens_.next());
        Macro macro;
        macro.takes_arguments = !tokens_.peek().follows_blank && tokens_.take("(");
        const Ids line = take_line();
        std::string key = macro.takes_arguments ? "(" : "";
        Ids parameters;
        bool is_in_body = !macro.takes_arguments;
        for (const Id token : line) {
            const std::string_view text = symbols_[token].text;
            key.append(" ").append(text);
            if (is_in_body) {
                macro.body.push_back(as_in_body(token, parameters));
            } else if (text == "...") {
                macro.is_variadic = true;
                // In `rest...`, that name stands for the last arguments.
                if (key.ends_with("( ...") || key.ends_with(", ...")) {
                    parameters.push_back(symbols_.id_of("__VA_ARGS__"));
                }
            } else if (symbols_[token].kind == Token::Kind::word) {
                parameters.push_back(token);
            }
            is_in_body = is_in_body || text == ")";
        }
        macro.parameter_count = static_cast<Id>(parameters.size());
        // A driver's own macros are written with such names.
        if (matches_any(symbols_[name].text, "_cl_ __builtin") || symbols_[name].kind != Token::Kind::word) {
            symbols_.give_up("it defines a name of the driver's");
        }
        symbols_[name].is_macro = true;
        set_definitions(name, Ids(1, expander_.add(macro, key)));
    }

    CLEF_COLD Id as_in_body(Id token, const Ids& parameters) noexcept {
        for (Id i = 0; i < parameters.size() && symbols_.spend(1); ++i) {
            if (parameters[i] == token) {
                return i | Macro::parameter_bit;
            }
        }
        return token;
    }

    CLEF_COLD Ids definitions_of(Id name) {
        Ids definitions = symbols_[name].definitions;
        if (definitions.empty()) {
            definitions.push_back(undefined);
            definitions.push_back(drivers_macro);
        }
        symbols_.spend(definitions.size());
        return definitions;
    }

    CLEF_COLD void set_definitions(Id name, const Ids& definitions) {
        changed_names_.push_back(name);
        earlier_definitions_.push_back(symbols_[name].definitions);
        symbols_[name].definitions = definitions;
        symbols_.spend(definitions.size() + steps_per_change);
    }

    /// 1, 0 or unknown.
    CLEF_COLD Value is_defined(Id name) {
        const Ids definitions = definitions_of(name);
        if (!contains(definitions, undefined)) {
            return 1;
        }
        return definitions.size() == 1 ? 0 : unknown;
    }

    /// Records what entering a branch shows of the name that the first test asks for.
    CLEF_COLD void assume_defined(Id name, bool is_defined) {
        Ids definitions;
        for (const Id definition : definitions_of(name)) {
            if ((definition != undefined) == is_defined) {
                definitions.push_back(definition);
            }
        }
        set_definitions(name, definitions);
    }

    /// The value of an #if's expression: 1, 0 or unknown.
    CLEF_COLD Value evaluate(const Ids& line) {
        Ids answered;
        for (std::size_t i = 0; i < line.size(); ++i) {
            if (symbols_[line[i]].text != "defined" || i + 1 == line.size()) {
                answered.push_back(line[i]);
                continue;
            }
            const bool has_brackets = symbols_[line[i + 1]].sign == '(' && i + 3 < line.size();
            const Value value = is_defined(line[i + (has_brackets ? 2 : 1)]);
            answered.push_back(value == unknown ? symbols_.id_of("\"unknown\"", Token::Kind::literal)
                                                : symbols_.id_of(concat(value), Token::Kind::number));
            i += has_brackets ? 3 : 1;
        }
        Ids expanded;
        expander_.expand(answered, expanded, true);
        const ValueRange range = values_of(expanded, symbols_);
        if (range.least == unknown || (range.least != range.most && range.least <= 0 && range.most >= 0)) {
            return unknown;
        }
        return Value{range.least != 0};
    }

    /// Finds the name in a test that only asks whether it is defined, such as `!defined(X)`.
    CLEF_COLD void find_tested_name(const Ids& line, Conditional& conditional) {
        std::string form;
        Id name = no_symbol;
        for (const Id token : line) {
            const Symbol& symbol = symbols_[token];
            const bool is_name = symbol.kind == Token::Kind::word && symbol.text != "defined";
            name = is_name ? token : name;
            form += is_name ? "X" : symbol.text;
        }
        if (has_word("definedX defined(X) !definedX !defined(X) !(definedX) !(defined(X))", form)) {
            conditional.tested = name;
            conditional.wants_defined = form[0] != '!';
        }
    }

    /// Whether the name just tested is a header's guard, which is taken not to be the driver's: it is named as guards
    /// are, and the next line defines it.
    CLEF_COLD bool is_new_guard(Id name) {
        std::string_view text = symbols_[name].text;
        Tokenizer ahead = tokens_;
        while (ahead.peek().kind == Token::Kind::line_end) {
            ahead.next();
        }
        const bool is_defined_next = ahead.take("#") && ahead.take("define") && ahead.take(text);
        text = text.substr(0, text.find_last_not_of('_') + 1);
        const bool is_named_so = has_word("H h HPP CL CLH INC INCLUDED GUARD", text.substr(text.rfind('_') + 1)) &&
                                 text.find("OPENCL") == std::string_view::npos;
        return symbols_[name].definitions.empty() &&
               ((is_defined_next && is_named_so) || text.starts_with("CLEF_ONCE_"));
    }

    CLEF_COLD void open_conditional(std::string_view directive) {
        const bool is_reached = is_live();
        Conditional& conditional = conditionals_.emplace_back();
        conditional.is_settled = !is_reached;
        if (conditionals_.size() > most_depth * 2) {
            symbols_.give_up("its conditionals nest too deeply");
        }
        if (!is_reached) {
            skip_line();
            return;
        }
        const Ids line = take_line();
        if (directive == "if") {
            find_tested_name(line, conditional);
        } else if (!line.empty()) {
            conditional.tested = line[0];
            conditional.wants_defined = directive == "ifdef";
        }
        if (conditional.tested == no_symbol) {
            enter_branch(evaluate(line));
            return;
        }
        const bool is_guard = !conditional.wants_defined && is_new_guard(conditional.tested);
        const Value value = is_guard ? 0 : is_defined(conditional.tested);
        enter_branch(value == unknown ? unknown : Value{(value == 1) == conditional.wants_defined});
        if (value == unknown) {
            assume_defined(conditional.tested, conditional.wants_defined);
        } else {
            conditional.tested = no_symbol;
        }
    }

    CLEF_COLD void enter_branch(Value test) {
        Conditional& conditional = conditionals_.back();
        conditional.is_live = test != 0;
        conditional.is_settled = test == 1;
        conditional.first_change = changed_names_.size();
        conditional.first_token = result_.size();
        if (test == unknown && !conditional.is_choice) {
            conditional.is_choice = true;
            choice_positions_.push_back(static_cast<Id>(result_.size()));
            choice_names_.push_back(conditional.tested);
            result_.push_back(choice_begin);
            ++conditional.first_token;
        }
    }

    /// Puts the definitions back as they were before the branch at hand, if it is one of several that may be taken.
    CLEF_COLD void leave_branch() {
        Conditional& conditional = conditionals_.back();
        const bool counts = conditional.is_live && !conditional.has_error;
        conditional.is_live = conditional.has_error = false;
        if (!conditional.is_choice) {
            return;
        }
        // A name that the branch has changed twice has its outcome taken once, before either change is undone.
        ++branch_count_;
        for (; changed_names_.size() > conditional.first_change; changed_names_.pop_back()) {
            const Id name = changed_names_.back();
            if (counts && symbols_[name].last_branch != branch_count_) {
                symbols_[name].last_branch = branch_count_;
                conditional.names.push_back(name);
                conditional.outcomes.push_back(definitions_of(name));
            }
            symbols_[name].definitions = earlier_definitions_.back();
            earlier_definitions_.pop_back();
        }
        if (counts) {
            ++conditional.alternative_count;
            result_.push_back(choice_next);
        } else {
            result_.erase(result_.begin() + static_cast<std::ptrdiff_t>(conditional.first_token), result_.end());
        }
        conditional.first_token = result_.size();
    }

    CLEF_COLD void continue_conditional(std::string_view directive) {
        if (conditionals_.empty()) {
            symbols_.give_up("it has a stray #else or #endif");
            return;
        }
        leave_branch();
        const Conditional& conditional = conditionals_.back();
        const bool has_test = directive == "elif" && !conditional.is_settled;
        const Value test = has_test ? evaluate(take_line()) : 1;
        if (!has_test) {
            skip_line();
        }
        // An #endif ends an empty last branch, for the builds that took no other.
        if (!conditional.is_settled) {
            enter_branch(test);
            if (test != 0 && conditional.tested != no_symbol) {
                assume_defined(conditional.tested, !conditional.wants_defined);
            }
        }
        if (directive == "endif") {
            leave_branch();
            close_conditional();
        }
    }

    /// Gives each name all the definitions that it has at the end of any alternative.
    CLEF_COLD void close_conditional() {
        const Conditional& conditional = conditionals_.back();
        if (conditional.is_choice && conditional.alternative_count == 0) {
            result_.pop_back();
        } else if (conditional.is_choice) {
            result_.back() = choice_end;
        }
        for (const Id name : conditional.names) {
            ++symbols_[name].outcome_count;
        }
        for (std::size_t i = 0; i < conditional.names.size(); ++i) {
            const Id name = conditional.names[i];
            Id& count = symbols_[name].outcome_count;
            // The name's earlier definitions last, unless every alternative has changed it.
            if (count != 0) {
                set_definitions(name, count < conditional.alternative_count ? definitions_of(name) : Ids{});
                count = 0;
            }
            symbols_.unite(symbols_[name].definitions, conditional.outcomes[i]);
        }
        conditionals_.pop_back();
    }

    /// A change takes the memory of many tokens.
    static constexpr std::size_t steps_per_change = 8;

    Symbols& symbols_;
    Expander expander_;
    Tokenizer tokens_{""};
    /// The code since the last directive.
    Ids code_;
    Ids result_;
    /// Where each conditional's choice starts in the result, and the name that it tests.
    Ids choice_positions_;
    Ids choice_names_;
    std::vector<Conditional> conditionals_;
    /// Each change of a name's definitions, with those that it had before.
    Ids changed_names_;
    std::vector<Ids> earlier_definitions_;
    Id branch_count_ = 0;
};

} // namespace clef::detail::proof
