// What can be known of a source's conditionals without its build options or its device.
//
// A header has to be copied wherever the compiler may read it. Knowing where its guard is surely defined spares most of
// those copies, whose number would otherwise grow exponentially.
#pragma once

#include <clef/impl/source/file.hpp>

#include <map>

namespace clef::detail::source {

class Conditions {
public:
    /// An expression of an #if, and the value that a branch needs it to have.
    struct Test {
        /// Equal for expressions that surely have the same value.
        std::size_t question;
        bool answer;
        /// Whether its value is the same anywhere in the text so far.
        bool is_constant;
        /// Whether it passes, if that is known.
        std::optional<bool> outcome;
        /// Whether it is the guard of a file that has an earlier copy.
        bool is_repeated_guard = false;

        [[nodiscard]] Test opposite() const noexcept {
            return {question, !answer, is_constant, outcome ? std::optional{!*outcome} : std::nullopt};
        }
    };

    /// What is known of an expression at this point.
    Test test(std::string_view expression) {
        if (expression == "0" || expression == "1") {
            return {0, expression == "1", true, expression == "1"};
        }
        const auto [tested, is_negated] = macro_test(expression);
        std::string key = tested.empty() ? std::string{expression} : "defined " + std::string{tested};
        bool is_constant = true;
        Tokenizer tokens{expression};
        for (Token token = tokens.next(); !token.ends_line(); token = tokens.next()) {
            if (const auto macro = macros_.find(token.text); macro != macros_.end()) {
                const bool is_opaque = tested.empty() && macro->second.names_others;
                key += '\n' + std::to_string(is_opaque ? change_count_ : macro->second.changes.back().number);
                is_constant = false;
            }
        }
        const std::size_t question = questions_.try_emplace(key, answers_.size()).first->second;
        answers_.resize((std::max)(answers_.size(), question + 1));
        const Test plain{question, true, is_constant, answers_[question] ? answers_[question] : is_defined(tested)};
        return is_negated ? plain.opposite() : plain;
    }

    /// What is known of `file`'s include guard. It supposes that no build option defines the macro.
    Test test_guard(std::string_view expression, const File& file) {
        Test guard = test(expression);
        const auto macro = macros_.find(macro_tested_for_absence(expression));
        if (macro == macros_.end()) {
            return guard.outcome.value_or(true) ? test("1") : guard;
        }
        guard.is_repeated_guard = macro->second.guarded == &file;
        return guard;
    }

    /// Enters a branch that is compiled only if the test passes.
    void enter(const Test& test) {
        const bool answers_question = !test.outcome && !answers_[test.question];
        const bool is_dead = test.outcome == false || this->is_dead();
        branches_.push_back({test, current_, answers_question, is_dead, test.outcome == true && is_sure()});
        current_ = branches_.size() - 1;
        if (answers_question) {
            answers_[test.question] = test.answer;
        }
    }

    void leave() noexcept {
        Branch& branch = branches_[current_];
        branch.is_open = false;
        if (branch.answers_question) {
            answers_[branch.test.question].reset();
        }
        current_ = branch.parent;
    }

    /// Whether no build compiles this point.
    [[nodiscard]] bool is_dead() const noexcept { return branches_[current_].is_dead; }
    /// Whether every build compiles this point.
    [[nodiscard]] bool is_sure() const noexcept { return branches_[current_].is_sure; }

    /// Records a #define, an #undef or a `#pragma pop_macro` of `file`.
    void record(const Directive& directive, const File& file) {
        if (is_dead()) {
            return;
        }
        const Token name = Tokenizer{directive.operands}.next();
        const std::string_view value = std::string_view{directive.operands}.substr(name.end_offset());
        const bool is_restored = directive.kind == Directive::Kind::restore;
        const auto [entry, is_new] = macros_.try_emplace(std::string{name.text});
        Macro& macro = entry->second;
        macro.guarded = directive.is_guard && (is_new || macro.guarded == &file) ? &file : nullptr;
        macro.names_others =
            macro.names_others || is_restored || value.find_first_not_of(" 0123456789") != std::string::npos;
        const std::optional<bool> defines =
            is_restored ? std::nullopt : std::optional{directive.kind == Directive::Kind::define};
        macro.changes.push_back({defines, current_, ++change_count_});
    }

