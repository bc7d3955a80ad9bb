// Asks every platform and device everything. A failure is part of the report.
#pragma once

#include <clef/platform.hpp>
#include <clef/reflect.hpp>

#include <optional>
#include <string>
#include <vector>

namespace clef_info {

struct Entry {
    clef::reflect::Query query;
    clef::reflect::Answer answer;
    /// Whether the version or an extension of the platform or device promises an answer.
    bool is_claimed;
};

struct Subject {
    std::string name;
    std::vector<Entry> entries;
};

struct PlatformReport {
    Subject platform;
    clef::Result<std::vector<clef::reflect::ExtensionFunction>> functions;
    std::vector<Subject> devices;
    std::optional<clef::Error> devices_error;
};

/// Whether the source or any of `others` lists the extension.
template <class Source, class Other>
bool lists(const Source& source, const std::vector<Other>& others, std::string_view extension) {
    bool found = source.has_extension(extension);
    for (const Other& other : others) {
        found = found || other.has_extension(extension);
    }
    return found;
}

template <class Source, class Other>
bool claims(const Source& source, const std::vector<Other>& others, clef::reflect::Query query) {
    try {
        if (query.since() && *query.since() <= source.api_version()) {
            return true;
        }
        for (const std::string_view origin : query.origins()) {
            if (lists(source, others, origin)) {
                return true;
            }
        }
        return false;
    } catch (const clef::Error&) {
        // With no way to tell, hide nothing.
        return true;
    }
}

/// The extensions of `others` count as the source's own: drivers split theirs between a platform and its devices.
template <class Source, class Other>
Subject examine(const Source& source, const std::vector<Other>& others) {
    const clef::reflect::Answer name = clef::reflect::ask(source, "name");
    Subject subject{name ? name->text() : "(no name)", {}};
    for (const clef::reflect::Query query : clef::reflect::queries(source)) {
        subject.entries.push_back({query, clef::reflect::ask(source, query), claims(source, others, query)});
    }
    return subject;
}

inline std::vector<PlatformReport> gather() {
    std::vector<PlatformReport> reports;
    for (const clef::Platform& platform : clef::platforms()) {
        std::vector<clef::Device> devices;
        std::optional<clef::Error> devices_error;
        try {
            devices = platform.devices();
        } catch (const clef::Error& error) {
            devices_error = error;
        }
        reports.push_back(
            {examine(platform, devices), clef::reflect::extension_functions(platform), {}, devices_error});
        for (const clef::Device& device : devices) {
            reports.back().devices.push_back(examine(device, std::vector{platform}));
        }
    }
    return reports;
}

} // namespace clef_info
