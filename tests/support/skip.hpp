// Catch2 2 cannot skip, so these do it for both versions.
// Call them from a test case or from a function that it calls, but not inside CHECK(...) or REQUIRE(...).
#pragma once

#include <string>

namespace clef_test {

/// Leaves the test because the machine lacks a driver, a tool or a file. With CLEF_REQUIRE_ALL=1 the test fails.
[[noreturn]] void skip_missing(const std::string& reason);

/// Leaves the test because the device reports that it lacks an optional feature. Never a failure.
[[noreturn]] void skip_unsupported(const std::string& reason);

/// Lists a part that the test leaves out because the device lacks it or gets it wrong. The test goes on.
void skip_part(const std::string& reason);

} // namespace clef_test
