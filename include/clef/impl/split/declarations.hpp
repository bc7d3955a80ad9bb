// Cuts preprocessed OpenCL C into its declarations, and finds what each defines, names, calls and puts on the stack.
//
// It reads every alternative of a choice from the same state, and goes on from a merger of the states that they end in.
// It knows declarators of the form `* name [size]`, `(*name)[size]` and `* name (parameters)`, and calls of the form
// `name(...)`. Any other form marks its declaration as unread, so that no kernel which reaches that one is proved.
#pragma once

#include <clef/impl/split/constant.hpp>
#include <clef/impl/split/reach.hpp>

namespace clef::detail::proof {

class DeclarationReader {
    using Kind = Level::Kind;

public:
    CLEF_COLD DeclarationReader(const Ids& tokens, Symbols& symbols) : tokens_(tokens), symbols_(symbols) {
        levels_.emplace_back().start_statement();
        declarations_.emplace_back();
        for (; position_ < tokens_.size() && symbols_.spend(1); ++position_) {
            if (tokens_[position_] <= choice_end) {
                read_choice_mark(tokens_[position_]);
            } else {
                read(tokens_[position_]);
            }
            if (!is_within_declaration() && blurred_choices_ == 0) {
                end_declaration();
            }
        }
        if (is_within_declaration()) {
            symbols_.give_up("it ends within a declaration");
        }
    }

    [[nodiscard]] CLEF_COLD const std::vector<Declaration>& declarations() const noexcept { return declarations_; }

    /// Where the choice starts whose alternatives leave different brackets open, if the reading has ended at one.
    [[nodiscard]] CLEF_COLD std::size_t uneven_choice() const noexcept { return uneven_choice_; }

private:
    /// The size of the largest built-in type, and a guess at that of a driver's own.
    static constexpr std::uint64_t largest_vector = 128;
    static constexpr std::uint64_t unknown_type_bytes = 16;

    /// A choice whose end is yet to come.
    struct Choice {
        std::size_t position = 0;
        std::vector<Level> start;
        /// The merger of the alternatives so far.
        std::vector<Level> end;
        /// Whether it starts within a declaration, or an alternative ends in one. All the rest then belongs to that.
        bool is_blurred = false;
    };

    CLEF_COLD Level& level() noexcept { return levels_.back(); }
    CLEF_COLD Declaration& declaration() noexcept { return declarations_.back(); }
    CLEF_COLD void mark_unread() noexcept { declaration().effects |= Effects::is_unread; }

    [[nodiscard]] CLEF_COLD const Symbol& ahead(std::size_t distance) const noexcept {
        return symbols_[position_ + distance < tokens_.size() ? tokens_[position_ + distance] : no_symbol];
    }

    [[nodiscard]] CLEF_COLD bool is_within_declaration() const noexcept { return levels_[0].holds != Holds::nothing; }

    /// Marks a form that may hide which name is declared, if it stands in the head of a declaration.
    CLEF_COLD void mark_misshapen() noexcept {
        mark_unread();
        is_misshapen_ =
            is_misshapen_ || level().kind == Kind::file || (level().kind == Kind::parameters && !level().has_type);
    }

    CLEF_COLD void define(Id name, bool is_object) {
        // Built-in functions have such names in a driver's library.
        if (matches_any(symbols_[name].text, "_cl_ _Z")) {
            symbols_.give_up("it defines a name of the driver's");
        }
        declaration().defined.push_back(name);
        symbols_[name].is_object = symbols_[name].is_object || is_object;
    }

    CLEF_COLD void end_declaration() {
        for (std::size_t i = 0; is_misshapen_ && i < outer_names_.size(); ++i) {
            define(outer_names_[i], !has_body_ || has_typedef_);
        }
        outer_names_.clear();
        is_misshapen_ = has_body_ = has_typedef_ = false;
        // What defines nothing is reached by nothing.
        if (declaration().defined.empty()) {
            declarations_.pop_back();
        }
        declarations_.emplace_back();
    }

