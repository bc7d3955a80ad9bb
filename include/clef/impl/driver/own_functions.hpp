// Calls the driver's own functions, for the stand-ins that take their place.
#pragma once

#include <clef/detail/driver/functions.hpp>
#include <clef/detail/process/opencl_library.hpp>

namespace clef::detail::mending {

template <class Command>
CLEF_UNSHARED typename Command::Type own() noexcept {
    static const auto function = reinterpret_cast<typename Command::Type>(library().find(Command::name));
    return function;
}

} // namespace clef::detail::mending
