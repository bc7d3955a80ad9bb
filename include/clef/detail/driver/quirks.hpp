// Looks a handle's driver up in the table of quirks.
#pragma once

#include <clef/detail/driver/platforms.hpp>
#include <clef/detail/quirks/quirk.hpp>

#include <atomic>
#include <string>

namespace clef::detail {

/// For each quirk, whether it has been found that no platform of the process has it.
CLEF_UNSHARED inline constinit std::atomic<bool> is_quirk_absent[static_cast<std::size_t>(Quirk::count)]{};

/// What has_quirk() does for a quirk that isn't known to be absent.
bool look_up_quirk(Quirk quirk, HandleKind kind, const void* handle) noexcept;

/// Whether the driver behind a handle has the quirk. For a platform, a context and a context's objects, that is whether
/// any of its devices has. The handle is asked only if the devices of the process may differ in this quirk.
CLEF_ALWAYS_INLINE bool has_quirk(Quirk quirk, HandleKind kind, const void* handle) noexcept {
    return !is_quirk_absent[static_cast<std::size_t>(quirk)].load() && look_up_quirk(quirk, kind, handle);
}

template <class Raw>
CLEF_ALWAYS_INLINE bool has_quirk(Quirk quirk, Raw raw) noexcept {
    return has_quirk(quirk, handle_kind<Raw>, raw);
}

/// Whether every platform of the process has the quirk. It is for where there is no handle to ask.
bool all_have_quirk(Quirk quirk) noexcept;

/// Whether any device of the process may have the quirk, as far as the platforms tell.
bool some_may_have_quirk(Quirk quirk) noexcept;

/// The driver behind a handle, for a message: "Name 3.1", or "the driver" if the table doesn't have it.
std::string driver_name(HandleKind kind, const void* handle);

template <class Raw>
std::string driver_name(Raw raw) {
    return driver_name(handle_kind<Raw>, raw);
}

/// Learns the platforms' versions and quirks now, so that no later command has to. A program's first calls make it.
void learn_platforms() noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/driver/quirks.hpp>
#endif