    CLEF_COLD void read_choice_mark(Id mark) {
        symbols_.spend(levels_.size() * 4);
        if (mark == choice_begin) {
            choices_.emplace_back().position = position_;
        }
        Choice& choice = choices_.back();
        if (is_within_declaration() && !choice.is_blurred) {
            choice.is_blurred = true;
            ++blurred_choices_;
        }
        if (mark == choice_begin) {
            choice.start = levels_;
            return;
        }
        if (choice.end.empty()) {
            choice.end = levels_;
        } else if (choice.end.size() != levels_.size()) {
            uneven_choice_ = choice.position;
            symbols_.give_up("the branches of a conditional leave different brackets open");
        } else {
            for (std::size_t i = 0; i < levels_.size(); ++i) {
                choice.end[i].merge(levels_[i], symbols_);
            }
        }
        levels_ = mark == choice_next ? choice.start : choice.end;
        if (mark == choice_end) {
            blurred_choices_ -= choice.is_blurred ? 1U : 0U;
            choices_.pop_back();
        }
    }

    CLEF_COLD void read(Id token) {
        const Symbol& symbol = symbols_[token];
        if (symbol.meaning.role == Role::pragma) {
            read_pragma();
        } else if (symbol.sign == ')' || symbol.sign == ']' || symbol.sign == '}') {
            close(symbol.sign);
        } else if (symbol.kind != Token::Kind::word) {
            read_punctuation(token);
        } else if (level().kind == Kind::attribute_list) {
            read_attribute(plain_spelling(symbol.text));
        } else {
            read_word(token);
        }
    }

    /// An unknown pragma in a function is taken to concern that function alone.
    CLEF_COLD void read_pragma() {
        const std::string_view text = ahead(2).text;
        const bool is_whole = ahead(1).sign == '(' && text.size() > 1 && text[0] == '"' && ahead(3).sign == ')';
        if (!is_whole || !is_plain_pragma(Tokenizer{text.substr(1, text.size() - 2)}, symbols_)) {
            mark_unread();
            if (!is_whole || !level().is_in_function) {
                symbols_.give_up("it has an unknown #pragma");
            }
        }
        position_ += 3;
    }

    CLEF_COLD void read_attribute(std::string_view name) {
        if (!has_word(plain_attributes, name)) {
            mark_unread();
        } else if (name == "aligned") {
            raise_to(levels_[levels_.size() - 3].type_bytes, ahead(1).sign == '(' ? size_at(1) : largest_vector);
        }
    }

    /// The values of the expression that starts behind the token this far ahead, and ends at a comma or a bracket.
    CLEF_COLD ValueRange values_behind(std::size_t distance) {
        const bool is_size = ahead(distance).sign != '=';
        constexpr std::size_t longest_expression = 256;
        Ids expression;
        for (int open = 0; expression.size() < longest_expression && position_ + ++distance < tokens_.size();) {
            const char sign = ahead(distance).sign;
            if (open == 0 && (sign == ')' || sign == ']' || sign == '}' || (sign == ',' && !is_size))) {
                return values_of(expression, symbols_);
            }
            open += (sign == '(' || sign == '[' ? 1 : 0) - (sign == ')' || sign == ']' ? 1 : 0);
            expression.push_back(tokens_[position_ + distance]);
        }
        symbols_.spend(longest_expression);
        return {};
    }

    /// The greatest size in the brackets that open this far ahead.
    CLEF_COLD std::uint64_t size_at(std::size_t distance) {
        const ValueRange range = values_behind(distance);
        return range.least < 0 ? unbounded : static_cast<std::uint64_t>(range.most);
    }

    /// The value of the enumerator whose name is the token before.
    CLEF_COLD Value take_enumerator_value() {
        Level& here = level();
        const ValueRange range =
            ahead(0).sign == '=' ? values_behind(0) : ValueRange{here.next_enumerator, here.next_enumerator};
        const bool is_known = range.least == range.most && range.least >= 0 && here.follows == Follows::name &&
                              has_word("= , }", ahead(0).text);
        here.next_enumerator = is_known ? range.least + 1 : unknown;
        return is_known ? range.least : unknown;
    }

