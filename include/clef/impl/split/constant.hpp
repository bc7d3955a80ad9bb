// Works out the integer expressions of an #if and of an array's size, as far as that needs no knowledge of types.
#pragma once

#include <clef/impl/split/symbols.hpp>

#include <cstdlib>

namespace clef::detail::proof {

class Evaluator {
public:
    CLEF_COLD Evaluator(const Ids& tokens, Symbols& symbols) noexcept : tokens_(tokens), symbols_(symbols) {}

    CLEF_COLD Value value() {
        const Value result = expression(0);
        // A negative value that meets an unsigned one wraps round.
        return is_malformed_ || position_ != tokens_.size() || (has_negative_ && has_unsigned_) ? unknown : result;
    }

private:
    [[nodiscard]] CLEF_COLD const Symbol& next() const noexcept {
        return symbols_[position_ < tokens_.size() ? tokens_[position_] : no_symbol];
    }

    CLEF_COLD bool take(char sign) noexcept {
        const bool is_next = next().sign == sign;
        position_ += is_next ? 1U : 0U;
        return is_next;
    }

    CLEF_COLD void expect(char sign) noexcept { is_malformed_ = !take(sign) || is_malformed_; }

    CLEF_COLD Value checked(Value value) noexcept {
        has_negative_ = has_negative_ || (value < 0 && value != unknown);
        return value < -INT32_MAX || value > INT32_MAX ? unknown : value;
    }

    CLEF_COLD Value expression(std::size_t depth) {
        const Value condition = operation(1, depth);
        if (!take('?')) {
            return condition;
        }
        const Value first = expression(depth + 1);
        expect(':');
        const Value second = expression(depth + 1);
        // An unknown operand may be unsigned.
        has_unsigned_ = has_unsigned_ || first == unknown || second == unknown;
        const Value chosen = condition != 0 ? first : second;
        return condition == unknown ? unknown : chosen;
    }

    /// How tightly a binary operator binds. It is 0 for any other token.
    CLEF_COLD static int precedence_of(std::string_view text) noexcept {
        int precedence = 0;
        for (const char* const level : {"||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"}) {
            ++precedence;
            if (has_word(level, text)) {
                return precedence;
            }
        }
        return 0;
    }

    CLEF_COLD Value operation(int least_precedence, std::size_t depth) {
        Value left = operand(depth);
        while (!is_malformed_) {
            const std::string_view sign = next().text;
            const int precedence = precedence_of(sign);
            if (precedence < least_precedence) {
                break;
            }
            ++position_;
            const Value right = operation(precedence + 1, depth + 1);
            left = precedence <= 2 ? apply_logic(sign == "||", left, right) : checked(apply(sign, left, right));
        }
        return left;
    }

    /// `decisive` is the truth of one operand that makes the other idle: true for ||, and false for &&.
    CLEF_COLD static Value apply_logic(bool decisive, Value left, Value right) noexcept {
        if ((left != unknown && (left != 0) == decisive) || (right != unknown && (right != 0) == decisive)) {
            return Value{decisive};
        }
        return left == unknown || right == unknown ? unknown : Value{!decisive};
    }

    CLEF_COLD static Value apply(std::string_view sign, Value left, Value right) noexcept {
        if (left == unknown || right == unknown) {
            return unknown;
        }
        if (sign == "<<" || sign == ">>") {
            const bool is_defined = left >= 0 && right >= 0 && right < 31;
            return is_defined ? shift(sign[0], left, right) : unknown;
        }
        const bool takes_equal = sign.size() == 2 && left == right;
        switch (sign[0]) {
        case '|':
            return left | right;
        case '^':
            return left ^ right;
        case '&':
            return left & right;
        case '=':
            return Value{left == right};
        case '!':
            return Value{left != right};
        case '<':
            return Value{left < right || takes_equal};
        case '>':
            return Value{left > right || takes_equal};
        case '+':
            return left + right;
        case '-':
            return left - right;
        case '*':
            return left * right;
        case '/':
            return right == 0 ? unknown : left / right;
        default:
            return right == 0 ? unknown : left % right;
        }
    }

