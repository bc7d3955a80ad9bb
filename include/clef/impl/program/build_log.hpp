#pragma once

#include <clef/detail/base/concat.hpp>
#include <clef/detail/text/tokenizer.hpp>

#include <cstdlib>
#include <vector>

namespace clef::detail {

/// A #line directive: the source's line `first_line` is line `number` of `file`.
struct LineMark {
    std::size_t first_line;
    std::size_t number;
    /// A string literal. It is empty if no directive so far has named a file.
    std::string_view file;
};

CLEF_COLD std::vector<LineMark> line_marks_of(std::string_view source) {
    std::vector<LineMark> marks(1);
    std::size_t line = 1;
    std::size_t counted = 0;
    Tokenizer tokens{source};
    for (Token token = tokens.next(); token.kind != Token::Kind::end; token = tokens.next()) {
        if (!token.starts_directive() || !tokens.take("line") || tokens.peek().kind != Token::Kind::number) {
            continue;
        }
        const std::size_t number = std::strtoul(tokens.next().spelling().c_str(), nullptr, 10);
        const std::string_view file = tokens.peek().text.starts_with('"') ? tokens.next().text : marks.back().file;
        for (const std::size_t end = tokens.skip_message().end_offset(); counted < end; ++counted) {
            line += source[counted] == '\n' ? 1U : 0U;
        }
        const LineMark mark{line, number, file};
        marks.push_back(mark);
    }
    return marks;
}

/// Where the marks put a line of their source, as "move.cl:7". It is empty if none before it names a file.
CLEF_COLD std::string true_place(const std::vector<LineMark>& marks, std::size_t line) {
    std::size_t last = 0;
    for (std::size_t end = marks.size(); end - last > 1;) {
        const std::size_t middle = (last + end) / 2;
        (marks[middle].first_line <= line ? last : end) = middle;
    }
    const LineMark& mark = marks[last];
    std::string file;
    for (std::size_t i = 1; i + 1 < mark.file.size(); ++i) {
        i += mark.file[i] == '\\' ? 1U : 0U;
        file += mark.file[i];
    }
    return mark.file.empty() ? file : concat(file, ':', mark.number + (line - mark.first_line));
}

/// The driver's own name for the source, with its colon, if a line of a log starts with it and a number.
CLEF_COLD std::string_view own_name_at(std::string_view line) noexcept {
    for (const std::string_view name : {"<kernel>:", "input.cl:"}) {
        if (line.starts_with(name) && line.find_first_of("0123456789") == name.size()) {
            return name;
        }
    }
    return {};
}

CLEF_COLD std::string with_true_places(std::string_view log, std::string_view source) {
    // If a file has a name that drivers use, the log may be from one that heeds #line.
    const bool has_kernel = source.find(" \"<kernel>\"") != std::string_view::npos;
    const bool has_input = source.find(" \"input.cl\"") != std::string_view::npos;
    const std::vector<LineMark> marks = line_marks_of(source);
    std::string result;
    while (!log.empty()) {
        const std::size_t end = log.find('\n');
        const std::string line{log.substr(0, end == std::string_view::npos ? end : end + 1)};
        log.remove_prefix(line.size());
        const std::string_view name = own_name_at(line);
        char* rest = nullptr;
        const std::size_t number = std::strtoul(line.c_str() + name.size(), &rest, 10);
        const bool is_joined = !name.empty() && !(name[0] == '<' ? has_kernel : has_input);
        const std::string place = is_joined ? true_place(marks, number) : "";
        result += place.empty() ? line : concat(place, rest);
    }
    return result;
}

} // namespace clef::detail
