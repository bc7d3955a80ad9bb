// A source file, cut at the directives that matter to its includes.
#pragma once

#include <clef/detail/text/tokenizer.hpp>
#include <clef/impl/source/limits.hpp>

#include <algorithm>
#include <charconv>
#include <deque>
#include <optional>
#include <vector>

namespace clef::detail::source {

/// The text as a string literal.
CLEF_COLD std::string literal(std::string_view text) {
    std::string spelled = "\"";
    for (const char letter : text) {
        if (static_cast<unsigned char>(letter) < ' ') {
            spelled += {'\\', '0', static_cast<char>('0' + letter / 8), static_cast<char>('0' + letter % 8)};
        } else {
            const bool may_be_trigraph = letter == '?' && spelled.back() == '?';
            spelled.append(letter == '"' || letter == '\\' || may_be_trigraph ? "\\" : "") += letter;
        }
    }
    return spelled + '"';
}

/// The text without a byte order mark, and with \n at the end of every line.
CLEF_INLINE std::string normalized(std::string_view text) {
    text = without_byte_order_mark(text);
    std::string plain;
    plain.reserve(text.size() + 2);
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\r') {
            plain += text[i];
        } else if (i + 1 == text.size() || text[i + 1] != '\n') {
            plain += '\n';
        }
    }
    plain += plain.ends_with('\n') ? "" : "\n";
    // After a last backslash, an empty line keeps the next file from being joined on.
    const std::size_t last = plain.find_last_not_of(" \t\f\v\n");
    plain += last != std::string::npos && plain[last] == '\\' ? "\n" : "";
    return plain;
}

/// The operand of an #include.
struct HeaderName {
    std::string name;
    bool is_quoted;

    [[nodiscard]] std::string spelling() const { return is_quoted ? '"' + name + '"' : '<' + name + '>'; }
};

/// Gives nothing, and takes nothing, unless "name" or <name> comes next.
CLEF_COLD std::optional<HeaderName> take_header_name(Tokenizer& tokens) {
    const std::string spelled = tokens.take_header_name().spelling();
    if (spelled.empty()) {
        return std::nullopt;
    }
    return HeaderName{spelled.substr(1, spelled.size() - 2), spelled[0] == '"'};
}

CLEF_COLD std::optional<HeaderName> header_name_in(std::string_view operands) {
    Tokenizer tokens{operands};
    return take_header_name(tokens);
}

/// An expression that asks only whether a macro is defined, such as `!(defined X)`.
struct MacroTest {
    /// It is empty for any other expression.
    std::string_view macro;
    bool is_negated = false;
};

CLEF_INLINE MacroTest macro_test(std::string_view expression) {
    Tokenizer tokens{expression};
    std::ptrdiff_t open_brackets = 0;
    bool is_negated = false;
    Token token = tokens.next();
    for (; token.is("(") || token.is("!"); token = tokens.next()) {
        open_brackets += token.is("(") ? 1 : 0;
        is_negated = is_negated != token.is("!");
    }
    if (!token.is("defined")) {
        return {};
    }
    open_brackets += tokens.take("(") ? 1 : 0;
    const Token macro = tokens.next();
    while (tokens.take(")")) {
        --open_brackets;
    }
    const bool is_test = macro.kind == Token::Kind::word && open_brackets == 0 && tokens.next().ends_line();
    return is_test ? MacroTest{macro.text, is_negated} : MacroTest{};
}

/// The X of `!defined X`. It is empty for any other expression.
CLEF_COLD std::string_view macro_tested_for_absence(std::string_view expression) {
    const MacroTest test = macro_test(expression);
    return test.is_negated ? test.macro : std::string_view{};
}

/// A line, as a build's log gives it.
struct Place {
    /// A string literal.
    std::string_view file;
    std::size_t line;

    [[nodiscard]] std::string directive() const { return concat("#line ", line, ' ', file, '\n'); }
    [[nodiscard]] std::string words() const { return concat("line ", line, " of ", file); }
};

/// A directive, with the code before it. Its views are of texts that its File holds.
struct Directive {
    /// #ifdef and #ifndef count as #if, and #else as `#elif 1`. A `restore` is a `#pragma pop_macro`. An `end` holds
    /// the code after a file's last directive.
    enum class Kind { if_, elif, endif, define, undef, restore, include, once, end };

    Kind kind;
    /// The text since the directive before.
    std::string_view code_before;
    /// From the # to the line's end. It is empty for a directive that the file doesn't spell.
    std::string_view spelling;
    /// One space stands for the blanks and comments between two of these tokens.
    std::string operands;
    Place place;
    std::size_t next_line;
    /// Whether `code_before` has more than blanks and comments.
    bool follows_code = false;
    /// For #if and #elif, the index of the directive that ends the branch.
    std::size_t branch_end = 0;
    /// Whether this is the #if or the #define of an include guard.
    bool is_guard = false;
};

