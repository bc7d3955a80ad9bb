#pragma once

#include <clef/detail/query/ask.hpp>

#include <string>

namespace clef::detail {

CLEF_COLD Version extension_revision(Attempt& attempt, cl_device_id device, const char* extension) {
    Attempt own;
    for (const NameVersion& listed : ask<DeviceInfo::extensions_with_version>(own, device)) {
        if (listed.name == extension) {
            return listed.version;
        }
    }
    if (own.code() != ErrorCode::invalid_value) {
        attempt.inherit(own);
    }
    return {};
}

/// A revision for a message, such as "0.9.5".
CLEF_COLD std::string revision_text(Version revision) {
    return concat(revision.major_version(), '.', revision.minor_version(), '.', revision.patch_version());
}

CLEF_COLD void check_revision(Attempt& attempt, cl_device_id device, const char* extension, const Revisions& served) {
    const bool is_experimental = served.last_experimental != Version{};
    if (served.oldest == Version{} && !is_experimental) {
        return;
    }
    const Version found = extension_revision(attempt, device, extension);
    const bool is_unknown = is_experimental && found > served.last_experimental && found.major_version() != 1;
    if (found == Version{} || (found >= served.oldest && !is_unknown)) {
        return;
    }
    const std::string range =
        is_experimental ? concat("to ", revision_text(served.last_experimental), " and 1.x") : "on";
    attempt.refuse(loading_extension, ErrorCode::invalid_operation, "the device ",
                   ask<DeviceInfo::name>(attempt, device), " has revision ", revision_text(found), " of ", extension,
                   ", and these functions fit revisions from ", revision_text(served.oldest), ' ', range);
}

} // namespace clef::detail
