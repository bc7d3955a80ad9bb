// Where the reader of declarations stands within one pair of brackets.
#pragma once

#include <clef/impl/split/symbols.hpp>

namespace clef::detail::proof {

/// A size that can't be bounded. Sums and products stop at it.
inline constexpr std::uint64_t unbounded = std::uint64_t{1} << 31U;

CLEF_COLD std::uint64_t bounded(std::uint64_t bytes) noexcept { return bytes < unbounded ? bytes : unbounded; }

CLEF_COLD void raise_to(std::uint64_t& bytes, std::uint64_t least) noexcept { bytes = bytes < least ? least : bytes; }

/// What the token before may have been, as bits. After a choice it may have been several things.
struct Follows {
    static constexpr unsigned other = 1;
    static constexpr unsigned name = 2;
    /// `(name)`, which is a cast or the function of a call.
    static constexpr unsigned wrapped_name = 4;
    /// A member's name, a subscript, or an expression in parentheses.
    static constexpr unsigned value = 8;
    /// `.` or `->`.
    static constexpr unsigned member_access = 16;
    static constexpr unsigned control = 32;
    static constexpr unsigned tag_keyword = 64;
    static constexpr unsigned tag = 128;
    static constexpr unsigned parameters = 256;
    /// A word of a declaration, or a `*` in it.
    static constexpr unsigned specifier = 512;
};

/// What a pair of brackets may hold so far, as bits.
struct Holds {
    static constexpr unsigned nothing = 1;
    /// One name, and perhaps stars.
    static constexpr unsigned name = 2;
    static constexpr unsigned type = 4;
    static constexpr unsigned more = 8;
};

struct Level {
    enum class Kind : std::uint8_t {
        file,
        /// The parameters and the body of a function at program scope.
        parameters,
        body,
        members,
        enumerators,
        /// The parentheses of a keyword such as `if`.
        control,
        /// The outer and the inner parentheses of an attribute.
        attribute,
        attribute_list,
        /// A block, an initializer, or a part of an expression.
        other,
    };

    Kind kind = Kind::file;
    char closing = '\0';
    bool is_in_function = false;
    bool is_in_braces = false;

    unsigned follows = Follows::other;
    unsigned holds = Holds::nothing;
    bool expects_attribute = false;
    /// What the token before may have been named. The next token shows what the name is there for.
    Ids names;
    /// What the first token may have been named.
    Ids first_names;

    /// Whether the statement at hand may be a declaration, and whether a `[` may now give an array's size.
    bool is_declaration = false;
    bool is_declarator = false;
    bool is_typedef = false;
    bool is_enum = false;
    /// Whether an enumerator's `=` has been passed.
    bool is_in_value = false;
    /// These four are set only if they hold for certain.
    bool has_type = false;
    bool is_off_stack = false;
    bool is_pointer = false;
    bool points_to_array = false;
    /// Whether the declarator at hand has `[]`.
    bool is_unsized = false;
    /// The names in the declarator at hand, and the structs that the declaration may start with.
    Ids declared;
    Ids tags;

    std::uint64_t type_bytes = 0;
    std::uint64_t element_count = 1;
    /// The size of a struct's members so far.
    std::uint64_t member_bytes = 0;
    /// What each item of an initializer adds to an array with `[]`.
    std::uint64_t item_bytes = 0;
    Value next_enumerator = 0;

    /// Whether nothing but declarations stands here.
    [[nodiscard]] CLEF_COLD bool has_only_declarations() const noexcept {
        return kind == Kind::file || kind == Kind::parameters || kind == Kind::members;
    }

    CLEF_COLD void start_declarator() noexcept {
        is_pointer = points_to_array = is_unsized = false;
        element_count = 1;
        declared.clear();
    }

    CLEF_COLD void start_statement() noexcept {
        start_declarator();
        is_declaration = is_declarator = has_only_declarations();
        is_typedef = is_enum = has_type = is_off_stack = false;
        type_bytes = item_bytes = 0;
        tags.clear();
    }

    /// Makes this stand for `other` too, which is where another alternative of a choice has ended. Each member takes
    /// the value that proves less.
    CLEF_COLD void merge(const Level& other, Symbols& symbols) {
        if (kind != other.kind || closing != other.closing || expects_attribute != other.expects_attribute) {
            symbols.give_up("the branches of a conditional leave different brackets open");
        }
        follows |= other.follows;
        holds |= other.holds;
        symbols.unite(names, other.names);
        symbols.unite(first_names, other.first_names);
        is_declaration = is_declaration || other.is_declaration;
        is_declarator = is_declarator || other.is_declarator;
        is_typedef = is_typedef || other.is_typedef;
        is_enum = is_enum && other.is_enum;
        if (is_in_value != other.is_in_value) {
            is_in_value = false;
            next_enumerator = unknown;
        }
        has_type = has_type && other.has_type;
        is_off_stack = is_off_stack && other.is_off_stack;
        is_pointer = is_pointer && other.is_pointer;
        points_to_array = points_to_array && other.points_to_array;
        next_enumerator = next_enumerator == other.next_enumerator ? next_enumerator : unknown;
        is_unsized = is_unsized || other.is_unsized;
        symbols.unite(declared, other.declared);
        symbols.unite(tags, other.tags);
        raise_to(type_bytes, other.type_bytes);
        raise_to(element_count, other.element_count);
        raise_to(member_bytes, other.member_bytes);
        raise_to(item_bytes, other.item_bytes);
    }
};

} // namespace clef::detail::proof