    CLEF_COLD static Value shift(char direction, Value value, Value bits) noexcept {
        return direction == '<' ? value << bits : value >> bits;
    }

    CLEF_COLD Value operand(std::size_t depth) {
        const Symbol& token = next();
        is_malformed_ = is_malformed_ || depth > most_depth || position_ >= tokens_.size();
        if (is_malformed_) {
            return unknown;
        }
        ++position_;
        if (token.sign == '(') {
            const Value inner = expression(depth + 1);
            expect(')');
            return inner;
        }
        if (token.kind == Token::Kind::number) {
            return number(std::string{token.text});
        }
        if (token.kind == Token::Kind::word || token.kind == Token::Kind::literal) {
            is_malformed_ = token.text == "defined";
            skip_arguments();
            return checked(token.value);
        }
        is_malformed_ = !has_word("+ - ~ !", token.text);
        const Value inner = operand(depth + 1);
        if (inner == unknown || token.sign == '+') {
            return inner;
        }
        return token.sign == '!' ? Value{inner == 0} : checked(token.sign == '-' ? -inner : ~inner);
    }

    /// Passes the operand of a test that only the compiler can answer, such as `__has_builtin(x)`.
    CLEF_COLD void skip_arguments() noexcept {
        for (std::size_t open = take('(') ? 1 : 0; open > 0 && position_ < tokens_.size(); ++position_) {
            open += next().sign == '(' ? 1U : 0U;
            open -= next().sign == ')' ? 1U : 0U;
        }
    }

    CLEF_COLD Value number(const std::string& text) noexcept {
        char* end = nullptr;
        const unsigned long long value = std::strtoull(text.c_str(), &end, 0);
        const std::string_view suffix = end;
        has_unsigned_ = has_unsigned_ || suffix.find_first_of("uU") != std::string_view::npos;
        const bool is_integer = suffix.find_first_not_of("uUlL") == std::string_view::npos;
        return is_integer && value <= INT32_MAX ? static_cast<Value>(value) : unknown;
    }

    const Ids& tokens_;
    Symbols& symbols_;
    std::size_t position_ = 0;
    bool is_malformed_ = false;
    bool has_negative_ = false;
    bool has_unsigned_ = false;
};

/// The least and the greatest value of an expression. Both are `unknown` if any is.
struct ValueRange {
    Value least = unknown;
    Value most = unknown;
};

/// The positions of the marks of the first choice among the tokens.
CLEF_COLD Ids first_choice_in(const Ids& tokens) {
    Ids marks;
    std::size_t depth = 0;
    for (Id i = 0; i < tokens.size() && (marks.empty() || depth > 0); ++i) {
        depth += tokens[i] == choice_begin ? 1U : 0U;
        if (depth == 1 && tokens[i] <= choice_end) {
            marks.push_back(i);
        }
        depth -= depth > 0 && tokens[i] == choice_end ? 1U : 0U;
    }
    return marks;
}

/// The values of an expression, over every alternative of each choice in it.
CLEF_COLD ValueRange values_of(const Ids& tokens, Symbols& symbols, std::size_t choices_left = 8) {
    const Ids marks = first_choice_in(tokens);
    const bool is_cut_short = !marks.empty() && tokens[marks.back()] != choice_end;
    if (!symbols.spend(tokens.size()) || is_cut_short || choices_left == 0) {
        return {};
    }
    if (marks.empty()) {
        const Value value = Evaluator{tokens, symbols}.value();
        return {value, value};
    }
    ValueRange range{INT64_MAX, unknown};
    for (std::size_t mark = 1; mark < marks.size(); ++mark) {
        Ids chosen;
        for (Id i = 0; i < tokens.size(); ++i) {
            if (i < marks.front() || i > marks.back() || (i > marks[mark - 1] && i < marks[mark])) {
                chosen.push_back(tokens[i]);
            }
        }
        const ValueRange own = values_of(chosen, symbols, choices_left - 1);
        if (own.least == unknown) {
            return {};
        }
        range = {own.least < range.least ? own.least : range.least, own.most > range.most ? own.most : range.most};
    }
    return range;
}

} // namespace clef::detail::proof
