#include "support/skip.hpp"

#include "support/catch.hpp"
#include "support/environment.hpp"

#if CLEF_CATCH_VERSION == 3
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#endif

#include <iostream>
#include <set>

namespace clef_test {
namespace {

void list_skip(const std::string& reason) {
    // A case runs again for each of its sections and generated values, and one line is enough.
    static std::set<std::string> listed;
    const std::string line = Catch::getResultCapture().getCurrentTestName() + ": " + reason;
    if (listed.insert(line).second) {
        // `./dev test` picks out the lines that start with "skipped".
        std::cout << "skipped on " << driver() << ": " << line << '\n';
    }
}

[[noreturn]] void leave_test(const std::string& reason) {
    list_skip(reason);
    // Both versions end the case on this exception, and count a failure only if an assertion recorded one.
    throw Catch::TestFailureException{};
}

} // namespace

void skip_missing(const std::string& reason) {
    if (everything_is_required()) {
        FAIL("CLEF_REQUIRE_ALL=1 forbids skipping: " << reason);
    }
    leave_test(reason);
}

void skip_unsupported(const std::string& reason) { leave_test("unsupported: " + reason); }

void skip_part(const std::string& reason) { list_skip("in part: " + reason); }

} // namespace clef_test