/// A source file. Its directives point into it, so it can't be copied or moved.
class File {
    using Kind = Directive::Kind;

public:
    File(std::string name, std::string_view text) : name_(std::move(name)), literal_names_{literal(name_)} {
        if (text.find('\0') != std::string_view::npos) {
            fault_ = literal(name_) + " holds a zero byte, so it is not OpenCL C in UTF-8; it may be UTF-16 or SPIR-V";
            return;
        }
        text_ = normalized(text);
        read();
        if (count(Kind::once) != 0) {
            replace_pragma_once(concat("CLEF_ONCE_", std::hash<std::string>{}(name_ + text_)));
        }
        include_count_ = count(Kind::include);
        if (fault_.empty() && pair_conditionals()) {
            mark_guards();
        }
    }
    File(const File&) = delete;
    File& operator=(const File&) = delete;

    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    /// Why no compiler would accept the file. It is empty if nothing is known to be wrong.
    [[nodiscard]] const std::string& fault() const noexcept { return fault_; }
    [[nodiscard]] const std::vector<Directive>& directives() const noexcept { return directives_; }

    [[nodiscard]] Place start() const noexcept { return {literal_names_.front(), 1}; }
    [[nodiscard]] std::size_t include_count() const noexcept { return include_count_; }

    /// Whether it has an #include, or tests for a header.
    [[nodiscard]] bool includes_others() const noexcept {
        return include_count_ > 0 || std::any_of(directives_.begin(), directives_.end(), [](const Directive& each) {
                   return each.operands.find("__has_include") != std::string::npos;
               });
    }

    [[nodiscard]] bool is_guarded_by(std::string_view macro) const noexcept {
        return std::find(guards_.begin(), guards_.end(), macro) != guards_.end();
    }

private:
    [[nodiscard]] std::size_t count(Kind kind) const noexcept {
        const auto is_of_kind = [kind](const Directive& directive) { return directive.kind == kind; };
        return static_cast<std::size_t>(std::count_if(directives_.begin(), directives_.end(), is_of_kind));
    }

    /// Rewrites the operands of a conditional as those of an #if. Gives nothing for a directive that doesn't matter.
    static std::optional<Kind> classify(std::string_view word, std::string& operands) {
        if (word == "ifdef" || word == "ifndef" || word == "elifdef" || word == "elifndef") {
            operands.insert(0, word.ends_with("ndef") ? "!defined " : "defined ");
        } else if (word == "else") {
            operands = "1";
        }
        using Row = std::pair<std::string_view, Kind>;
        for (const auto& [spelled, kind] :
             {Row{"if", Kind::if_}, Row{"ifdef", Kind::if_}, Row{"ifndef", Kind::if_}, Row{"elif", Kind::elif},
              Row{"elifdef", Kind::elif}, Row{"elifndef", Kind::elif}, Row{"else", Kind::elif},
              Row{"endif", Kind::endif}, Row{"define", Kind::define}, Row{"undef", Kind::undef},
              Row{"include", Kind::include}}) {
            if (word == spelled) {
                return kind;
            }
        }
        if (Tokenizer tokens{operands}; word == "pragma" && tokens.take("pop_macro") && tokens.take("(")) {
            operands = take_header_name(tokens).value_or(HeaderName{}).name;
            return Kind::restore;
        }
        return word == "pragma" && operands == "once" ? std::optional{Kind::once} : std::nullopt;
    }

    void read() {
        const std::string_view text = text_;
        Tokenizer tokens{text};
        Place place = start();
        std::size_t counted = 0;
        const auto line_at = [&](std::size_t offset) {
            for (; counted < offset; ++counted) {
                place.line += text[counted] == '\n' ? 1U : 0U;
            }
            return place.line;
        };
        std::size_t done = 0;
        bool has_code = false;
        for (Token token = tokens.next(); token.kind != Token::Kind::end; token = tokens.next()) {
            const bool is_once = token.starts_line && token.is("_Pragma") && take_once_operand(tokens);
            if (!is_once && !token.starts_directive()) {
                has_code = has_code || !token.ends_line();
                continue;
            }
            const std::string word = is_once ? "pragma" : take_directive_name(tokens);
            std::string operands = is_once ? "once" : take_operands(tokens, word == "include");
            const std::size_t end = tokens.next().end_offset();
            const Place own{place.file, line_at(token.offset)};
            const std::size_t next_line = line_at(end);
            const std::optional<Kind> kind = classify(word, operands);
            if (kind) {
                check_directive_count(directives_.size() + 1, name_);
                directives_.push_back({*kind, text.substr(done, token.offset - done),
                                       text.substr(token.offset, end - token.offset), std::move(operands), own,
                                       next_line, has_code});
                done = end;
            } else if (word == "line") {
                follow_line_directive(operands, place);
            }
            has_code = !kind;
        }
        directives_.push_back({Kind::end, text.substr(done), "", "", place, place.line, has_code});
        if (tokens.met_unclosed_comment()) {
            fault_ = literal(name_) + " ends inside a comment";
        }
    }

