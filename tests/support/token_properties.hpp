// What holds of the tokens of any bytes. The seeded tests and the fuzz target both check it.
#pragma once

#include <clef/detail/text/tokenizer.hpp>

#include <string>
#include <vector>

namespace clef_test {

using clef::detail::Token;

/// The tokens of a text, without the one for its end.
inline std::vector<Token> tokens_of(std::string_view text) {
    std::vector<Token> tokens;
    clef::detail::Tokenizer tokenizer{text};
    for (Token token = tokenizer.next(); token.kind != Token::Kind::end; token = tokenizer.next()) {
        tokens.push_back(token);
    }
    return tokens;
}

inline std::vector<std::string> spellings_of(std::string_view text) {
    std::vector<std::string> spellings;
    for (const Token& token : tokens_of(text)) {
        spellings.push_back(token.kind == Token::Kind::line_end ? "\n" : token.spelling());
    }
    return spellings;
}

/// The first property that the text's tokens break, or an empty string.
inline std::string broken_property(std::string_view text) {
    std::size_t end = 0;
    bool starts_line = true;
    for (const Token& token : tokens_of(text)) {
        if (token.text.empty() || token.offset < end || text.substr(token.offset, token.text.size()) != token.text) {
            return "the tokens are parts of the text, in order";
        }
        if (!tokens_of(text.substr(end, token.offset - end)).empty()) {
            return "only blanks and comments lie between tokens";
        }
        if (token.starts_line != starts_line || !token.is(token.spelling())) {
            return "a token knows its place and its spelling";
        }
        // Within a text, a byte order mark is a letter.
        const std::vector<Token> alone = tokens_of(token.text);
        const bool has_mark = clef::detail::without_byte_order_mark(token.text) != token.text;
        if (!has_mark && (alone.size() != 1 || alone[0].kind != token.kind || alone[0].text != token.text)) {
            return "a token on its own is the same token";
        }
        starts_line = token.kind == Token::Kind::line_end;
        end = token.end_offset();
    }
    return tokens_of(text.substr(end)).empty() ? "" : "no token follows the last";
}

} // namespace clef_test
