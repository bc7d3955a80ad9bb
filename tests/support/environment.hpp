#pragma once

#include <cstdlib>
#include <string>

namespace clef_test {

/// The variable's value; empty if it is not set.
inline std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

/// The driver under test, as `./dev on` names it.
inline std::string driver() {
    const std::string name = environment("CLEF_TEST_DRIVER");
    return name.empty() ? "system" : name;
}

/// Whether a missing driver or tool is a failure and not a reason to skip.
inline bool everything_is_required() { return environment("CLEF_REQUIRE_ALL") == "1"; }

} // namespace clef_test
