#pragma once

#include <clef/platform.hpp>

namespace clef {

/// The first GPU, else the first device. CLEF_DEVICE overrides that: `gpu`, `cpu`, an index below 100 into devices(),
/// or part of a platform's or a device's name, in any case. Throws Error if there is none, saying what is there and
/// what to install. A device that is not available() is passed over. So is one whose driver cuts long loops short,
/// unless it is asked for by name or index, or there is no other.
[[nodiscard]] Device default_device();

/// The device that `text` asks for by the rules of CLEF_DEVICE, as for a `--device` flag. With no text, it is
/// default_device().
[[nodiscard]] Device default_device(std::string_view text);

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/classes/default_device.hpp>
#endif