    /// Takes `("once")`, if that is all that is left of the line.
    static bool take_once_operand(Tokenizer& tokens) {
        Tokenizer ahead = tokens;
        const bool is_once = ahead.take("(") && ahead.take("\"once\"") && ahead.take(")") && ahead.peek().ends_line();
        tokens = is_once ? ahead : tokens;
        return is_once;
    }

    static std::string take_directive_name(Tokenizer& tokens) {
        return tokens.peek().kind == Token::Kind::word ? tokens.next().spelling() : "";
    }

    /// Takes the rest of a directive, but not its line's end. Of an #include it gives only the header's name.
    static std::string take_operands(Tokenizer& tokens, bool is_include) {
        const std::optional<HeaderName> header = is_include ? take_header_name(tokens) : std::nullopt;
        std::string operands;
        for (Tokenizer ahead = tokens;; tokens = ahead) {
            const Token token = ahead.next();
            if (token.ends_line()) {
                return header ? header->spelling() : operands;
            }
            operands.append(token.follows_blank && !operands.empty() ? " " : "").append(token.spelling());
        }
    }

    void follow_line_directive(std::string_view operands, Place& place) {
        Tokenizer tokens{operands};
        const std::string_view number = tokens.next().text;
        std::from_chars(number.data(), number.data() + number.size(), place.line);
        if (const std::string_view file = tokens.next().text; file.starts_with('"') && file != place.file) {
            check_directive_count(literal_names_.size(), name_);
            place.file = literal_names_.emplace_back(file);
        }
    }

    /// Puts a guard round the file, since `#pragma once` means nothing where there is only one file.
    void replace_pragma_once(const std::string& macro) {
        for (Directive& directive : directives_) {
            if (directive.kind == Kind::once) {
                directive.kind = Kind::define;
                directive.spelling = {};
                directive.operands = macro;
                directive.is_guard = true;
            }
        }
        const Directive end{Kind::end, "", "", "", directives_.back().place, 1};
        directives_.back().kind = Kind::endif;
        directives_.push_back(end);
        directives_.insert(directives_.begin(), {Kind::if_, "", "", "!defined " + macro, start(), 1});
        directives_.front().is_guard = true;
        guards_.push_back(macro);
    }

    /// Gives false if they don't pair up. Once joined, a stray one would pair with another file's.
    bool pair_conditionals() {
        std::vector<std::size_t> open;
        for (std::size_t i = 0; i < directives_.size(); ++i) {
            const Directive& directive = directives_[i];
            if (directive.kind == Kind::elif || directive.kind == Kind::endif) {
                if (open.empty() || directives_[open.back()].spelling.empty() != directive.spelling.empty()) {
                    fault_ = directive.spelling.empty()
                                 ? "the conditional at " + directives_[open.back()].place.words() + " has no #endif"
                                 : "the directive at " + directive.place.words() + " has no #if";
                    return false;
                }
                directives_[open.back()].branch_end = i;
                open.pop_back();
            }
            if (directive.kind == Kind::if_ || directive.kind == Kind::elif) {
                open.push_back(i);
            }
        }
        if (!open.empty()) {
            fault_ = "the conditional at " + directives_[open.back()].place.words() + " has no #endif";
        }
        return open.empty();
    }

    /// A guard is `#ifndef X` and `#define X` before all other directives, and an #endif after them.
    void mark_guards() {
        const auto is_spelled = [](const Directive& directive) { return !directive.spelling.empty(); };
        const auto first = std::find_if(directives_.begin(), directives_.end(), is_spelled);
        if (first == directives_.end() || first->kind != Kind::if_) {
            return;
        }
        const auto second = std::find_if(first + 1, directives_.end(), is_spelled);
        const auto last = directives_.begin() + static_cast<std::ptrdiff_t>(first->branch_end);
        const std::string macro{macro_tested_for_absence(first->operands)};
        const std::string& defined = second->operands;
        const bool has_no_setting = defined == macro || defined == macro + " 1" || defined == macro + ' ' + macro;
        if (second->kind == Kind::define && has_no_setting && std::none_of(last + 1, directives_.end(), is_spelled)) {
            first->is_guard = second->is_guard = true;
            guards_.push_back(macro);
        }
    }

    std::string name_;
    /// Its name, and those that its #line directives give it, as string literals.
    std::deque<std::string> literal_names_;
    std::string text_;
    std::string fault_;
    /// The macros of its include guard and of its `#pragma once`.
    std::vector<std::string> guards_;
    std::size_t include_count_ = 0;
    std::vector<Directive> directives_;
};

} // namespace clef::detail::source