    /// Records the kind of token that a level has gained.
    CLEF_COLD void add_content(unsigned content, bool is_star = false) noexcept {
        const unsigned before = level().holds;
        const bool keeps_name = is_star && (before & Holds::name) != 0;
        level().holds = (before & (Holds::type | Holds::more)) | ((before & Holds::nothing) != 0 ? content : 0) |
                        (keeps_name ? Holds::name : 0) | (!is_star && (before & Holds::name) != 0 ? Holds::more : 0);
    }

    CLEF_COLD void start_declaration() noexcept { level().is_declaration = level().is_declarator = true; }

    CLEF_COLD void add_type(std::uint64_t bytes) noexcept {
        start_declaration();
        level().has_type = true;
        raise_to(level().type_bytes, bytes);
    }

    /// Takes the name before for a type, as another word follows it.
    CLEF_COLD void take_names_as_type() noexcept {
        if ((level().follows & Follows::name) != 0 && !level().names.empty()) {
            const bool had_type = level().has_type;
            add_type(had_type ? 0 : unknown_type_bytes);
            level().has_type = had_type || level().follows == Follows::name || level().is_declaration;
        }
        level().names.clear();
    }

    /// Takes the name before for a variable or a typedef's name, if it stands in a declarator.
    CLEF_COLD void take_names_as_objects() {
        Level& here = level();
        const bool is_enumerator = here.kind == Kind::enumerators && !here.is_in_value;
        const bool declares = (here.is_declarator || is_enumerator) && (here.follows & Follows::name) != 0;
        const Value value = declares && is_enumerator ? take_enumerator_value() : unknown;
        for (std::size_t i = 0; declares && i < here.names.size(); ++i) {
            Symbol& symbol = symbols_[here.names[i]];
            symbol.value = symbol.is_declared ? unknown : value;
            symbol.is_declared = true;
            here.declared.push_back(here.names[i]);
            if (here.is_typedef) {
                symbol.meaning.role = Role::type;
                symbol.is_object = true;
            }
            if (here.kind == Kind::file) {
                define(here.names[i], true);
            }
            if (!here.has_type && (here.kind == Kind::file || here.kind == Kind::parameters)) {
                mark_misshapen();
            }
        }
        here.names.clear();
    }

    CLEF_COLD void read_word(Id word) {
        Level& here = level();
        if (here.follows == Follows::member_access) {
            add_content(Holds::more);
            here.follows = Follows::value;
            return;
        }
        const Symbol& symbol = symbols_[word];
        const bool is_typedef_name = symbol.meaning.role == Role::type && symbol.is_object;
        const bool is_loop_of_one_round = symbol.text == "while" && ahead(1).sign == '(' &&
                                          has_word("0 false", ahead(2).text) && ahead(3).sign == ')';
        declaration().effects |= is_loop_of_one_round ? 0 : symbol.meaning.effects;
        // After a type, a typedef's name is declared anew.
        const Role role = is_typedef_name && (here.has_type || (here.follows & Follows::tag_keyword) != 0)
                              ? Role::name
                              : symbol.meaning.role;
        if (role == Role::attribute) {
            take_names_as_objects();
            here.expects_attribute = true;
            here.holds |= here.kind == Kind::file ? Holds::more : 0;
            return;
        }
        if ((here.follows & Follows::parameters) != 0) {
            mark_misshapen();
        }
        if (!here.is_in_braces && (role == Role::name || (is_typedef_name && ahead(1).kind != Token::Kind::word))) {
            if (role == Role::name || ahead(1).sign == '(' || ahead(1).kind == Token::Kind::end) {
                outer_names_.push_back(word);
            }
        }
        if (role == Role::name) {
            read_name(word);
        } else if (role == Role::control || role == Role::keyword || role == Role::assembly) {
            read_keyword(role);
        } else {
            read_specifier(word);
        }
    }

