// Answers each __has_include while joining, since the driver's compiler has no files and would say no to all.
//
// A test in a macro is answered where the macro is defined. A macro that only passes its parameter on, such as
// `#define HAS(name) __has_include(name)`, becomes `#define HAS(name) (name)`, and each `HAS("a.h")` becomes `HAS(1)`.
#pragma once

#include <clef/impl/source/files.hpp>

#include <map>
#include <set>

namespace clef::detail::source {

class HeaderTests {
public:
    struct Answered {
        std::string text;
        /// Why a test has no answer. The text then has a word in its place that fails any build that reaches it.
        std::string obstacle;
    };

    explicit HeaderTests(Files& files) : files_(files) {}

    /// The operands of an #if or an #elif in `file`, with their tests answered.
    Answered answer_in_condition(std::string_view operands, const File& file) {
        Pass pass{operands, Tokenizer{operands}, file};
        answer_all(pass);
        for (const auto& [name, exists] : pass.answers) {
            if (exists != (files_.find({name, true}, file) != nullptr)) {
                return {concat(unanswered, "()"),
                        concat("a macro asks for \"", name, "\", which only one of its own file and this one finds")};
            }
        }
        return {std::move(pass.text), std::move(pass.obstacle)};
    }

    /// The operands of a #define in `file`, with their tests answered.
    std::string answer_in_macro(std::string_view operands, const File& file) {
        Pass pass{operands, Tokenizer{operands}, file};
        const std::string macro{pass.tokens.next().text};
        if (Tokenizer ahead = pass.tokens; !ahead.peek().follows_blank && ahead.take("(")) {
            const Token parameter = ahead.next();
            if (ahead.take(")")) {
                pass.parameter = parameter.text;
                pass.tokens = ahead;
            }
        }
        answer_all(pass);
        if (pass.passes_parameter) {
            wrappers_.insert(macro);
        }
        if (!pass.answers.empty()) {
            Answers& answers = answers_[macro];
            answer_count_ += pass.answers.size();
            answers.merge(pass.answers);
            pass.is_intricate = answers.size() > most_answers || answer_count_ > most_includes;
        }
        if (pass.is_intricate || (pass.passes_parameter && pass.uses_parameter)) {
            answers_.erase(macro);
            return concat(macro, ' ', unanswered, "()");
        }
        return std::move(pass.text);
    }

private:
    /// Whether each "name" was found. That depends on the file that asks.
    using Answers = std::set<std::pair<std::string, bool>>;

    /// No macro has this name, so calling it in an #if is an error.
    static constexpr std::string_view unanswered = "CLEF_CANNOT_ANSWER_THIS_HAS_INCLUDE";
    /// How many headers one macro may ask for, through others too.
    static constexpr std::size_t most_answers = 64;

    /// The rewriting of one directive.
    struct Pass {
        std::string_view operands;
        Tokenizer tokens;
        const File& file;
        /// That of a macro which has just one.
        std::string_view parameter{};
        /// Whether the parameter is the operand of a test, and whether it stands anywhere else.
        bool passes_parameter = false;
        bool uses_parameter = false;
        bool is_intricate = false;
        /// What the operands before `done` have become.
        std::string text{};
        std::size_t done = 0;
        Answers answers{};
        std::string obstacle{};

        void replace(std::size_t begin, std::size_t end, std::string_view replacement) {
            text.append(operands.substr(done, begin - done)).append(replacement);
            done = end;
        }
    };

    void answer_all(Pass& pass) {
        for (Token token = pass.tokens.next(); !token.ends_line() && pass.obstacle.empty();
             token = pass.tokens.next()) {
            if (token.text == "defined") {
                pass.tokens.take("(");
                pass.tokens.next();
            } else if (token.text == pass.parameter) {
                pass.uses_parameter = true;
            } else if (token.text.starts_with("__has_include") || wrappers_.contains(token.text)) {
                answer(pass, token);
            } else if (const auto earlier = answers_.find(token.text); earlier != answers_.end()) {
                pass.answers.insert(earlier->second.begin(), earlier->second.end());
            }
        }
        pass.text += pass.operands.substr(pass.done);
    }

    /// Rewrites the test that starts with `test`, which is __has_include or a macro that wraps it.
    void answer(Pass& pass, const Token& test) {
        const bool is_wrapper = !test.text.starts_with("__has_include");
        const bool is_called = (is_wrapper || test.text == "__has_include") && pass.tokens.take("(");
        const std::optional<HeaderName> header = is_called ? take_header_name(pass.tokens) : std::nullopt;
        const bool has_parameter = is_called && !header && !pass.parameter.empty() && pass.tokens.take(pass.parameter);
        const Token closing = pass.tokens.peek();
        if ((!header && !has_parameter) || !closing.is(")")) {
            pass.obstacle = "write __has_include with the header's name as \"name\" or <name>";
            pass.replace(test.offset, test.end_offset(), unanswered);
        } else if (has_parameter) {
            pass.passes_parameter = true;
            pass.replace(test.offset, test.end_offset(), is_wrapper ? test.text : "");
        } else {
            const std::string value = value_of(*header, pass);
            pass.replace(test.offset, closing.end_offset(), is_wrapper ? concat(test.text, '(', value, ')') : value);
            pass.tokens.next();
        }
    }

    std::string value_of(const HeaderName& header, Pass& pass) {
        if (files_.is_left_to_compiler(header, pass.file)) {
            return concat("__has_include(", header.spelling(), ')');
        }
        const bool exists = files_.find(header, pass.file) != nullptr;
        if (header.is_quoted) {
            pass.answers.emplace(header.name, exists);
        }
        // The blanks keep the digit apart from a word beside it.
        return exists ? " 1 " : " 0 ";
    }

    Files& files_;
    /// The macros that pass their parameter to __has_include.
    std::set<std::string, std::less<>> wrappers_;
    /// The answers that were put into each macro.
    std::map<std::string, Answers, std::less<>> answers_;
    std::size_t answer_count_ = 0;
};

} // namespace clef::detail::source
