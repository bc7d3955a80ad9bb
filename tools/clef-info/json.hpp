// The report as JSON, a query to a line so that two reports diff well. docs/clef-info.md defines the format.
#pragma once

#include "escape.hpp"
#include "report.hpp"

#include <cmath>

namespace clef_info::json {

inline constexpr int format_number = 1;

/// An array or an object. One that has a depth takes a line for each member.
class Group {
public:
    explicit Group(const char* brackets, std::optional<std::size_t> depth = {}) : brackets_(brackets), depth_(depth) {}

    Group& add(const std::string& element) {
        body_ += body_.empty() ? "" : ",";
        body_ += body_.empty() || depth_ ? line_break(1) : " ";
        body_ += element;
        return *this;
    }
    Group& add(std::string_view key, const std::string& value) { return add(json_string(key) + ": " + value); }

    [[nodiscard]] std::string text() const {
        return brackets_[0] + (body_.empty() ? "" : body_ + line_break(0)) + brackets_[1];
    }

private:
    [[nodiscard]] std::string line_break(std::size_t deeper) const {
        return depth_ ? '\n' + std::string(2 * (*depth_ + deeper), ' ') : "";
    }

    const char* brackets_;
    std::optional<std::size_t> depth_;
    std::string body_;
};

inline std::string value(const clef::reflect::Value& source) {
    using Kind = clef::reflect::Value::Kind;
    const Kind kind = source.kind();
    if (kind == Kind::list || kind == Kind::record) {
        Group group{kind == Kind::list ? "[]" : "{}"};
        for (const clef::reflect::Value& item : source.items()) {
            kind == Kind::list ? group.add(value(item)) : group.add(item.name(), value(item));
        }
        return group.text();
    }
    // JSON has no number for infinity or NaN.
    const bool needs_quotes = kind == Kind::string || (kind == Kind::real && !std::isfinite(*source.as<double>()));
    return needs_quotes ? json_string(source.text()) : source.text();
}

inline Group failure(const clef::Error& error) {
    return Group{"{}"}
        .add("error", json_string(clef::to_string(error.code())))
        .add("code", std::to_string(static_cast<int>(error.code())));
}

inline std::string queries(const Subject& subject, std::size_t depth) {
    Group all{"{}", depth};
    for (const auto& [query, answer, is_claimed] : subject.entries) {
        Group one = answer ? Group{"{}"}.add("value", value(*answer)) : failure(answer.error());
        if (answer.size_bytes()) {
            one.add("size", std::to_string(*answer.size_bytes()));
        }
        if (query.expected_size_bytes()) {
            one.add("expected_size", std::to_string(*query.expected_size_bytes()));
        }
        all.add(query.c_name(), one.text());
    }
    return all.text();
}

inline std::string functions(const std::vector<clef::reflect::ExtensionFunction>& found, std::size_t depth) {
    Group all{"{}", depth};
    for (auto next = found.begin(); next != found.end();) {
        const std::string_view extension = next->extension;
        Group one{"{}", depth + 1};
        for (; next != found.end() && next->extension == extension; ++next) {
            one.add(next->name, next->is_present ? "true" : "false");
        }
        all.add(extension, one.text());
    }
    return all.text();
}

inline std::string platform(const PlatformReport& source, std::size_t depth) {
    Group whole{"{}", depth};
    whole.add("queries", queries(source.platform, depth + 1));
    whole.add("functions", functions(source.functions.value_or({}), depth + 1));
    if (!source.functions) {
        whole.add("functions_error", failure(source.functions.error()).text());
    }
    Group devices{"[]", depth + 1};
    for (const Subject& device : source.devices) {
        devices.add(Group{"{}", depth + 2}.add("queries", queries(device, depth + 3)).text());
    }
    whole.add("devices", devices.text());
    if (source.devices_error) {
        whole.add("devices_error", failure(*source.devices_error).text());
    }
    return whole.text();
}

inline std::string report(const std::vector<PlatformReport>& sources) {
    Group platforms{"[]", 1};
    for (const PlatformReport& source : sources) {
        platforms.add(platform(source, 2));
    }
    Group whole{"{}", 0};
    whole.add("format", std::to_string(format_number)).add("tool", json_string("clef-info"));
    return whole.add("platforms", platforms.text()).text() + '\n';
}

} // namespace clef_info::json