    /// Whether every build that reaches this point has the macro.
    bool surely_has(std::string_view name) { return is_dead() || test("defined " + std::string{name}).outcome == true; }

    /// Records that a macro is defined at this point, though the branch that may have defined it has ended.
    void record_defined(std::string_view name) {
        if (const auto macro = macros_.find(name); macro != macros_.end() && !is_dead()) {
            std::vector<Change>& changes = macro->second.changes;
            changes.push_back({true, current_, changes.back().number});
        }
    }

    /// Nothing if that depends on the build.
    [[nodiscard]] std::optional<bool> is_defined(std::string_view name) {
        const auto entry = macros_.find(name);
        if (entry == macros_.end()) {
            return std::nullopt;
        }
        const Macro& macro = entry->second;
        steps_left_ += steps_per_search;
        std::optional<bool> answer;
        for (std::size_t age = 0; age < (std::min)(macro.changes.size(), changes_searched); ++age) {
            const Change& change = macro.changes[macro.changes.size() - 1 - age];
            const std::optional<bool> happened = was_compiled(change.branch, macro.guarded != nullptr);
            if (happened == false) {
                continue;
            }
            if (!change.defines || answer == !*change.defines) {
                break;
            }
            answer = change.defines;
            if (happened) {
                return answer;
            }
        }
        return std::nullopt;
    }

private:
    /// How far back is_defined() looks, to bound its time.
    static constexpr std::size_t changes_searched = 32;
    /// How many branches it may visit, on average. A chain of #elif directives is as deep as it is long, so walking
    /// each to its end would take quadratic time. A search that is cut short only costs a copy of a header.
    static constexpr std::size_t steps_per_search = 256;

    struct Branch {
        Test test;
        std::size_t parent;
        bool answers_question;
        bool is_dead;
        bool is_sure;
        bool is_open = true;
    };

    struct Change {
        /// Nothing, if it may do either.
        std::optional<bool> defines;
        std::size_t branch;
        std::size_t number;
    };

    struct Macro {
        std::vector<Change> changes;
        /// The file whose guard it is, unless anything else has changed it.
        const File* guarded = nullptr;
        /// Whether its value may depend on other macros.
        bool names_others = false;
    };

    /// Whether a build that reaches this point has compiled that earlier branch.
    ///
    /// A repeated guard fails only if an earlier copy of its file was compiled, which included the same headers unless
    /// a test on the way has changed its value. So to find whether a guard was defined, `any_copy` passes over it.
    [[nodiscard]] std::optional<bool> was_compiled(std::size_t branch, bool any_copy) noexcept {
        bool is_known = true;
        for (; !branches_[branch].is_open; branch = branches_[branch].parent) {
            if (steps_left_ == 0) {
                return std::nullopt;
            }
            --steps_left_;
            const Test& test = branches_[branch].test;
            if (test.is_repeated_guard && any_copy) {
                continue;
            }
            any_copy = any_copy && test.is_constant;
            const std::optional<bool>& answer = answers_[test.question];
            if (answer == !test.answer) {
                return false;
            }
            is_known = is_known && (answer || test.outcome);
        }
        return is_known ? std::optional{true} : std::nullopt;
    }

    std::map<std::string, Macro, std::less<>> macros_;
    std::size_t change_count_ = 0;
    std::map<std::string, std::size_t> questions_;
    /// The answers that the open branches imply. Question 0 is the expression `1`.
    std::vector<std::optional<bool>> answers_{std::optional{true}};
    /// Every branch so far. The first is the text outside all conditionals.
    std::vector<Branch> branches_{Branch{{0, true, true, true}, 0, false, false, true}};
    std::size_t current_ = 0;
    std::size_t steps_left_ = 16 * steps_per_search * changes_searched;
};

} // namespace clef::detail::source
