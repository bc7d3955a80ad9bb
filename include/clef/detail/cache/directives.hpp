// Finds what a source includes, without preprocessing it. It may find too much, as it ignores #if, but never too
// little: where it can't be sure, it gives nothing.
#pragma once

#include <clef/detail/source/scanner.hpp>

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

/// The name in each #include, or nothing if the source may depend on more than those files.
inline std::optional<std::vector<std::string>> included_names(std::string_view text) {
    const source::JoinedLines joined{text};
    if (defies_scanning(joined.text())) {
        return std::nullopt;
    }
    std::vector<std::string> names;
    source::Scanner scanner{joined.text()};
    while (scanner.seek_hash()) {
        const std::string_view directive = scanner.take_word();
        if (directive == "include") {
            std::optional<source::HeaderName> header = scanner.take_header_name();
            if (!header) {
                return std::nullopt;
            }
            names.push_back(std::move(header->name));
        } else if (directive == "error" || directive == "warning") {
            // Compilers differ on whether a comment can start here.
            if (scanner.take_until("\r\n").find("/*") != std::string_view::npos) {
                return std::nullopt;
            }
        } else if (directive == "include_next" || directive == "import" || directive == "embed") {
            return std::nullopt;
        }
    }
    return scanner.met_raw_string() ? std::nullopt : std::optional{std::move(names)};
}

} // namespace clef::detail::cache
