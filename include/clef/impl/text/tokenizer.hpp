#pragma once

#include <cstring>

namespace clef::detail {
namespace chars {

CLEF_COLD bool is_line_break(int letter) noexcept { return letter == '\n' || letter == '\r'; }

CLEF_COLD bool is_blank(int letter) noexcept {
    return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v';
}

CLEF_COLD bool is_digit(int letter) noexcept { return letter >= '0' && letter <= '9'; }

/// Compilers take a dollar sign and any character beyond ASCII for a letter.
CLEF_COLD bool is_word_character(int letter) noexcept {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || is_digit(letter) || letter == '_' ||
           letter == '$' || letter > 127;
}

CLEF_COLD bool is_one_of(int letter, const char* letters) noexcept {
    return letter > 0 && std::strchr(letters, letter) != nullptr;
}

/// The length of the line end at this offset.
CLEF_COLD std::size_t line_end_length(std::string_view text, std::size_t offset) noexcept {
    return text[offset] == '\r' && offset + 1 < text.size() && text[offset + 1] == '\n' ? 2 : 1;
}

/// The length of the splice at this offset, or 0. Compilers forgive blanks between the backslash and the line's end.
CLEF_COLD std::size_t splice_length(std::string_view text, std::size_t offset) noexcept {
    if (offset >= text.size() || text[offset] != '\\') {
        return 0;
    }
    std::size_t end = offset + 1;
    while (end < text.size() && is_blank(text[end])) {
        ++end;
    }
    return end < text.size() && is_line_break(text[end]) ? end + line_end_length(text, end) - offset : 0;
}

} // namespace chars

CLEF_COLD std::string_view without_byte_order_mark(std::string_view text) noexcept {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    text.remove_prefix(text.starts_with(mark) ? mark.size() : 0);
    return text;
}

CLEF_COLD std::string Token::spelling() const {
    std::string spelled;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (const std::size_t length = chars::splice_length(text, i)) {
            i += length - 1;
        } else {
            spelled += text[i];
        }
    }
    constexpr const char* digraphs[][2] = {{"%:", "#"}, {"%:%:", "##"}, {"<:", "["},
                                           {":>", "]"}, {"<%", "{"},    {"%>", "}"}};
    if (kind == Kind::punctuator && spelled.size() > 1) {
        for (const auto& [digraph, meaning] : digraphs) {
            if (spelled == digraph) {
                return meaning;
            }
        }
    }
    return spelled;
}

CLEF_COLD bool Token::is(std::string_view spelled) const {
    const bool is_as_written =
        text.size() < 2 || (kind != Kind::punctuator && text.find('\\') == std::string_view::npos);
    return is_as_written ? text == spelled : spelling() == spelled;
}

CLEF_COLD Tokenizer::Tokenizer(std::string_view source) noexcept : source_(source) {
    move_to(source.size() - without_byte_order_mark(source).size());
}

CLEF_COLD Token Tokenizer::next() noexcept {
    Token token;
    token.follows_blank = skip_blanks();
    token.starts_line = is_at_line_start_;
    token.offset = taken_ = position_;
    token.kind = skip_token();
    token.text = {source_.data() + token.offset, taken_ - token.offset};
    is_at_line_start_ = token.kind == Token::Kind::line_end;
    return token;
}

CLEF_COLD bool Tokenizer::take(std::string_view spelled) {
    Tokenizer ahead = *this;
    const bool is_next = ahead.next().is(spelled);
    if (is_next) {
        *this = ahead;
    }
    return is_next;
}

CLEF_COLD Token Tokenizer::take_header_name() noexcept {
    Tokenizer ahead = *this;
    const bool follows_blank = ahead.skip_blanks();
    const std::size_t start = ahead.position_;
    if (!chars::is_one_of(ahead.look(), "\"<")) {
        return {};
    }
    const char closing = ahead.look() == '<' ? '>' : '"';
    for (ahead.advance(); ahead.look() != closing; ahead.advance()) {
        if (ahead.look() == no_character || chars::is_line_break(ahead.look())) {
            return {};
        }
    }
    ahead.advance();
    *this = ahead;
    is_at_line_start_ = false;
    return {Token::Kind::header_name, {source_.data() + start, taken_ - start}, start, false, follows_blank};
}

CLEF_COLD Token Tokenizer::skip_message() noexcept {
    // To some compilers no comment starts in a message, so one that goes on past the line has two readings.
    Tokenizer as_text = *this;
    while (as_text.look() != no_character && !chars::is_line_break(as_text.look())) {
        as_text.advance();
    }
    Token token = next();
    while (!token.ends_line()) {
        token = next();
    }
    met_ambiguity_ = met_ambiguity_ || token.offset != as_text.position_;
    return token;
}

CLEF_COLD std::size_t Tokenizer::after_splices(std::size_t offset) const noexcept {
    while (const std::size_t length = chars::splice_length(source_, offset)) {
        offset += length;
    }
    return offset;
}

CLEF_COLD int Tokenizer::look(int ahead) const noexcept {
    std::size_t offset = position_;
    for (; ahead > 0; --ahead) {
        offset = after_splices(offset + 1);
    }
    return offset < source_.size() ? static_cast<unsigned char>(source_[offset]) : no_character;
}

