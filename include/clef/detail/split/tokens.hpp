// Reads OpenCL C into words and brackets, without preprocessing it: every branch of an #if is there, and every #define.
// It gives up on whatever is rare, or that compilers could read in two ways.
#pragma once

#include <clef/detail/base/old.hpp>
#include <clef/detail/split/words.hpp>

#include <cstring>

namespace clef::detail {

/// One name of a source, however often and for whatever it is used. All its definitions count together.
struct Name {
    const char* text;
    unsigned effects;
    bool is_macro;
    /// Whether the source has a function's body under this name.
    bool has_body;
    Name* next_in_bucket;
};

/// A word, a bracket, or something else that stands between them.
struct Token {
    /// A bracket, a semicolon or a caret stands for itself. A branch of an #if is a pair of brackets too, and so is the
    /// body of a macro. So one test shows that each of them closes all that it opens.
    enum Kind : char {
        word = 'w',
        paste = 'p',
        other = '.',
        branch = '<',
        branch_end = '>',
        body = '[',
        body_end = ']',
    };

    char kind;
    /// The character, if it is punctuation, and else 0.
    char sign;
    /// The word, or the macro whose body this opens, if that has no parameters.
    Name* name;
    Token* previous;
    Token* next;
    /// For an opening bracket, the one that closes it, and the one that it lies in.
    Token* partner;
    Token* outer;
    /// The macro that it is part of, or else the function. It is null for what lies between functions.
    Name* owner;
    bool is_in_macro;
    /// Whether it lies within parentheses or within braces of its own macro, or else of the code.
    bool is_in_parentheses;
    bool is_in_braces;
    /// Whether it is the name in a function's own declaration.
    bool is_declared;
    /// Whether it may be part of a macro's arguments.
    bool is_in_arguments;
};

/// The tokens of one or more texts.
class Tokens {
public:
    /// Adds a text. Returns false if it can't be read for certain.
    CLEF_OLD_COLD bool read(const char* text, std::size_t size) {
        at_ = join_lines(text, size);
        bool starts_line = true;
        while (at_ && skip_blanks() && *at_ != '\0') {
            const bool ends_line = *at_ == '\n';
            if (!(ends_line ? end_line() : read_in_line(starts_line))) {
                return false;
            }
            starts_line = ends_line;
        }
        return at_ != nullptr && *at_ == '\0' && open_ == nullptr;
    }

    [[nodiscard]] CLEF_OLD_INLINE Token* first() const noexcept { return start_.next; }

    /// The one Name for a word.
    CLEF_OLD_COLD Name* name_of(const char* word, std::size_t length) {
        std::size_t hash = 0;
        for (std::size_t i = 0; i < length; ++i) {
            hash = hash * 31 + static_cast<unsigned char>(word[i]);
        }
        Name*& bucket = buckets_[hash % bucket_count];
        for (Name* name = bucket; name; name = name->next_in_bucket) {
            if (std::strncmp(name->text, word, length) == 0 && name->text[length] == '\0') {
                return name;
            }
        }
        const char* const text = memory_.copy({word, length});
        while (length > 0 && word[length - 1] >= '0' && word[length - 1] <= '9') {
            --length;
        }
        const char* const stem = memory_.whole(memory_.format(" %.*s ", static_cast<int>(length), text));
        const Name name{text, effects_of(text, stem), false, false, bucket};
        bucket = memory_.allocate<Name>(1);
        *bucket = name;
        return bucket;
    }

private:
    static constexpr std::size_t bucket_count = 1021;

    CLEF_OLD_COLD static std::size_t word_length(const char* text) noexcept {
        const char* end = text;
        while ((*end >= 'a' && *end <= 'z') || (*end >= 'A' && *end <= 'Z') || (*end >= '0' && *end <= '9') ||
               *end == '_') {
            ++end;
        }
        return static_cast<std::size_t>(end - text);
    }

