#pragma once

#include <clef/error.hpp>

#include <stdexcept>

namespace clef_test {

/// The error that `action` throws, so that its code and its message can both be checked. Fails if there is none.
template <class Thrown = clef::Error, class Action>
Thrown error_of(Action&& action) {
    try {
        static_cast<void>(action());
    } catch (const Thrown& error) {
        return error;
    }
    throw std::logic_error("the call should have thrown");
}

} // namespace clef_test
