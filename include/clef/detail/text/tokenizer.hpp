// The one tokenizer of C text. The split, the joiner, the program cache and the build log all read through it.
#pragma once

#include <clef/detail/base/config.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace clef::detail {

/// The text without the UTF-8 byte order mark that some editors put at its start.
std::string_view without_byte_order_mark(std::string_view text) noexcept;

/// A preprocessing token, or the end of a line or of the text.
struct Token {
    enum class Kind {
        word,
        number,
        /// A string or a character. One that isn't closed stops at its line's end.
        literal,
        punctuator,
        /// The "name" or <name> of an #include. Only Tokenizer::take_header_name gives one.
        header_name,
        /// A character that C has no use for, such as a backslash or a backtick.
        stray,
        line_end,
        end,
    };

    Kind kind = Kind::end;
    /// Its characters in the source, with any splices: a backslash at a line's end, which joins the next line on.
    std::string_view text;
    /// Where those characters start in the source.
    std::size_t offset = 0;
    /// Whether only blanks and comments precede it on its line.
    bool starts_line = false;
    /// Whether a blank or a comment stands right before it.
    bool follows_blank = false;

    /// The token as a compiler sees it: without splices, and with a digraph such as `%:` replaced by its meaning.
    [[nodiscard]] std::string spelling() const;
    /// Whether its spelling is this.
    [[nodiscard]] bool is(std::string_view spelled) const;

    [[nodiscard]] std::size_t end_offset() const noexcept { return offset + text.size(); }
    [[nodiscard]] bool ends_line() const noexcept { return kind == Kind::line_end || kind == Kind::end; }
    [[nodiscard]] bool starts_directive() const { return starts_line && kind == Kind::punctuator && is("#"); }
};

/// A position in C text. It passes over blanks, comments, splices and a byte order mark, and takes "\n", "\r\n" and
/// "\r" for a line's end. It accepts any bytes, allocates nothing, and takes time in proportion to the text.
/// Copy it to look ahead. The text must outlive it and its tokens.
class Tokenizer {
public:
    explicit Tokenizer(std::string_view source) noexcept;

    /// The next token. At the end of the text, every call gives one of Kind::end.
    Token next() noexcept;
    /// The token that next() would give.
    [[nodiscard]] Token peek() const noexcept { return Tokenizer{*this}.next(); }
    /// Takes the next token only if it has this spelling.
    bool take(std::string_view spelled);
    /// Takes the next token as the operand of an #include, in which no comment or escape begins. If no whole "name" or
    /// <name> comes next, it takes nothing and gives a token of Kind::end.
    Token take_header_name() noexcept;
    /// Takes the free text of an #error or a #warning, and gives the token that ends its line.
    Token skip_message() noexcept;

    /// Whether the text has ended inside a comment.
    [[nodiscard]] bool met_unclosed_comment() const noexcept { return met_unclosed_comment_; }
    /// Whether it has passed something that compilers, or their modes, read in different ways: a trigraph, a raw
    /// string, a digit separator, a zero byte, or what is a comment to only some of them.
    [[nodiscard]] bool met_ambiguity() const noexcept { return met_ambiguity_; }

private:
    /// Stands for the character behind the last.
    static constexpr int no_character = -1;

    [[nodiscard]] std::size_t after_splices(std::size_t offset) const noexcept;
    [[nodiscard]] int look(int ahead = 0) const noexcept;
    void advance() noexcept;
    void move_to(std::size_t offset) noexcept;
    bool skip_blanks() noexcept;
    void skip_comment() noexcept;
    Token::Kind skip_token() noexcept;
    void skip_word() noexcept;
    void skip_number() noexcept;
    void skip_literal() noexcept;
    bool skip_punctuator() noexcept;

    std::string_view source_;
    /// The offset of the next character, which is no part of a splice.
    std::size_t position_ = 0;
    /// The offset behind the last character taken.
    std::size_t taken_ = 0;
    bool is_at_line_start_ = true;
    bool met_unclosed_comment_ = false;
    bool met_ambiguity_ = false;
};

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/text/tokenizer.hpp>
#endif
