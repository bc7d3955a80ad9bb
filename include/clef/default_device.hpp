#pragma once

#include <clef/platform.hpp>

namespace clef {

/// The first GPU, else the first device. CLEF_DEVICE overrides that: `gpu`, `cpu`, or part of a platform's or a
/// device's name, in any case. Throws Error if there is none, saying what is there and what to install.
[[nodiscard]] inline Device default_device();

} // namespace clef

#include <clef/detail/impl/default_device.hpp>
