// Writes files into one text, each #include replaced by its file. Conditionals stay, for the driver's compiler.
#pragma once

#include <clef/impl/source/conditions.hpp>
#include <clef/impl/source/has_include.hpp>

#include <set>

namespace clef::detail::source {

class Joiner {
    using Kind = Directive::Kind;

public:
    explicit Joiner(Files& files) : files_(files), header_tests_(files) {}

    void add(const File& file) {
        if (!file.fault().empty()) {
            refuse(file.fault());
        }
        copy(file, 1);
    }

    [[nodiscard]] std::string text() && noexcept { return std::move(text_); }

private:
    /// An #if whose #endif is yet to come.
    struct Conditional {
        /// That of the branch at hand.
        Conditions::Test test;
        std::size_t branch_count;
        /// What an #ifndef or #ifdef asks. Its macro is cleared once a branch may leave that undefined.
        MacroTest first_test;
        /// The value of `marks_` at the #if.
        std::size_t marks;
    };

    /// `copies` is how many times recursion may have multiplied this one.
    void copy(const File& file, std::size_t copies) {
        open_files_.push_back(&file);
        const bool is_repeated = !copied_files_.insert(&file).second;
        mark(file.start());
        const std::vector<Directive>& directives = file.directives();
        for (std::size_t i = 0; i < directives.size(); ++i) {
            const Directive& directive = directives[i];
            check_directive_count(++directive_count_, open_files_.front()->name());
            write_code_before(directive, is_repeated);
            if (directive.kind == Kind::if_) {
                open_conditional(file, i);
                if (directive.is_guard && conditions_.is_dead()) {
                    i = directive.branch_end;
                    leave_out(directive);
                    close_conditional(directives[i]);
                }
            } else if (directive.kind == Kind::elif) {
                switch_branch(file, directive);
            } else if (directive.kind == Kind::endif) {
                close_conditional(directive);
            } else if (directive.kind == Kind::include) {
                include(file, directive, copies);
            } else if (directive.kind != Kind::end) {
                change_macro(file, directive);
            }
        }
        open_files_.pop_back();
    }

    /// Later copies of a file do without its long comments, such as a licence in front of its guard.
    void write_code_before(const Directive& directive, bool is_repeated) {
        constexpr std::size_t longest_comment = 80;
        if (!is_repeated || directive.follows_code || directive.code_before.size() <= longest_comment) {
            write(directive.code_before);
        } else if (directive.kind != Kind::end) {
            mark(directive.place);
        }
    }

    void change_macro(const File& file, const Directive& directive) {
        conditions_.record(directive, file);
        const bool is_answered = directive.kind == Kind::define && !conditions_.is_dead();
        const std::string definition =
            is_answered ? header_tests_.answer_in_macro(directive.operands, file) : directive.operands;
        write_directive(directive, "#define " + definition, definition != directive.operands);
    }

    void include(const File& includer, const Directive& directive, std::size_t copies) {
        const std::optional<HeaderName> header = header_name_in(directive.operands);
        // Without a name it has a macro, whose value only the compiler knows.
        if (!header || files_.is_left_to_compiler(*header, includer)) {
            write(directive.spelling);
            return;
        }
        if (++include_count_ > most_includes) {
            refuse_size("more than " + std::to_string(most_includes) + " includes");
        }
        const auto subject = [&] { return directive.operands + ", included at " + directive.place.words(); };
        const File* const file = conditions_.is_dead() ? nullptr : files_.find(*header, includer);
        if (conditions_.is_dead()) {
            leave_out(directive);
        } else if (!file) {
            fail_if_reached(directive, subject() + ", was not found " + files_.places(*header, includer));
        } else if (!file->fault().empty()) {
            fail_if_reached(directive, file->fault());
        } else if (open_files_.size() > most_depth) {
            fail_if_reached(directive, subject() + ", is nested more than " + std::to_string(most_depth) + " deep");
        } else if (times_open(*file) == 0 || is_shut_by_guard(*file)) {
            copy(*file, copies);
        } else if (copies < most_recursive_copies) {
            copy(*file, copies * (std::max)(file->include_count(), std::size_t{2}));
        } else {
            fail_if_reached(directive, subject() + ", includes itself too many times; it may lack an include guard");
        }
        mark_next_line(directive);
    }

    void open_conditional(const File& file, std::size_t index) {
        const Directive& directive = file.directives()[index];
        const std::size_t marks = marks_;
        const std::string expression = write_condition(file, directive);
        const File* const guarded = directive.is_guard ? &file : guarded_from_outside(file, index);
        // An earlier copy that is still open hasn't yet included all that it will.
        const bool is_guard = guarded != nullptr && times_open(*guarded) == (directive.is_guard ? 1U : 0U);
        const auto test = is_guard ? conditions_.test_guard(expression, *guarded) : conditions_.test(expression);
        conditions_.enter(test);
        conditionals_.push_back({test, 1, test.outcome ? MacroTest{} : macro_test(directive.operands), marks});
    }