    CLEF_COLD void read_name(Id name) {
        Level& here = level();
        declaration().named.push_back(name);
        if ((here.follows & Follows::tag_keyword) != 0) {
            if (here.follows != Follows::tag_keyword) {
                mark_misshapen();
            }
            declaration().named.pop_back();
            const Id tag = symbols_.id_of(concat("struct ", symbols_[name].text), Token::Kind::end);
            symbols_[tag].is_object = true;
            declaration().named.push_back(tag);
            symbols_.unite(here.tags, Ids(1, tag));
            add_type(symbols_[tag].meaning.bytes);
            here.follows = Follows::tag;
            return;
        }
        take_names_as_type();
        if ((here.holds & Holds::nothing) != 0) {
            here.first_names.push_back(name);
        }
        add_content(Holds::name);
        here.names.push_back(name);
        here.follows = Follows::name;
    }

    CLEF_COLD void read_keyword(Role role) {
        Level& here = level();
        // Behind a declarator, `asm` gives it another name.
        if (role == Role::assembly && (here.has_type || here.kind == Kind::file)) {
            symbols_.give_up("it has an assembler's label");
        }
        here.names.clear();
        add_content(Holds::more);
        here.follows = role == Role::control ? Follows::control : Follows::other;
    }

    CLEF_COLD void read_specifier(Id word) {
        Level& here = level();
        const Symbol& symbol = symbols_[word];
        take_names_as_type();
        add_content(Holds::type);
        start_declaration();
        here.follows = Follows::specifier;
        switch (symbol.meaning.role) {
        case Role::type:
            // A function may have this name in another scope.
            declaration().effects |= symbol.is_object ? symbol.meaning.call_effects : 0;
            declaration().named.push_back(word);
            add_type(symbol.meaning.bytes);
            symbols_.unite(here.tags, symbol.tags);
            for (const Id tag : symbol.tags) {
                add_type(symbols_[tag].meaning.bytes);
            }
            break;
        case Role::typeof_:
            add_type(unbounded);
            here.follows = Follows::control;
            break;
        case Role::tag:
            here.is_enum = symbol.text == "enum";
            add_type(here.is_enum ? 8 : 0);
            here.follows = Follows::tag_keyword;
            break;
        case Role::typedef_:
            has_typedef_ = here.is_typedef = true;
            break;
        case Role::address_space:
            here.is_off_stack = true;
            break;
        default:
            break;
        }
    }

    CLEF_COLD void read_punctuation(Id token) {
        Level& here = level();
        const Symbol& symbol = symbols_[token];
        if (symbol.sign == '(') {
            open_parentheses();
            return;
        }
        if (symbol.sign == '*' && here.is_declarator && !here.has_type) {
            take_names_as_type();
        }
        take_names_as_objects();
        add_content(Holds::more, symbol.sign == '*');
        if (symbol.sign == '{') {
            open_braces();
        } else if (symbol.sign == '[') {
            open_square_brackets();
        } else if (symbol.sign == ';' || symbol.sign == ',' || symbol.sign == '=') {
            read_separator(symbol.sign);
        } else if (symbol.sign == '*' && here.is_declarator) {
            if (here.kind == Kind::parameters && !here.has_type) {
                mark_misshapen();
            }
            here.is_pointer = true;
            here.follows = Follows::specifier;
        } else {
            if (here.is_declarator && here.has_only_declarations() && symbol.text != "...") {
                mark_misshapen();
            }
            charge(symbol.kind == Token::Kind::literal ? here.item_bytes * symbol.text.size() : 0);
            here.follows = symbol.sign == '.' || symbol.text == "->" ? Follows::member_access : Follows::other;
        }
    }

    CLEF_COLD void read_separator(char sign) {
        Level& here = level();
        end_declarator();
        here.follows = Follows::other;
        here.is_in_value = sign == '=';
        if (sign == '=') {
            here.is_declarator = false;
        } else if (sign == ';' || here.kind == Kind::parameters) {
            here.start_statement();
            here.holds = here.kind == Kind::file ? Holds::nothing : here.holds;
        } else {
            charge(here.item_bytes);
            here.is_declarator = here.is_declaration;
            here.item_bytes = here.is_declaration ? 0 : here.item_bytes;
        }
    }

