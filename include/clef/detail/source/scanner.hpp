// Finds the directives in OpenCL C, passing over comments and literals. The program cache uses it too.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clef::detail::source {

/// A text in which each line that ended in a backslash is joined to the next, as the preprocessor does first.
class JoinedLines {
public:
    explicit JoinedLines(std::string_view source) {
        for (std::size_t i = 0; i < source.size(); ++i) {
            const std::size_t end = source[i] == '\\' ? source.find_first_not_of(" \t\f\v", i + 1) : source.size();
            if (end < source.size() && (source[end] == '\n' || source[end] == '\r')) {
                i = source.substr(end).starts_with("\r\n") ? end + 1 : end;
                joints_.push_back({text_.size(), i + 1});
            } else {
                text_ += source[i];
            }
        }
    }

    [[nodiscard]] const std::string& text() const noexcept { return text_; }

    /// Where the character at this offset of text() is in the source.
    [[nodiscard]] std::size_t origin(std::size_t offset) const noexcept {
        const auto is_passed = [offset](const Joint& joint) { return joint.offset <= offset; };
        const Joint& last = *(std::partition_point(joints_.begin(), joints_.end(), is_passed) - 1);
        return last.origin + (offset - last.offset);
    }

private:
    struct Joint {
        std::size_t offset;
        std::size_t origin;
    };

    std::string text_;
    std::vector<Joint> joints_{Joint{0, 0}};
};

/// The operand of an #include.
struct HeaderName {
    std::string name;
    bool is_quoted;
};

/// A position in a text whose lines are joined.
class Scanner {
public:
    explicit Scanner(std::string_view joined) noexcept : rest_(joined), size_(joined.size()) {}

    /// Moves past the next # that is in no comment or literal. Gives false at the end of the text.
    bool seek_hash() noexcept {
        for (skip_blanks(); !rest_.empty(); skip_blanks()) {
            hash_ = {offset(), is_line_blank_};
            is_line_blank_ = rest_[0] == '\n' || rest_[0] == '\r';
            if (take("#") || take("%:")) {
                return true;
            }
            take_token();
        }
        return false;
    }

    /// Where that # is.
    [[nodiscard]] std::size_t hash_offset() const noexcept { return hash_.offset; }
    /// Whether that # is first on its line, and so begins a directive.
    [[nodiscard]] bool hash_starts_line() const noexcept { return hash_.starts_line; }

    [[nodiscard]] std::size_t offset() const noexcept { return size_ - rest_.size(); }
    [[nodiscard]] std::string_view rest() const noexcept { return rest_; }
    /// Whether a raw string was passed. C++ for OpenCL has them and OpenCL C doesn't, so what follows is uncertain.
    [[nodiscard]] bool met_raw_string() const noexcept { return met_raw_string_; }
    [[nodiscard]] bool met_unclosed_comment() const noexcept { return met_unclosed_comment_; }

    /// Takes these characters if they come next, after any blanks.
    bool take(std::string_view prefix) noexcept {
        skip_blanks();
        const bool found = rest_.starts_with(prefix);
        skip(found ? prefix.size() : 0);
        return found;
    }

    std::string_view take_until(std::string_view stops) noexcept { return take_first(rest_.find_first_of(stops)); }

    /// The identifier or number that comes next, after any blanks. It is empty if there is none.
    std::string_view take_word() noexcept {
        skip_blanks();
        return take_first(rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyz_ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"));
    }

    /// A word, a literal, a line comment or else one character, after any blanks.
    std::string_view take_token() noexcept {
        skip_blanks();
        const std::string_view start = rest_;
        if (take("//")) {
            take_until("\r\n");
        } else if (rest_.starts_with('"') || rest_.starts_with('\'')) {
            skip_literal();
        } else if (const std::string_view word = take_word(); word.empty()) {
            skip(1);
        } else if (word.ends_with('R') && rest_.starts_with('"')) {
            met_raw_string_ = true;
        }
        return start.substr(0, start.size() - rest_.size());
    }

    /// Nothing, unless "name" or <name> comes next.
    std::optional<HeaderName> take_header_name() {
        const bool is_quoted = take("\"");
        if (!is_quoted && !take("<")) {
            return std::nullopt;
        }
        HeaderName header{std::string{take_until(is_quoted ? "\"\r\n" : ">\r\n")}, is_quoted};
        return take(is_quoted ? "\"" : ">") ? std::optional{std::move(header)} : std::nullopt;
    }

    /// The rest of a directive, up to its line's end. One space stands for the blanks and comments between two tokens.
    std::string take_operands() {
        std::string operands;
        for (std::size_t end = offset(); !at_line_end(); end = offset()) {
            const bool is_apart = offset() != end && !operands.empty();
            if (const std::string_view token = take_token(); !token.starts_with("//")) {
                operands.append(is_apart ? " " : "").append(token);
            }
        }
        return operands;
    }

    /// Whether only blanks are left on this line.
    bool at_line_end() noexcept {
        skip_blanks();
        return rest_.empty() || rest_[0] == '\n' || rest_[0] == '\r';
    }

private:
    struct Hash {
        std::size_t offset;
        bool starts_line;
    };

    void skip(std::size_t count) noexcept { rest_.remove_prefix((std::min)(count, rest_.size())); }

    std::string_view take_first(std::size_t count) noexcept {
        const std::string_view taken = rest_.substr(0, count);
        skip(count);
        return taken;
    }

    /// Spaces and block comments, but no line's end.
    void skip_blanks() noexcept {
        constexpr std::string_view blanks{" \t\f\v\0", 5};
        for (skip(rest_.find_first_not_of(blanks)); rest_.starts_with("/*"); skip(rest_.find_first_not_of(blanks))) {
            skip(rest_.find("*/", 2));
            met_unclosed_comment_ = rest_.empty();
            skip(2);
        }
    }

    /// A literal that isn't closed stops at its line's end.
    void skip_literal() noexcept {
        const std::string_view stops = take_first(1) == "'" ? "'\\\r\n" : "\"\\\r\n";
        for (take_until(stops); rest_.starts_with('\\'); take_until(stops)) {
            skip(2);
        }
        skip(rest_.starts_with(stops[0]) ? 1 : 0);
    }

    std::string_view rest_;
    std::size_t size_;
    Hash hash_{};
    bool is_line_blank_ = true;
    bool met_raw_string_ = false;
    bool met_unclosed_comment_ = false;
};

} // namespace clef::detail::source
