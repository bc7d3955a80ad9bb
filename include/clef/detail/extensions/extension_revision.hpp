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
Version extension_revision(Attempt& attempt, cl_device_id device, const char* extension);

inline constexpr const char* loading_extension = "loading an extension";

/// Fails the attempt if the device names a revision that can't be called.
void check_revision(Attempt& attempt, cl_device_id device, const char* extension, const Revisions& served);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/extensions/extension_revision.hpp>
#endif
