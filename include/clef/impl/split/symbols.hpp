// What the steps of the proof share: a number for each token, what is known of it, and a bound on the work.
#pragma once

#include <clef/detail/text/tokenizer.hpp>
#include <clef/impl/split/words.hpp>

#include <string>
#include <unordered_map>
#include <vector>

namespace clef::detail::proof {

/// The number of a symbol, which stands for every token of one spelling. Macros and declarations have numbers too.
using Id = std::uint32_t;
using Ids = std::vector<Id>;

/// Where only the driver knows which of several texts it compiles, the proof reads them all. These symbols mark such a
/// choice, before its first alternative, between two, and after the last. Choices nest.
inline constexpr Id choice_begin = 0;
inline constexpr Id choice_next = 1;
inline constexpr Id choice_end = 2;
inline constexpr Id no_symbol = 3;

/// What a name may be to the preprocessor, beside a macro of the source. Those have the numbers after these.
inline constexpr Id undefined = 0;
inline constexpr Id drivers_macro = 1;

/// A number that fits an int, or else `unknown`.
using Value = std::int64_t;
inline constexpr Value unknown = INT64_MIN;

/// How deep brackets, conditionals and macros' arguments may nest.
inline constexpr std::size_t most_depth = 200;

CLEF_COLD bool contains(const Ids& ids, Id wanted) noexcept {
    for (const Id id : ids) {
        if (id == wanted) {
            return true;
        }
    }
    return false;
}

CLEF_COLD void append(Ids& ids, const Ids& more) {
    for (const Id id : more) {
        ids.push_back(id);
    }
}

struct Symbol {
    std::string_view text;
    Token::Kind kind = Token::Kind::end;
    /// The character, if it is a punctuator of just one.
    char sign = '\0';
    Meaning meaning;

    /// All that the name may be to the preprocessor at this point. It is empty until the source says anything of it.
    Ids definitions;
    /// Whether the source defines it as a macro anywhere.
    bool is_macro = false;
    bool is_expanding = false;
    /// Whether `##` has made it.
    bool is_pasted = false;
    /// The last branch of a conditional that has changed it, and how many branches of one conditional have.
    Id last_branch = 0;
    Id outcome_count = 0;

    /// Whether the source declares it anywhere, if only as a local variable.
    bool is_declared = false;
    /// Whether it is a type or a variable at program scope. Unlike a function, those are used without a call.
    bool is_object = false;
    bool has_body = false;
    /// The value of an enumerator, as long as nothing else has its name.
    Value value = unknown;
    /// The structs that a typedef may stand for. Their members may come later.
    Ids tags;
};

/// The symbols of one source, and the work that may still be spent on it.
class Symbols {
public:
    CLEF_COLD explicit Symbols(std::size_t steps) : steps_left_(steps) {
        for (const char* const mark : {"<choice>", "<or>", "</choice>", ""}) {
            id_of(mark, Token::Kind::end);
        }
    }

    /// The reference lasts until the next symbol is added.
    CLEF_COLD Symbol& operator[](Id id) noexcept { return symbols_[id]; }
    [[nodiscard]] CLEF_COLD Id count() const noexcept { return static_cast<Id>(symbols_.size()); }

    /// The symbol of this spelling, which is added if it is new.
    CLEF_COLD Id id_of(std::string_view text, Token::Kind kind = Token::Kind::word) {
        const auto [entry, is_new] = ids_.try_emplace(std::string{text}, count());
        if (!is_new) {
            return entry->second;
        }
        Symbol& symbol = symbols_.emplace_back();
        symbol.text = entry->first;
        symbol.kind = kind;
        symbol.sign = kind == Token::Kind::punctuator && text.size() == 1 ? text[0] : '\0';
        if (kind == Token::Kind::word) {
            symbol.meaning = meaning_of(text);
        }
        spend(steps_per_symbol);
        return entry->second;
    }

    /// Adds the members of `more` that a small set lacks.
    CLEF_COLD void unite(Ids& set, const Ids& more) {
        if (spend(set.size() * more.size())) {
            for (const Id id : more) {
                if (!contains(set, id)) {
                    set.push_back(id);
                }
            }
        }
    }

    /// Counts some steps of work. Returns whether the reading may go on.
    CLEF_COLD bool spend(std::size_t steps) noexcept {
        if (steps > steps_left_) {
            give_up("it takes too many steps to read");
        }
        steps_left_ -= steps > steps_left_ ? steps_left_ : steps;
        return obstacle_ == nullptr;
    }

    /// Ends the reading, so that no kernel of the source is proved.
    CLEF_COLD void give_up(const char* cause) noexcept { obstacle_ = obstacle_ ? obstacle_ : cause; }
    [[nodiscard]] CLEF_COLD const char* obstacle() const noexcept { return obstacle_; }

private:
    /// A symbol takes the memory of many tokens.
    static constexpr std::size_t steps_per_symbol = 32;

    std::unordered_map<std::string, Id> ids_;
    std::vector<Symbol> symbols_;
    std::size_t steps_left_;
    const char* obstacle_ = nullptr;
};

/// Whether a pragma, which starts at `tokens`, is known to change no kernel's meaning. It gives up at one that may give
/// a function a second name, or bring a macro back.
CLEF_COLD bool is_plain_pragma(Tokenizer tokens, Symbols& symbols) {
    const std::string first = tokens.next().spelling();
    const bool is_compilers = has_word("clang GCC", first);
    const std::string word = is_compilers ? tokens.next().spelling() : first;
    const bool is_plain = has_word("OPENCL STDC unroll nounroll ivdep loop fp diagnostic message once pack", word);
    if (!is_plain && (is_compilers || has_word("push_macro pop_macro weak redefine_extname omp", word))) {
        symbols.give_up("it has a #pragma that can change what a name means");
    }
    return is_plain;
}

} // namespace clef::detail::proof