    CLEF_COLD void charge(std::uint64_t bytes) noexcept {
        declaration().private_bytes = bounded(declaration().private_bytes + bounded(bytes));
    }

    /// Gives the size of the declarator at hand to its typedef, its struct or its function.
    CLEF_COLD void end_declarator() {
        Level& here = level();
        if (!here.is_declarator) {
            return;
        }
        for (const Id tag : here.tags) {
            raise_to(symbols_[tag].meaning.bytes, here.type_bytes);
        }
        const std::uint64_t own_bytes = here.type_bytes == 0 ? sizeof(std::int32_t) : here.type_bytes;
        const std::uint64_t bytes = bounded((here.is_pointer ? sizeof(std::uint64_t) : own_bytes) * here.element_count);
        if (here.is_typedef) {
            for (const Id name : here.declared) {
                raise_to(symbols_[name].meaning.bytes, here.is_unsized ? unbounded : bytes);
                symbols_.unite(symbols_[name].tags, here.is_pointer ? Ids{} : here.tags);
            }
        } else if (here.kind == Kind::members) {
            here.member_bytes = bounded(here.member_bytes + bytes);
        } else if (here.is_in_function && (here.is_pointer || !here.is_off_stack)) {
            // Most numbers and vectors stay in registers, and a cast has no variable at all.
            const std::uint64_t share = here.declared.empty() ? 0 : bytes / 4;
            charge(here.element_count == 1 && bytes <= largest_vector ? share : bytes);
            here.item_bytes = here.is_unsized ? bytes : here.item_bytes;
        }
        here.start_declarator();
    }

    CLEF_COLD void open(Kind kind, char closing) {
        if (levels_.size() > most_depth) {
            symbols_.give_up("its brackets nest too deeply");
        }
        Level& inner = levels_.emplace_back();
        const Level& outer = levels_[levels_.size() - 2];
        inner.kind = kind;
        inner.closing = closing;
        inner.is_in_function = outer.is_in_function || kind == Kind::parameters || kind == Kind::body;
        inner.is_in_braces = outer.is_in_braces || closing == '}';
        inner.start_statement();
        inner.item_bytes = outer.item_bytes;
    }

    /// Reads the `(*const name)` in `float (*const name)[3]`, if that comes here, within a function or its parameters.
    CLEF_COLD bool read_pointer_to_array() {
        Level& here = level();
        const unsigned after_type = Follows::specifier | Follows::tag | Follows::other;
        if (!here.is_in_function || !here.is_declarator || !here.has_type || here.is_typedef ||
            (here.follows & ~after_type) != 0 || ahead(1).sign != '*') {
            return false;
        }
        std::size_t length = 2;
        while (ahead(length).meaning.role == Role::qualifier && ahead(length).meaning.effects == 0) {
            ++length;
        }
        const bool has_name = ahead(length).kind == Token::Kind::word && ahead(length).meaning.role == Role::name;
        length += has_name ? 1 : 0;
        if (ahead(length).sign != ')' || ahead(length + 1).sign != '[') {
            return false;
        }
        position_ += length;
        if (has_name) {
            read_name(tokens_[position_ - 1]);
        }
        here.is_pointer = here.points_to_array = true;
        return true;
    }

    CLEF_COLD void open_parentheses() {
        Level& here = level();
        if (here.expects_attribute || here.kind == Kind::attribute) {
            const Kind kind = here.expects_attribute ? Kind::attribute : Kind::attribute_list;
            here.expects_attribute = false;
            open(kind, ')');
            return;
        }
        add_content(Holds::more);
        if (here.follows == Follows::control) {
            open(Kind::control, ')');
            return;
        }
        if (read_pointer_to_array()) {
            return;
        }
        const bool is_function = here.kind == Kind::file && here.is_declarator && (here.follows & Follows::name) != 0;
        if (here.is_declarator &&
            (!is_function || here.follows != Follows::name || !here.has_type || here.is_typedef)) {
            mark_misshapen();
        }
        if ((here.follows & Follows::value) != 0) {
            mark_unread();
        }
        for (const Id name : here.names) {
            if (is_function) {
                symbols_[name].is_declared = true;
                here.declared.push_back(name);
                define(name, here.is_typedef);
            } else {
                declaration().called.push_back(name);
            }
        }
        here.names.clear();
        open(is_function ? Kind::parameters : Kind::other, ')');
    }

