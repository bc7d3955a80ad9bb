// A source file, cut at the directives that matter to its includes.
#pragma once

#include <clef/detail/source/scanner.hpp>

#include <charconv>
#include <cstddef>

namespace clef::detail::source {

/// The text as a string literal.
inline std::string literal(std::string_view text) {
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
inline std::string normalized(std::string_view text) {
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (!text.substr(i).starts_with("\r\n")) {
            plain += text[i] == '\r' ? '\n' : text[i];
        }
    }
    plain += plain.ends_with('\n') ? "" : "\n";
    // After a last backslash, an empty line keeps the next file from being joined on.
    const std::size_t last = plain.find_last_not_of(" \t\f\v\n");
    return last != std::string::npos && plain[last] == '\\' ? plain + '\n' : plain;
}

/// An expression that asks only whether a macro is defined, such as `!(defined X)`.
struct MacroTest {
    /// It is empty for any other expression.
    std::string_view macro;
    bool is_negated = false;
};

inline MacroTest macro_test(std::string_view expression) noexcept {
    Scanner scanner{expression};
    std::ptrdiff_t open_brackets = 0;
    bool is_negated = false;
    std::string_view token = scanner.take_token();
    for (; token == "(" || token == "!"; token = scanner.take_token()) {
        open_brackets += token == "(" ? 1 : 0;
        is_negated = is_negated != (token == "!");
    }
    open_brackets += scanner.take("(") ? 1 : 0;
    const std::string_view macro = scanner.take_word();
    while (scanner.take(")")) {
        --open_brackets;
    }
    const bool is_test = token == "defined" && open_brackets == 0 && scanner.at_line_end();
    return is_test ? MacroTest{macro, is_negated} : MacroTest{};
}

/// The X of `!defined X`. It is empty for any other expression.
inline std::string_view macro_tested_for_absence(std::string_view expression) noexcept {
    const MacroTest test = macro_test(expression);
    return test.is_negated ? test.macro : std::string_view{};
}

/// A line, as a build's log gives it.
struct Place {
    /// A string literal.
    std::string file;
    std::size_t line;

    [[nodiscard]] std::string directive() const { return "#line " + std::to_string(line) + ' ' + file + '\n'; }
    [[nodiscard]] std::string words() const { return "line " + std::to_string(line) + " of " + file; }
};

struct Directive {
    /// #ifdef and #ifndef count as #if, and #else as `#elif 1`. An `end` holds the code after a file's last directive.
    enum class Kind { if_, elif, endif, define, undef, include, once, end };

    Kind kind;
    /// The text since the directive before.
    std::string code_before;
    /// From the # to the line's end. It is empty for a directive that the file doesn't spell.
    std::string spelling;
    std::string operands;
    Place place;
    std::size_t next_line;
    /// For #if and #elif, the index of the directive that ends the branch.
    std::size_t branch_end = 0;
    /// Whether this is the #if or the #define of an include guard.
    bool is_guard = false;
};

class File {
    using Kind = Directive::Kind;

public:
    File(std::string name, std::string_view text) : name_(std::move(name)) {
        if (text.find('\0') != std::string_view::npos) {
            fault_ = literal(name_) + " holds a zero byte, so it is not OpenCL C in UTF-8; it may be UTF-16 or SPIR-V";
            return;
        }
        const std::string plain = normalized(text);
        read(plain);
        if (count(Kind::once) != 0) {
            replace_pragma_once("CLEF_ONCE_" + std::to_string(std::hash<std::string>{}(name_ + plain)));
        }
        if (fault_.empty() && pair_conditionals()) {
            mark_guards();
        }
    }

    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    /// Why no compiler would accept the file. It is empty if nothing is known to be wrong.
    [[nodiscard]] const std::string& fault() const noexcept { return fault_; }
    [[nodiscard]] const std::vector<Directive>& directives() const noexcept { return directives_; }

    [[nodiscard]] std::size_t count(Kind kind) const noexcept {
        const auto is_of_kind = [kind](const Directive& directive) { return directive.kind == kind; };
        return static_cast<std::size_t>(std::count_if(directives_.begin(), directives_.end(), is_of_kind));
    }

    [[nodiscard]] bool is_guarded_by(std::string_view macro) const noexcept {
        return std::any_of(directives_.begin(), directives_.end(), [macro](const Directive& directive) {
            return directive.is_guard && macro_tested_for_absence(directive.operands) == macro;
        });
    }

private:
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
        return word == "pragma" && operands == "once" ? std::optional{Kind::once} : std::nullopt;
    }

    void read(const std::string& text) {
        const JoinedLines joined{text};
        Scanner scanner{joined.text()};
        Place place{literal(name_), 1};
        std::size_t counted = 0;
        const auto line_at = [&](std::size_t offset) {
            for (; counted < offset; ++counted) {
                place.line += text[counted] == '\n' ? 1U : 0U;
            }
            return place.line;
        };
        std::size_t done = 0;
        while (scanner.seek_hash()) {
            if (!scanner.hash_starts_line()) {
                continue;
            }
            const std::size_t begin = joined.origin(scanner.hash_offset());
            const std::string_view word = scanner.take_word();
            std::string operands = word == "include" ? take_included(scanner) : scanner.take_operands();
            const std::size_t end = (std::min)(joined.origin(scanner.offset()) + 1, text.size());
            const std::size_t line = line_at(begin);
            const std::size_t next_line = line_at(end);
            if (word == "line") {
                follow_line_directive(operands, place);
            } else if (const std::optional<Kind> kind = classify(word, operands)) {
                directives_.push_back({*kind, text.substr(done, begin - done), text.substr(begin, end - begin),
                                       std::move(operands), Place{place.file, line}, next_line});
                done = end;
            }
        }
        directives_.push_back({Kind::end, text.substr(done), "", "", place, place.line});
        if (scanner.met_unclosed_comment()) {
            fault_ = literal(name_) + " ends inside a comment";
        }
    }

    /// The operands of an #include. No comment or escape begins inside a header's name.
    static std::string take_included(Scanner& scanner) {
        Scanner ahead = scanner;
        const std::optional<HeaderName> header = ahead.take_header_name();
        if (!header) {
            return scanner.take_operands();
        }
        scanner = ahead;
        scanner.take_operands();
        return header->is_quoted ? '"' + header->name + '"' : '<' + header->name + '>';
    }

    static void follow_line_directive(std::string_view operands, Place& place) {
        Scanner scanner{operands};
        const std::string_view number = scanner.take_word();
        std::from_chars(number.data(), number.data() + number.size(), place.line);
        if (const std::string_view file = scanner.take_token(); file.starts_with('"')) {
            place.file = file;
        }
    }

    /// Puts a guard round the file, since `#pragma once` means nothing where there is only one file.
    void replace_pragma_once(const std::string& macro) {
        for (Directive& directive : directives_) {
            if (directive.kind == Kind::once) {
                directive = {Kind::define, directive.code_before, "", macro, directive.place, directive.next_line};
                directive.is_guard = true;
            }
        }
        const Directive end{Kind::end, "", "", "", directives_.back().place, 1};
        directives_.back().kind = Kind::endif;
        directives_.push_back(end);
        directives_.insert(directives_.begin(), {Kind::if_, "", "", "!defined " + macro, {literal(name_), 1}, 1});
        directives_.front().is_guard = true;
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
        }
    }

    std::string name_;
    std::string fault_;
    std::vector<Directive> directives_;
};

} // namespace clef::detail::source
