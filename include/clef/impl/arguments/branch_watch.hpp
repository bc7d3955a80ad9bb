// Follows a kernel's body up to its first branch that the arguments could steer.
#pragma once

#include <clef/detail/text/tokenizer.hpp>

#include <string_view>
#include <unordered_set>

namespace clef::detail {

/// Takes a body's tokens in order. A value is fixed if it is made only of numbers and the work-item's ids and sizes.
class BranchWatch {
public:
    /// Whether a condition so far was not fixed. It may guard a `return`, so all later code is then in doubt.
    [[nodiscard]] bool may_skip() const noexcept { return may_skip_; }

    void read(const Token& token, const Token& last) {
        if (token.is("if") || token.is("switch") || token.is("while") || token.is("for")) {
            is_in_condition_ = true;
            parentheses_ = 0;
        } else if (token.kind == Token::Kind::word) {
            read_word(token, last);
        } else if (token.is("(") || token.is(")")) {
            parentheses_ += token.is("(") ? 1 : -1;
            is_in_condition_ = is_in_condition_ && parentheses_ > 0;
        } else if (token.is("?") || token.is("&&") || token.is("||")) {
            may_skip_ = may_skip_ || !is_value_fixed_;
        } else if (token.is(";")) {
            end_statement();
        } else if (is_assignment(token)) {
            fixed_.erase(variable_);
            is_value_fixed_ = is_value_fixed_ || token.is("=");
        }
    }

private:
    static bool is_assignment(const Token& token) {
        return token.text.ends_with('=') && !token.is("==") && !token.is("!=") && !token.is("<=") && !token.is(">=");
    }

    static bool is_index_type(const Token& token) {
        return token.is("int") || token.is("uint") || token.is("size_t") || token.is("int2");
    }

    static bool is_work_item_function(std::string_view name) noexcept {
        return name.starts_with("get_global_") || name.starts_with("get_local_") || name == "get_group_id" ||
               name == "get_num_groups";
    }

    void read_word(const Token& word, const Token& last) {
        if (last.is(".") || is_index_type(word) || word.is("const") || is_work_item_function(word.text)) {
            return;
        }
        variable_ = word.text;
        if (is_index_type(last)) {
            declared_ = word.text;
        } else if (!fixed_.contains(word.text)) {
            is_value_fixed_ = false;
            declared_ = {};
            may_skip_ = may_skip_ || is_in_condition_;
        }
    }

    void end_statement() {
        if (!declared_.empty()) {
            fixed_.insert(declared_);
        }
        declared_ = {};
        is_value_fixed_ = true;
    }

    /// The variables whose values are fixed.
    std::unordered_set<std::string_view> fixed_;
    /// The variable that this statement declares, while its value is fixed.
    std::string_view declared_;
    /// The variable that was named last.
    std::string_view variable_;
    long long parentheses_ = 0;
    bool is_in_condition_ = false;
    bool is_value_fixed_ = true;
    bool may_skip_ = false;
};

} // namespace clef::detail
