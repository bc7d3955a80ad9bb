#pragma once

#include <clef/detail/text/tokenizer.hpp>

namespace clef::detail::cache {

CLEF_COLD bool has_unstable_word(std::string_view text) noexcept {
    for (const std::string_view word : {"__has_include", "__has_embed", "__DATE__", "__TIME__", "__TIMESTAMP__"}) {
        if (text.find(word) != std::string_view::npos) {
            return true;
        }
    }
    return false;
}

CLEF_INLINE std::optional<std::vector<std::string>> included_names(std::string_view text) {
    std::vector<std::string> names;
    Tokenizer tokens{text};
    for (Token token = tokens.next(); token.kind != Token::Kind::end; token = tokens.next()) {
        if (token.kind == Token::Kind::word && token.text[0] == '_' && has_unstable_word(token.spelling())) {
            return std::nullopt;
        }
        if (!token.starts_directive()) {
            continue;
        }
        if (tokens.take("include")) {
            const std::string header = tokens.take_header_name().spelling();
            if (header.empty()) {
                return std::nullopt;
            }
            names.push_back(header.substr(1, header.size() - 2));
        } else if (tokens.take("error") || tokens.take("warning")) {
            tokens.skip_message();
        } else if (tokens.take("include_next") || tokens.take("import") || tokens.take("embed")) {
            return std::nullopt;
        }
    }
    return tokens.met_ambiguity() || tokens.met_unclosed_comment() ? std::nullopt : std::optional{std::move(names)};
}

} // namespace clef::detail::cache