    CLEF_COLD void open_square_brackets() {
        Level& here = level();
        if (here.is_declarator && ahead(1).sign == ']') {
            here.is_unsized = true;
        } else if (here.is_declarator) {
            here.element_count = bounded(here.element_count * (here.points_to_array ? 1 : size_at(0)));
        } else if ((here.follows & ~(Follows::name | Follows::wrapped_name | Follows::value)) != 0) {
            // It is a designator, as in `a[] = {[999] = 1}`, or the subscript of a string.
            charge(here.item_bytes > 0 ? unbounded : 0);
        }
        if (ahead(1).sign == '[') {
            mark_misshapen();
        }
        open(Kind::other, ']');
    }

    CLEF_COLD void open_braces() {
        Level& here = level();
        constexpr unsigned tags = Follows::tag_keyword | Follows::tag;
        if ((here.follows & tags) != 0) {
            if ((here.follows & ~tags) != 0) {
                mark_misshapen();
            }
            for (std::size_t i = 0; !here.is_in_function && i < here.tags.size(); ++i) {
                define(here.tags[i], true);
            }
            open(here.is_enum ? Kind::enumerators : Kind::members, '}');
        } else if (here.kind == Kind::file && here.is_declarator) {
            if (here.follows != Follows::parameters) {
                mark_misshapen();
            }
            for (const Id name : here.declared) {
                symbols_[name].has_body = true;
            }
            has_body_ = true;
            open(Kind::body, '}');
        } else {
            open(Kind::other, '}');
        }
    }

    CLEF_COLD void close(char closing) {
        if (level().closing != closing) {
            symbols_.give_up("its brackets don't pair up");
            return;
        }
        take_names_as_objects();
        end_declarator();
        const Level& inner = level();
        Level& outer = levels_[levels_.size() - 2];
        switch (inner.kind) {
        case Kind::attribute:
        case Kind::attribute_list:
            break;
        case Kind::parameters:
            outer.follows = Follows::parameters;
            break;
        case Kind::body:
            outer.start_statement();
            outer.follows = Follows::other;
            outer.holds = Holds::nothing;
            break;
        case Kind::other:
            close_other(inner, outer);
            break;
        default:
            raise_to(outer.type_bytes, inner.member_bytes);
            outer.follows = Follows::other;
        }
        levels_.pop_back();
    }

    CLEF_COLD static void close_other(const Level& inner, Level& outer) {
        if (inner.closing != ')') {
            outer.follows = inner.closing == ']' ? Follows::value : Follows::other;
            return;
        }
        // The type of a compound literal, as in `(int[]){1, 2}`.
        raise_to(outer.item_bytes, inner.item_bytes);
        const bool ends_call = (outer.follows & (Follows::name | Follows::wrapped_name)) != 0;
        outer.follows = ((inner.holds & Holds::type) != 0 ? Follows::other : 0) |
                        ((inner.holds & Holds::name) != 0 ? Follows::wrapped_name : 0) |
                        (ends_call || (inner.holds & (Holds::nothing | Holds::more)) != 0 ? Follows::value : 0);
        if ((inner.holds & Holds::name) != 0) {
            outer.names = inner.first_names;
        }
    }

    const Ids& tokens_;
    Symbols& symbols_;
    std::size_t position_ = 0;
    std::vector<Level> levels_;
    std::vector<Choice> choices_;
    std::size_t blurred_choices_ = 0;
    std::size_t uneven_choice_ = SIZE_MAX;
    std::vector<Declaration> declarations_;

    /// Of the declaration at hand: whether its head has a form that hides what it defines. It then counts as defining
    /// all the names outside its braces.
    bool is_misshapen_ = false;
    Ids outer_names_;
    bool has_body_ = false;
    bool has_typedef_ = false;
};

} // namespace clef::detail::proof
