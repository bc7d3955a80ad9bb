// The report as two columns, for a person.
#pragma once

#include "escape.hpp"
#include "report.hpp"

#include <algorithm>

namespace clef_info::text {

inline constexpr std::size_t value_column = 62;

inline std::string row(std::string_view label, std::string_view value) {
    std::string line = "  " + std::string{label};
    if (!value.empty()) {
        line.resize(std::max(value_column, line.size() + 1), ' ');
    }
    return line + terminal_string(value) + '\n';
}

inline std::string failure(const clef::Error& error) {
    return "error: " + clef::to_string(error.code()) + " (" + std::to_string(static_cast<int>(error.code())) + ')';
}

/// Empty unless the size of the answer was wrong.
inline std::string size_note(const Entry& entry) {
    const auto size = entry.answer.size_bytes();
    const auto expected = entry.query.expected_size_bytes();
    if (!size || size == expected || (entry.answer && !expected)) {
        return "";
    }
    return " (answered with " + std::to_string(*size) + " bytes" +
           (expected ? ", not " + std::to_string(*expected) : "") + ')';
}

inline std::string rows(const Entry& entry) {
    const std::string_view label = entry.query.c_name();
    if (!entry.answer) {
        return row(label, failure(entry.answer.error()) + size_note(entry));
    }
    const clef::reflect::Value& value = *entry.answer;
    const bool is_long_list = value.kind() == clef::reflect::Value::Kind::list && value.text().size() > value_column;
    if (!is_long_list) {
        return row(label, value.text() + size_note(entry));
    }
    std::string lines;
    for (const clef::reflect::Value& item : value.items()) {
        lines += row(lines.empty() ? label : "", item.text());
    }
    return lines;
}

inline std::string section(const std::string& heading, const Subject& subject, bool show_all) {
    std::string lines = heading + ": " + terminal_string(subject.name) + '\n';
    std::size_t hidden = 0;
    for (const Entry& entry : subject.entries) {
        if (show_all || entry.is_claimed) {
            lines += rows(entry);
        } else {
            ++hidden;
        }
    }
    if (hidden > 0) {
        lines +=
            "  (--all shows " + std::to_string(hidden) + " more, of versions and extensions that it doesn't claim)\n";
    }
    return lines;
}

inline std::string functions(const PlatformReport& source, bool show_all) {
    if (!source.functions) {
        return row("Extension functions", failure(source.functions.error()));
    }
    std::string lines;
    for (const auto& [extension, name, is_present] : *source.functions) {
        if (show_all || !is_present) {
            lines += row(name, (is_present ? "present (" : "missing (") + std::string{extension} + ')');
        }
    }
    return lines;
}

inline std::string report(const std::vector<PlatformReport>& sources, bool show_all) {
    std::string lines;
    for (std::size_t p = 0; p < sources.size(); ++p) {
        const PlatformReport& source = sources[p];
        lines += p == 0 ? "" : "\n";
        lines += section("Platform " + std::to_string(p), source.platform, show_all) + functions(source, show_all);
        lines += row("Devices",
                     source.devices_error ? failure(*source.devices_error) : std::to_string(source.devices.size()));
        for (std::size_t d = 0; d < source.devices.size(); ++d) {
            lines +=
                '\n' + section("Device " + std::to_string(p) + '.' + std::to_string(d), source.devices[d], show_all);
        }
    }
    return lines;
}

} // namespace clef_info::text
