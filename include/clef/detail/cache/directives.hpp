// Finds what a source includes, without preprocessing it. It may find too much, as it ignores #if, but never too
// little: where it can't be sure, it gives nothing.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clef::detail::cache {

/// Whether the text has a word that makes a build depend on the clock, or on which files exist, or a trigraph that
/// could hide a directive.
inline bool defies_scanning(std::string_view text) noexcept {
    for (const std::string_view word :
         {"__has_include", "__has_embed", "__DATE__", "__TIME__", "__TIMESTAMP__", "?\?=", "?\?/", "?\?'"}) {
        if (text.find(word) != std::string_view::npos) {
            return true;
        }
    }
    return false;
}

/// Joins each line that ends in a backslash to the next, as the preprocessor does first.
inline std::string join_lines(std::string_view source) {
    std::string joined;
    for (std::size_t i = 0; i < source.size(); ++i) {
        const std::size_t end = source[i] == '\\' ? source.find_first_not_of(" \t\f\v", i + 1) : source.size();
        if (end < source.size() && (source[end] == '\n' || source[end] == '\r')) {
            i = source.substr(end).starts_with("\r\n") ? end + 1 : end;
        } else {
            joined += source[i];
        }
    }
    return joined;
}

class DirectiveScanner {
public:
    explicit DirectiveScanner(std::string_view joined) noexcept : rest_(joined) {}

    std::optional<std::vector<std::string>> included_names() {
        std::vector<std::string> names;
        for (skip_blanks(); !rest_.empty(); skip_blanks()) {
            if (take("//")) {
                take_until("\r\n");
            } else if (take("#") || take("%:")) {
                if (!read_directive(names)) {
                    return std::nullopt;
                }
            } else if (rest_[0] == '"' || rest_[0] == '\'') {
                skip_literal();
            } else if (const std::string_view word = take_word(); word.empty()) {
                skip(1);
            } else if (word.ends_with('R') && rest_.starts_with('"')) {
                return std::nullopt; // In C++ for OpenCL, a raw string.
            }
        }
        return names;
    }

private:
    bool read_directive(std::vector<std::string>& names) {
        skip_blanks();
        const std::string_view directive = take_word();
        if (directive == "error" || directive == "warning") {
            // Compilers differ on whether a comment can start here.
            return take_until("\r\n").find("/*") == std::string_view::npos;
        }
        if (directive != "include") {
            return directive != "include_next" && directive != "import" && directive != "embed";
        }
        skip_blanks();
        const bool is_quoted = take("\"");
        if (!is_quoted && !take("<")) {
            return false;
        }
        names.emplace_back(take_until(is_quoted ? "\"\r\n" : ">\r\n"));
        return take(is_quoted ? "\"" : ">");
    }

    void skip(std::size_t count) noexcept { rest_.remove_prefix((std::min)(count, rest_.size())); }

    bool take(std::string_view prefix) noexcept {
        const bool found = rest_.starts_with(prefix);
        skip(found ? prefix.size() : 0);
        return found;
    }

    std::string_view take_first(std::size_t count) noexcept {
        const std::string_view taken = rest_.substr(0, count);
        skip(count);
        return taken;
    }

    std::string_view take_until(std::string_view stops) noexcept { return take_first(rest_.find_first_of(stops)); }

    std::string_view take_word() noexcept {
        return take_first(rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyz_ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"));
    }

    /// Spaces and block comments, but no line's end.
    void skip_blanks() noexcept {
        constexpr std::string_view blanks{" \t\f\v\0", 5};
        for (skip(rest_.find_first_not_of(blanks)); take("/*"); skip(rest_.find_first_not_of(blanks))) {
            skip(rest_.find("*/"));
            skip(2);
        }
    }

    /// One that isn't closed ends with its line.
    void skip_literal() noexcept {
        const std::string_view stops = take_first(1) == "'" ? "'\\\r\n" : "\"\\\r\n";
        for (take_until(stops); take("\\"); take_until(stops)) {
            skip(1);
        }
        skip(1);
    }

    std::string_view rest_;
};

/// The name in each #include, or nothing if the source may depend on more than those files.
inline std::optional<std::vector<std::string>> included_names(std::string_view source) {
    const std::string joined = join_lines(source);
    return defies_scanning(joined) ? std::nullopt : DirectiveScanner{joined}.included_names();
}

} // namespace clef::detail::cache
