// Finds the types on which a compiler with Quirk::exits_on_rare_types ends the process: `long long`, which OpenCL C
// reserves, and a struct that ends in an array of no size.
//
// Only the compiler knows which lines its #ifs leave in. So it is given a copy of the source that has an error at each
// such type, and one at the end that stops it before it translates anything. In a typedef or a struct the type does no
// harm until that is used, so there it takes two errors: one at the type, and one at a use.
#pragma once

#include <clef/detail/handles/handle.hpp>
#include <clef/detail/query/ask.hpp>
#include <clef/detail/text/tokenizer.hpp>

#include <unordered_map>
#include <vector>

namespace clef::detail {

/// A place for an error in the copy.
struct RareTypeMark {
    std::size_t offset;
    /// The typedef or struct that it lies in or uses, counted from 1. It is 0 for a type that stands by itself.
    std::size_t declaration = 0;
    bool is_use = false;

    [[nodiscard]] std::string message() const {
        return concat("clef_rare_", is_use ? "use_" : "type_", declaration, '.');
    }
};

/// The names that a top-level declaration gives a type. `words` are its tokens outside any braces, without the last
/// semicolon.
CLEF_COLD std::vector<std::string> declared_types(const std::vector<std::string>& words) {
    std::vector<std::string> names;
    if (words.size() >= 2 && (words[0] == "typedef" || words[0] == "struct")) {
        for (std::size_t i = 1; i < words.size(); ++i) {
            if ((words[i - 1] == "struct" || i + 1 == words.size()) && words[i] != "}") {
                names.push_back(words[i]);
            }
        }
    }
    return names;
}

/// Whether a token, with those `ahead` of it, is `long long` or the brackets of a member that has no size.
CLEF_COLD bool starts_rare_type(const Token& token, Tokenizer ahead, bool is_in_braces) {
    return (token.is("long") && ahead.take("long")) ||
           (is_in_braces && token.is("[") && ahead.take("]") && ahead.take(";"));
}

/// Gives the marks from `first` on, which lie in a declaration of these names, that declaration's number. Declarations
/// of one name, as in the branches of an #if, share it.
CLEF_COLD void declare_rare_types(const std::vector<std::string>& names, std::vector<RareTypeMark>& marks,
                                  std::size_t first, std::unordered_map<std::string, std::size_t>& declarations) {
    for (std::size_t i = first; i < marks.size() && !names.empty(); ++i) {
        if (!marks[i].is_use) {
            marks[i].declaration = declarations.try_emplace(names.back(), declarations.size() + 1).first->second;
            declarations[names.front()] = marks[i].declaration;
        }
    }
}

/// Where a source has such types, and where it uses the typedefs and structs that hold them.
CLEF_COLD std::vector<RareTypeMark> find_rare_types(std::string_view source) {
    std::unordered_map<std::string, std::size_t> declarations;
    std::vector<RareTypeMark> found;
    // The top-level declaration that is being read, and how many marks were found before it.
    std::vector<std::string> words;
    std::size_t found_before = 0;
    int depth = 0;
    bool is_directive = false;
    Tokenizer tokens{source};
    for (Token token = tokens.next(); token.kind != Token::Kind::end; token = tokens.next()) {
        found_before = words.empty() && depth == 0 ? found.size() : found_before;
        if (starts_rare_type(token, tokens, depth > 0)) {
            found.push_back({token.offset});
        }
        is_directive = token.starts_directive() || (is_directive && !token.ends_line());
        if (is_directive || token.ends_line()) {
            continue;
        }
        if (const auto used = declarations.find(token.spelling()); used != declarations.end()) {
            found.push_back({token.offset, used->second, true});
        }
        depth += token.is("{") ? 1 : 0;
        depth -= token.is("}") ? 1 : 0;
        if (depth == 0 && token.is(";")) {
            declare_rare_types(declared_types(words), found, found_before, declarations);
            words.clear();
        } else if (depth == 0 && token.is("}") && !words.empty() && words.back() == ")") {
            words.clear(); // That was a function's body.
        } else if (depth == 0) {
            words.push_back(token.spelling());
        }
    }
    return found;
}

CLEF_COLD void check_source_types(Attempt& attempt, const char* action, cl_context context, cl_program program,
                                  const std::string& options) {
    if (attempt.failed() || !has_quirk(Quirk::exits_on_rare_types, context)) {
        return;
    }
    const std::string source = ask<ProgramInfo::source>(attempt, program);
    std::string text;
    std::size_t copied = 0;
    const std::vector<RareTypeMark> marks = find_rare_types(source);
    for (const RareTypeMark& mark : marks) {
        text += concat(source.substr(copied, mark.offset - copied), R"( _Pragma("GCC error \")", mark.message(),
                       R"(\"") )");
        copied = mark.offset;
    }
    if (text.empty()) {
        return;
    }
    text += concat(source.substr(copied), "\n\n#error\n");
    const char* start = text.c_str();
    const Handle<cl_program> trial{Adopt{}, call<c::CreateProgramWithSource>(attempt, context, 1U, &start, nullptr)};
    Attempt failing;
    call<c::BuildProgram>(failing, trial.raw(), 0U, nullptr, options.c_str(), nullptr, nullptr);
    const std::string log = ask<ProgramBuildInfo::log>(attempt, trial.raw(), first_device(attempt, context));
    const auto place_of = [&log](const RareTypeMark& mark) { return log.find(": error: " + mark.message()); };
    for (const RareTypeMark& mark : marks) {
        const std::size_t end = place_of({0, mark.declaration});
        if ((mark.is_use || mark.declaration == 0) && end != std::string::npos && place_of(mark) != std::string::npos) {
            const std::size_t line = log.rfind('\n', end) + 1;
            attempt.refuse(
                action, ErrorCode::build_program_failure, log.substr(line, end - line), ": ", driver_name(context),
                " ends the process on `long long`, and on a struct's array of no size; write `long`, or give the "
                "array a size");
            return;
        }
    }
}

} // namespace clef::detail
