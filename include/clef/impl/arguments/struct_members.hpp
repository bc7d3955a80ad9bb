// Finds the names of structs' members in a source, so that the compiler can be asked where they lie.
//
// A wrong name would fail that build, so whatever is in doubt is left out: a struct that is defined twice, as on both
// sides of an #if, or has a directive in it.
#pragma once

#include <clef/detail/text/tokenizer.hpp>

#include <string>
#include <unordered_map>
#include <vector>

namespace clef::detail {

/// The structs and typedefs of one source.
struct StructIndex {
    /// Its tokens without attributes, with a "#" for each directive other than #line, and empty ones at the end.
    std::vector<std::string> tokens;
    /// For each token, the position of the next one, or of the one behind the brackets that it opens.
    std::vector<std::size_t> next;
    /// For "Ray" or "struct Ray", the position of its `typedef` or its brace. It is `npos` if there are several.
    std::unordered_map<std::string, std::size_t> definitions;
    /// Whether it has an #include, and so may use structs that it doesn't define.
    bool includes_files = false;
};

/// How far the reading of a typedef looks beyond a token.
inline constexpr std::size_t lookahead = 4;

CLEF_COLD bool is_identifier(const std::string& token) noexcept {
    const char first = token.c_str()[0];
    return first == '_' || (first >= 'a' && first <= 'z') || (first >= 'A' && first <= 'Z');
}

CLEF_COLD void read_tokens(std::string_view source, StructIndex& index) {
    std::vector<std::size_t> open;
    Tokenizer tokenizer{source};
    for (Token token = tokenizer.next(); token.kind != Token::Kind::end; token = tokenizer.next()) {
        const bool is_kept = !token.ends_line() && !(token.starts_directive() && tokenizer.take("line"));
        index.includes_files = index.includes_files || (token.starts_directive() && tokenizer.take("include"));
        while (token.starts_directive() && !tokenizer.next().ends_line()) {
        }
        if (!is_kept) {
            continue;
        }
        index.tokens.push_back(token.spelling());
        index.next.push_back(index.tokens.size());
        if (token.is("(") || token.is("[") || token.is("{")) {
            open.push_back(index.tokens.size() - 1);
        } else if ((token.is(")") || token.is("]") || token.is("}")) && !open.empty()) {
            const std::size_t start = open.back();
            open.pop_back();
            index.next[start] = index.tokens.size();
            if (start > 0 && index.tokens[start - 1] == "__attribute__") {
                index.tokens.resize(start - 1);
                index.next.resize(start - 1);
            }
        }
    }
    index.tokens.resize(index.tokens.size() + lookahead);
}

/// The position of the semicolon that ends the typedef at `start`.
CLEF_COLD std::size_t end_of_typedef(const StructIndex& index, std::size_t start) {
    std::size_t end = start + 1;
    while (end < index.next.size() && index.tokens[end] != ";" && index.tokens[end] != "typedef") {
        end = index.next[end];
    }
    return end;
}

CLEF_COLD StructIndex index_structs(std::string_view source) {
    StructIndex index;
    read_tokens(source, index);
    const std::vector<std::string>& tokens = index.tokens;
    for (std::size_t i = 0; i < index.next.size(); ++i) {
        const bool is_typedef = tokens[i] == "typedef";
        if (is_typedef || (tokens[i] == "struct" && tokens[i + 2] == "{")) {
            const std::string name = is_typedef ? tokens[end_of_typedef(index, i) - 1] : "struct " + tokens[i + 1];
            const bool is_new = !index.definitions.contains(name);
            const std::size_t position = is_typedef ? i : i + 2;
            index.definitions[name] = is_new ? position : std::string::npos;
        }
    }
    return index;
}

/// The members in the braces at `body`.
CLEF_COLD std::vector<std::string> read_members(const StructIndex& index, std::size_t body) {
    const std::vector<std::string>& tokens = index.tokens;
    std::vector<std::string> names;
    for (std::size_t i = body + 1; i + 1 < index.next[body]; i = index.next[i]) {
        if (tokens[i] == "#") {
            return {};
        }
        const bool is_sized_array = tokens[i + 1] == "[" && tokens[i + 2] != "]";
        if (is_identifier(tokens[i]) && (tokens[i + 1] == ";" || tokens[i + 1] == "," || is_sized_array)) {
            names.push_back(tokens[i]);
        }
    }
    return names;
}

/// What a source tells of one type.
struct FoundStruct {
    /// There are none if it is no struct, or is in doubt.
    std::vector<std::string> members{};
    /// Whether it is a struct that is only declared.
    bool is_undefined = false;
};

/// Looks up a type such as "Ray" or "struct Ray".
CLEF_COLD FoundStruct find_struct(const StructIndex& index, std::string type) {
    constexpr int most_aliases = 8;
    const std::vector<std::string>& tokens = index.tokens;
    for (int step = 0; step < most_aliases; ++step) {
        const auto found = index.definitions.find(type);
        if (found == index.definitions.end()) {
            return {{}, type.starts_with("struct ") && !index.includes_files};
        }
        if (found->second == std::string::npos) {
            break;
        }
        const std::size_t start = found->second;
        if (tokens[start] == "{") {
            return {read_members(index, start)};
        }
        // It is `typedef struct [Tag] {...} Name;`, `typedef struct Tag Name;`, `typedef Other Name;`, or no struct.
        const std::size_t end = end_of_typedef(index, start);
        const bool is_struct = tokens[start + 1] == "struct";
        const std::size_t body = start + (is_identifier(tokens[start + 2]) ? 3 : 2);
        if (is_struct && tokens[body] == "{" && index.next[body] + 1 == end) {
            return {read_members(index, body)};
        }
        type = end == start + (is_struct ? 4 : 3) ? (is_struct ? "struct " : "") + tokens[end - 2] : "";
    }
    return {};
}

} // namespace clef::detail
