// NVIDIA and Oclgrind ignore #line in a build's log, so after load_source they give the lines of the joined text. This
// puts the user's files and lines in their place.
#pragma once

#include <clef/detail/base/old.hpp>

#include <cstdlib>

namespace clef::detail {

/// How many places of a log are changed. Each takes a pass over the source, and a copy of the log so far.
inline constexpr int most_true_places = 500;

/// The start of the next line, or the end of the text.
CLEF_OLD_COLD inline const char* after_line(const char* text) noexcept {
    text += std::strcspn(text, "\n");
    return *text == '\0' ? text : text + 1;
}

/// Where #line directives put a line of `source`, as "move.cl:7". It is null if none before it names a file.
CLEF_OLD_COLD inline const char* true_place(Scratch& scratch, const char* source, unsigned long wanted) noexcept {
    const char* literal = nullptr;
    unsigned long line = 1;
    for (; wanted > 1 && *source != '\0'; --wanted, source = after_line(source)) {
        ++line;
        if (std::strncmp(source, "#line ", 6) == 0) {
            char* rest = nullptr;
            line = std::strtoul(source + 6, &rest, 10);
            literal = std::strncmp(rest, " \"", 2) == 0 ? rest + 2 : literal;
        }
    }
    auto* const file = static_cast<char*>(literal ? scratch.try_allocate(std::strcspn(literal, "\n")) : nullptr);
    if (!file) {
        return nullptr;
    }
    char* end = file;
    for (const char* const line_end = literal + std::strcspn(literal, "\n"); literal < line_end && *literal != '"';) {
        const bool is_escape = *literal == '\\' && literal + 1 < line_end;
        literal += is_escape ? 1 : 0;
        *end++ = *literal++;
    }
    return scratch.format("%s:%lu", file, line);
}

/// The log, with `<kernel>:23` at the start of a line turned into `move.cl:7`. `own_name` is the driver's name for
/// the source. Without memory, the log stays as it is.
CLEF_OLD_COLD inline const char* with_true_places(Scratch& scratch, const char* log, const char* source,
                                                  const char* own_name) noexcept {
    // If a file has that name, the log may be from a driver that heeds #line.
    if (std::strstr(source, scratch.format(" \"%s\"", own_name))) {
        return log;
    }
    const std::size_t name_size = std::strlen(own_name);
    const char* result = "";
    const char* copied = log;
    int count = 0;
    for (const char* line = log; *line != '\0' && count < most_true_places; line = after_line(line)) {
        if (std::strncmp(line, own_name, name_size) != 0 || line[name_size] != ':') {
            continue;
        }
        char* rest = nullptr;
        const unsigned long number = std::strtoul(line + name_size + 1, &rest, 10);
        if (const char* const place = true_place(scratch, source, number)) {
            result = scratch.format("%s%.*s%s", result, static_cast<int>(line - copied), copied, place);
            copied = rest;
        }
        ++count;
    }
    result = scratch.format("%s%s", result, copied);
    return scratch.has_run_out() ? log : result;
}

} // namespace clef::detail