    /// A copy in which each line ends in "\n", and one that ended in a backslash is joined to the next. It is null if
    /// there is a trigraph, a zero byte, a lone "\r", or a space between such a backslash and the line's end.
    CLEF_OLD_COLD const char* join_lines(const char* text, std::size_t size) {
        const char* from = memory_.copy({text, size});
        if (std::strlen(from) != size) {
            return nullptr;
        }
        char* const joined = memory_.allocate<char>(size + 2);
        char* to = joined;
        for (from += std::strncmp(from, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; *from != '\0'; ++from) {
            const std::size_t blanks = *from == '\\' ? std::strspn(from + 1, " \t\f\v") : 0;
            const bool is_splice = *from == '\\' && (from[blanks + 1] == '\n' || from[blanks + 1] == '\r');
            from += is_splice ? 1 : 0;
            from += from[0] == '\r' && from[1] == '\n' ? 1 : 0;
            if ((is_splice && blanks > 0) || *from == '\r' ||
                (from[0] == '?' && from[1] == '?' && from[2] != '\0' && std::strchr("=/'()!<>-", from[2]))) {
                return nullptr;
            }
            if (!is_splice) {
                *to++ = *from;
            }
        }
        *to = '\n';
        return joined;
    }

    /// Skips spaces and comments, up to the line's end. Returns false at a comment that never ends.
    CLEF_OLD_COLD bool skip_blanks() noexcept {
        for (at_ += std::strspn(at_, " \t\f\v"); at_[0] == '/' && at_[1] == '*'; at_ += std::strspn(at_, " \t\f\v")) {
            const char* const end = std::strstr(at_ + 2, "*/");
            if (!end) {
                return false;
            }
            at_ = end + 2;
        }
        at_ += at_[0] == '/' && at_[1] == '/' ? std::strcspn(at_, "\n") : 0;
        return true;
    }

    CLEF_OLD_COLD bool end_line() {
        ++at_;
        return open_ == nullptr || !open_->is_in_macro || close(Token::body, Token::body_end);
    }

    CLEF_OLD_COLD bool read_directive() {
        ++at_;
        const char* const directive = take_word();
        if (std::strcmp(directive, "define") == 0) {
            return read_macro_head();
        }
        if (std::strcmp(directive, "pragma") == 0) {
            // Other pragmas can give a function a second name.
            return has_word("OPENCL unroll nounroll once", take_word()) && skip_operands();
        }
        if (has_word("elif else endif", directive) && !close(Token::branch, Token::branch_end)) {
            return false;
        }
        if (has_word("if ifdef ifndef elif else", directive)) {
            open(Token::branch);
        }
        return has_word("if ifdef ifndef elif else endif undef line error warning", directive) && skip_operands();
    }

    /// The next word of a directive, which is empty if there is none.
    CLEF_OLD_COLD const char* take_word() {
        const std::size_t length = skip_blanks() ? word_length(at_) : 0;
        at_ += length;
        return memory_.copy({at_ - length, length});
    }

    /// Skips the rest of a directive. Returns false if a comment might go on past its line: whether one can start
    /// there depends on the directive and on the compiler.
    CLEF_OLD_COLD bool skip_operands() noexcept {
        const char* opened = nullptr;
        for (; *at_ != '\n'; ++at_) {
            if (at_[0] == '/' && at_[1] == '*') {
                opened = at_;
            } else if (at_[0] == '*' && at_[1] == '/' && opened != at_ - 1) {
                opened = nullptr;
            }
        }
        return opened == nullptr;
    }

    /// Reads a macro's name, and skips its parameters. In the body they count as the names that they are spelt like.
    CLEF_OLD_COLD bool read_macro_head() {
        const char* const word = take_word();
        Token* const body = open(Token::body);
        body->name = body->owner = name_of(word, std::strlen(word));
        body->name->is_macro = body->is_in_macro = true;
        body->is_in_parentheses = body->is_in_braces = false;
        if (*at_ != '(') {
            return true;
        }
        body->name = nullptr;
        at_ += std::strcspn(at_, ")/\n");
        return *at_++ == ')';
    }

    /// Reads a directive, a word, a number or punctuation.
    CLEF_OLD_COLD bool read_in_line(bool starts_line) {
        const char letter = *at_;
        if (letter == '#' && starts_line) {
            return read_directive();
        }
        if (const std::size_t length = word_length(at_); length > 0) {
            const bool is_number = letter >= '0' && letter <= '9';
            add(is_number ? Token::other : Token::word)->name = is_number ? nullptr : name_of(at_, length);
            at_ += length;
            // A quote right behind a word may start a raw string, or separate digits.
            return *at_ != '"' && *at_ != '\'';
        }
        return read_punctuation();
    }

    /// Reads one character, or all of a literal that it starts.
    CLEF_OLD_COLD bool read_punctuation() {
        const char letter = *at_++;
        if (letter == '(' || letter == '{') {
            Token* const bracket = open(letter);
            (letter == '(' ? bracket->is_in_parentheses : bracket->is_in_braces) = true;
            return true;
        }
        if (letter == ')' || letter == '}') {
            return close(letter == ')' ? '(' : '{', letter);
        }
        Token* const token = add(letter == ';' || letter == '^' ? letter : char{Token::other});
        token->sign = letter;
        if (letter == '#' && *at_ == '#') {
            token->kind = Token::paste;
        }
        if (letter == '"' || letter == '\'') {
            return skip_literal(letter);
        }
        const bool is_digraph = (letter == '<' && *at_ == '%') || (letter == '%' && (*at_ == '>' || *at_ == ':'));
        return letter == '#' ? token->is_in_macro : !is_digraph && std::strchr(";,.+-*/%&|^~!?:<>=[]", letter);
    }

    /// Skips the rest of a string or a character. Returns false if its line ends before the closing quote.
    CLEF_OLD_COLD bool skip_literal(char quote) noexcept {
        while (*at_ != quote && *at_ != '\n') {
            at_ += at_[0] == '\\' && at_[1] != '\n' ? 2 : 1;
        }
        return *at_++ == quote;
    }

    /// Adds a token, which lies wherever the innermost open bracket does.
    CLEF_OLD_COLD Token* add(char kind) {
        auto* const token = memory_.allocate<Token>(1);
        *token = open_ ? *open_ : Token{};
        token->kind = kind;
        token->sign = '\0';
        token->name = nullptr;
        token->previous = last_;
        token->next = nullptr;
        last_->next = token;
        last_ = token;
        return token;
    }

    CLEF_OLD_COLD Token* open(char kind) {
        add(kind)->outer = open_;
        open_ = last_;
        return open_;
    }

    CLEF_OLD_COLD bool close(char opening, char closing) {
        if (!open_ || open_->kind != opening) {
            return false;
        }
        open_->partner = add(closing);
        open_ = open_->outer;
        return true;
    }

    Scratch memory_;
    Name** buckets_ = memory_.allocate<Name*>(bucket_count);
    Token start_{};
    Token* last_ = &start_;
    Token* open_ = nullptr;
    const char* at_ = nullptr;
};

} // namespace clef::detail
