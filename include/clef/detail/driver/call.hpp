// The one way to call a driver, `call<c::Flush>(attempt, queue)`, and to learn what it lacks or does wrong.
#pragma once

#include <clef/detail/driver/functions.hpp>
#include <clef/detail/driver/mending.hpp>
#include <clef/detail/driver/platforms.hpp>
#include <clef/detail/driver/quirks.hpp>