    /// Ends the branch at hand, and enters the case that its test fails.
    void end_branch(Conditional& conditional) {
        forget_unless_defined(conditional.first_test.macro);
        conditions_.leave();
        conditions_.enter(conditional.test.opposite());
        if (conditional.first_test.is_negated) {
            conditions_.record_defined(conditional.first_test.macro);
        }
    }

    void forget_unless_defined(std::string_view& macro) {
        if (!macro.empty() && !conditions_.surely_has(macro)) {
            macro = {};
        }
    }

    void switch_branch(const File& file, const Directive& directive) {
        Conditional& conditional = conditionals_.back();
        end_branch(conditional);
        conditional.test = conditions_.test(write_condition(file, directive));
        conditions_.enter(conditional.test);
        ++conditional.branch_count;
        mark_after_branch(directive);
    }

    void close_conditional(const Directive& directive) {
        Conditional& conditional = conditionals_.back();
        end_branch(conditional);
        forget_unless_defined(conditional.first_test.macro);
        for (std::size_t i = 0; i < conditional.branch_count; ++i) {
            conditions_.leave();
        }
        conditions_.record_defined(conditional.first_test.macro);
        write_directive(directive, "#endif");
        mark_after_branch(directive);
        conditionals_.pop_back();
    }

    /// The header in `#ifndef X`, `#include`, `#endif`, if X is its guard.
    const File* guarded_from_outside(const File& file, std::size_t index) {
        const Directive* const lines = &file.directives()[index];
        const std::string_view macro = macro_tested_for_absence(lines[0].operands);
        if (macro.empty() || lines[1].kind != Kind::include || lines[2].kind != Kind::endif) {
            return nullptr;
        }
        const std::optional<HeaderName> name = header_name_in(lines[1].operands);
        const File* const header = name ? files_.find(*name, file) : nullptr;
        return header && header->is_guarded_by(macro) ? header : nullptr;
    }

    [[nodiscard]] bool is_shut_by_guard(const File& file) {
        const Directive& first = file.directives().front();
        return first.is_guard && conditions_.is_defined(macro_tested_for_absence(first.operands)) == true;
    }

    [[nodiscard]] std::size_t times_open(const File& file) const noexcept {
        return static_cast<std::size_t>(std::count(open_files_.begin(), open_files_.end(), &file));
    }

    /// Writes an #if or #elif, and gives its expression. Each __has_include is answered, as the driver has no files.
    std::string write_condition(const File& file, const Directive& directive) {
        auto [expression, obstacle] = header_tests_.answer_in_condition(directive.operands, file);
        if (!obstacle.empty() && conditions_.is_sure()) {
            refuse(concat("the test for a header at ", directive.place.words(), " can't be answered: ", obstacle));
        }
        write_directive(directive, (directive.kind == Kind::if_ ? "#if " : "#elif ") + expression,
                        expression != directive.operands);
        return std::move(expression);
    }

    /// Writes the directive as its file spells it, or else as `rewritten`.
    void write_directive(const Directive& directive, const std::string& rewritten, bool is_changed = false) {
        if (is_changed || directive.spelling.empty()) {
            write(rewritten + '\n');
            mark_next_line(directive);
        } else {
            write(directive.spelling);
        }
    }

    /// Stands in for text that no build reads. A build that defines a guard does, and must not go on without it.
    void leave_out(const Directive& directive) {
        write_error(directive, "Clef left this out as unreachable; is an include guard defined by -D?");
    }

    void fail_if_reached(const Directive& directive, const std::string& cause) {
        if (conditions_.is_sure()) {
            refuse(cause);
        }
        write_error(directive, cause);
    }

    void write_error(const Directive& directive, std::string message) {
        std::replace(message.begin(), message.end(), '"', '\'');
        mark(directive.place);
        write("#error " + literal(message) + '\n');
    }

    /// The compiler ignores a #line in a branch that it skips, so the count of lines is wrong after one.
    void mark_after_branch(const Directive& directive) {
        if (marks_ != conditionals_.back().marks) {
            mark_next_line(directive);
        }
    }

    void mark_next_line(const Directive& directive) { mark({directive.place.file, directive.next_line}); }

    void mark(const Place& place) {
        write(place.directive());
        ++marks_;
    }

    void write(std::string_view text) {
        if (text.size() > most_bytes - text_.size()) {
            refuse_size("more than " + std::to_string(most_bytes >> 20) + " MiB");
        }
        text_ += text;
    }

    [[noreturn]] void refuse_size(const std::string& excess) const {
        refuse(literal(open_files_.front()->name()) + " brings the text to " + excess + ", at " +
               literal(open_files_.back()->name()) +
               ". A header is copied for each #include of it, unless it has a guard and was surely included before");
    }

    Files& files_;
    HeaderTests header_tests_;
    Conditions conditions_;
    std::set<const File*> copied_files_;
    std::vector<const File*> open_files_;
    std::vector<Conditional> conditionals_;
    std::string text_;
    std::size_t include_count_ = 0;
    std::size_t directive_count_ = 0;
    /// How many #line directives were written.
    std::size_t marks_ = 0;
};

} // namespace clef::detail::source
