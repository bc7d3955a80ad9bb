// Finds the types on which a compiler with Quirk::exits_on_rare_types ends the process: `long long`, which OpenCL C
// reserves, and a struct that ends in an array of no size.
//
// Only the compiler knows which lines its #ifs leave in. So it is given a copy of the source that has an error at each
// such type, and one at the end that stops it before it translates anything.
#pragma once

#include <clef/detail/handles/handle.hpp>
#include <clef/detail/query/ask.hpp>
#include <clef/detail/text/tokenizer.hpp>

#include <unordered_map>
#include <vector>

namespace clef::detail {

/// Whether a top-level declaration is a typedef or a struct that nothing else mentions, and so does no harm.
/// `words` are its tokens outside any braces, without the last semicolon.
CLEF_COLD bool is_unused_type(const std::vector<std::string>& words,
                              std::unordered_map<std::string, std::size_t>& mentions) {
    if (words.size() < 2 || (words[0] != "typedef" && words[0] != "struct")) {
        return false;
    }
    for (std::size_t i = 1; i < words.size(); ++i) {
        const bool is_name = words[i - 1] == "struct" || i + 1 == words.size();
        if (is_name && words[i] != "}" && mentions[words[i]] > 1) {
            return false;
        }
    }
    return true;
}

/// Whether a token, with those `ahead` of it, is `long long` or the brackets of a member that has no size.
CLEF_COLD bool starts_rare_type(const Token& token, Tokenizer ahead, bool is_in_braces) {
    return (token.is("long") && ahead.take("long")) ||
           (is_in_braces && token.is("[") && ahead.take("]") && ahead.take(";"));
}

/// The offsets at which a source has such types, but for those in a typedef or a struct that is never used.
CLEF_COLD std::vector<std::size_t> find_rare_types(std::string_view source) {
    std::unordered_map<std::string, std::size_t> mentions;
    for (Tokenizer tokens{source}; tokens.peek().kind != Token::Kind::end;) {
        ++mentions[tokens.next().spelling()];
    }
    std::vector<std::size_t> found;
    // The top-level declaration that is being read, and how many offsets were found before it.
    std::vector<std::string> words;
    std::size_t found_before = 0;
    int depth = 0;
    bool is_directive = false;
    Tokenizer tokens{source};
    for (Token token = tokens.next(); token.kind != Token::Kind::end; token = tokens.next()) {
        found_before = words.empty() && depth == 0 ? found.size() : found_before;
        if (starts_rare_type(token, tokens, depth > 0)) {
            found.push_back(token.offset);
        }
        is_directive = token.starts_directive() || (is_directive && !token.ends_line());
        if (is_directive || token.ends_line()) {
            continue;
        }
        depth += token.is("{") ? 1 : 0;
        depth -= token.is("}") ? 1 : 0;
        if (depth == 0 && token.is(";")) {
            found.resize(is_unused_type(words, mentions) ? found_before : found.size());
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
    for (const std::size_t offset : find_rare_types(source)) {
        text += concat(source.substr(copied, offset - copied), R"( _Pragma("GCC error \"clef_rare_type\"") )");
        copied = offset;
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
    if (const std::size_t end = log.find(": error: clef_rare_type"); end != std::string::npos) {
        const std::size_t line = log.rfind('\n', end) + 1;
        attempt.refuse(
            action, ErrorCode::build_program_failure, log.substr(line, end - line), ": ", driver_name(context),
            " ends the process on `long long`, and on a struct's array of no size; write `long`, or give the "
            "array a size");
    }
}

} // namespace clef::detail