/// Takes one character, which must exist.
CLEF_COLD void Tokenizer::advance() noexcept {
    // Of the trigraphs, these two can move the end of a comment or a literal.
    const int letter = look();
    if (letter == '\0' || (letter == '?' && look(1) == '?' && chars::is_one_of(look(2), "/'"))) {
        met_ambiguity_ = true;
    }
    move_to(position_ + 1);
}

CLEF_COLD void Tokenizer::move_to(std::size_t offset) noexcept {
    taken_ = position_ = offset;
    while (const std::size_t length = chars::splice_length(source_, position_)) {
        position_ += length;
        // To some compilers "\n\r" is one line end in a splice.
        const bool is_lone_feed = source_[position_ - 1] == '\n' && source_[position_ - 2] != '\r';
        met_ambiguity_ = met_ambiguity_ || (is_lone_feed && look() == '\r');
    }
}

/// Passes blanks and comments, but no line's end. Returns whether there were any.
CLEF_COLD bool Tokenizer::skip_blanks() noexcept {
    const std::size_t start = position_;
    for (int letter = look();; letter = look()) {
        if (chars::is_blank(letter) || letter == '\0') {
            advance();
        } else if (letter == '/' && chars::is_one_of(look(1), "/*")) {
            skip_comment();
        } else {
            return position_ != start;
        }
    }
}

CLEF_COLD void Tokenizer::skip_comment() noexcept {
    advance();
    const bool is_block = look() == '*';
    advance();
    for (int letter = look(); letter != no_character && (is_block || !chars::is_line_break(letter)); letter = look()) {
        advance();
        if (is_block && letter == '*' && look() == '/') {
            advance();
            return;
        }
    }
    met_unclosed_comment_ = is_block;
}

CLEF_COLD Token::Kind Tokenizer::skip_token() noexcept {
    const int letter = look();
    if (letter == no_character) {
        return Token::Kind::end;
    }
    if (chars::is_line_break(letter)) {
        move_to(position_ + chars::line_end_length(source_, position_));
        return Token::Kind::line_end;
    }
    if (chars::is_digit(letter) || (letter == '.' && chars::is_digit(look(1)))) {
        skip_number();
        return Token::Kind::number;
    }
    if (chars::is_word_character(letter)) {
        skip_word();
        return Token::Kind::word;
    }
    if (letter == '"' || letter == '\'') {
        skip_literal();
        return Token::Kind::literal;
    }
    return skip_punctuator() ? Token::Kind::punctuator : Token::Kind::stray;
}

CLEF_COLD void Tokenizer::skip_word() noexcept {
    int last = 0;
    for (int letter = look(); chars::is_word_character(letter); letter = look()) {
        last = letter;
        advance();
    }
    // C++ for OpenCL has raw strings, and OpenCL C doesn't.
    met_ambiguity_ = met_ambiguity_ || (last == 'R' && look() == '"');
}

CLEF_COLD void Tokenizer::skip_number() noexcept {
    int last = 0;
    for (int letter = look(); chars::is_word_character(letter) || letter == '.' ||
                              (chars::is_one_of(letter, "+-") && chars::is_one_of(last, "eEpP"));
         letter = look()) {
        last = letter;
        advance();
    }
    // In C++ for OpenCL, a quote here separates digits.
    met_ambiguity_ = met_ambiguity_ || (look() == '\'' && chars::is_word_character(look(1)));
}

CLEF_COLD void Tokenizer::skip_literal() noexcept {
    const int quote = look();
    advance();
    bool is_escaped = false;
    bool has_comment = false;
    for (int letter = look(); letter != no_character && !chars::is_line_break(letter); letter = look()) {
        advance();
        if (letter == quote && !is_escaped) {
            return;
        }
        is_escaped = letter == '\\' && !is_escaped;
        has_comment = has_comment || (letter == '/' && look() == '*');
    }
    // Behind a lone apostrophe, as in skipped prose, a comment starts for only some compilers.
    met_ambiguity_ = met_ambiguity_ || has_comment;
}

/// Takes the longest punctuator, or else one character. Returns whether it was a punctuator.
CLEF_COLD bool Tokenizer::skip_punctuator() noexcept {
    // Each stands between two spaces, so that one search finds it.
    constexpr const char* longer = " %:%: ... <<= >>= -> ++ -- << >> <= >= == != && || *= /= %= += -= &= ^= |= ## "
                                   "<: :> <% %> %: ";
    const int first = look();
    met_ambiguity_ = met_ambiguity_ || (first == '?' && look(1) == '?');
    char wanted[7] = " ";
    int length = 1;
    for (int count = 1; count <= 4 && chars::is_one_of(look(count - 1), "%:.<>=-+!&|*/^#"); ++count) {
        wanted[count] = static_cast<char>(look(count - 1));
        wanted[count + 1] = ' ';
        length = count > 1 && std::strstr(longer, wanted) ? count : length;
    }
    for (; length > 0; --length) {
        advance();
    }
    return chars::is_one_of(first, "[](){}.&*+-~!/%<>^|?:;=,#");
}

} // namespace clef::detail
