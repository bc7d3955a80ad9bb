// Which revisions of an extension a table's signatures fit. The registry describes only the latest.
#pragma once

#include <clef/detail/query/ask.hpp>
#include <clef/structs.hpp>
#include <clef/version.hpp>

namespace clef::api {
class ExtBufferDeviceAddress;
class KhrCommandBuffer;
class KhrCommandBufferMutableDispatch;
} // namespace clef::api

namespace clef::detail {

/// The revision that last changed one of the table's signatures, from the specification's version histories.
template <class Table>
inline constexpr Version signatures_since{};
template <>
inline constexpr Version signatures_since<api::ExtBufferDeviceAddress>{1, 0, 2};
template <>
inline constexpr Version signatures_since<api::KhrCommandBuffer>{0, 9, 5};
template <>
inline constexpr Version signatures_since<api::KhrCommandBufferMutableDispatch>{0, 9, 2};

/// The revisions that can be called safely.
struct Revisions {
    Version oldest;
    /// The last experimental revision that Clef knows; the next may change anything. Zero for a stable extension.
    Version last_experimental;
};

template <class Table>
inline constexpr Revisions revisions_of{signatures_since<Table>, Table::experimental ? Table::revision : Version{}};

/// The device's revision of an extension. It is zero if the device doesn't say, as before OpenCL 3.0.
CLEF_OLD_COLD inline Version extension_revision(Attempt& attempt, cl_device_id device, const char* extension) {
    Attempt own;
    for (const NameVersion& listed : ask_lent<DeviceInfo::extensions_with_version>(own, device)) {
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
CLEF_OLD_COLD inline const char* spell_revision(Scratch& scratch, Version revision) {
    return scratch.format("%u.%u.%u", revision.major_version(), revision.minor_version(), revision.patch_version());
}

inline constexpr const char* loading_extension = "loading an extension";

/// Fails the attempt if the device names a revision that can't be called.
CLEF_OLD_COLD inline void check_revision(Attempt& attempt, cl_device_id device, const char* extension,
                                         const Revisions& served) {
    const bool is_experimental = served.last_experimental != Version{};
    if (served.oldest == Version{} && !is_experimental) {
        return;
    }
    const Version found = extension_revision(attempt, device, extension);
    const bool is_unknown = is_experimental && found > served.last_experimental && found.major_version() != 1;
    if (found == Version{} || (found >= served.oldest && !is_unknown)) {
        return;
    }
    const char* const range =
        is_experimental ? attempt.format("to %s and 1.x", spell_revision(attempt, served.last_experimental)) : "on";
    attempt.refuse_printf(loading_extension, ErrorCode::invalid_operation,
                          "the device %s has revision %s of %s, and these functions fit revisions from %s %s",
                          ask_lent<DeviceInfo::name>(attempt, device), spell_revision(attempt, found), extension,
                          spell_revision(attempt, served.oldest), range);
}

} // namespace clef::detail
