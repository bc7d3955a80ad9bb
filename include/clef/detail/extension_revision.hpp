// Which revisions of an extension a table's signatures fit. The registry describes only the latest.
#pragma once

#include <clef/detail/promotion.hpp>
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
    /// The last experimental one that Clef knows, since the next may change anything. Zero for a stable extension.
    Version last_experimental;
};

template <class Table>
inline constexpr Revisions revisions_of{signatures_since<Table>, Table::experimental ? Table::revision : Version{}};

/// Zero if the device doesn't say, as before OpenCL 3.0.
CLEF_COLD inline Version extension_revision(Inquiry& inquiry, cl_device_id device, const char* extension) {
    const auto ask = find_entry<c::GetDeviceInfo>();
    const cl_uint query = to_c(DeviceInfo::extensions_with_version);
    std::size_t size = 0;
    cl_int status = ask && !inquiry.failed() ? ask(device, query, 0, nullptr, &size) : 0;
    size = status == 0 && size <= largest_answer ? size : 0;
    auto* const listed = reinterpret_cast<NameVersion*>(inquiry.allocate(size));
    if (size > 0) {
        status = ask(device, query, size, listed, nullptr);
    }
    if (status != 0 && code_of(status) != ErrorCode::invalid_value) {
        inquiry.record(c::GetDeviceInfo::name, status);
    }
    for (std::size_t i = 0; status == 0 && i < size / sizeof(NameVersion); ++i) {
        if (listed[i].name == extension) {
            return listed[i].version;
        }
    }
    return {};
}

/// "0.9.5"
CLEF_COLD inline const char* spell_revision(Scratch& scratch, Version revision) {
    return scratch.format("%u.%u.%u", revision.major_version(), revision.minor_version(), revision.patch_version());
}

/// Why the device's revision can't be called, or null if it can or the device names none.
CLEF_COLD inline const char* why_not_served(Inquiry& inquiry, cl_device_id device, const char* extension,
                                            const Revisions& served) {
    const bool is_experimental = served.last_experimental != Version{};
    if (served.oldest == Version{} && !is_experimental) {
        return nullptr;
    }
    const Version found = extension_revision(inquiry, device, extension);
    const bool is_unknown = is_experimental && found > served.last_experimental && found.major_version() != 1;
    if (found == Version{} || (found >= served.oldest && !is_unknown)) {
        return nullptr;
    }
    const char* const range =
        is_experimental ? inquiry.format("to %s and 1.x", spell_revision(inquiry, served.last_experimental)) : "on";
    return inquiry.format("the device %s has revision %s of %s, and these functions fit revisions from %s %s",
                          inquiry.get(about<DeviceInfo::name>, device), spell_revision(inquiry, found), extension,
                          spell_revision(inquiry, served.oldest), range);
}

} // namespace clef::detail
