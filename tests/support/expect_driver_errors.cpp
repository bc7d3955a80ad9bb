#include "support/expect_driver_errors.hpp"

#include "support/environment.hpp"

#include <cstdlib>

namespace clef_test {
namespace {

// Oclgrind reads this each time a call fails.
constexpr const char* check_api_variable = "OCLGRIND_CHECK_API";

void set_api_checking(bool enabled) {
#ifdef _WIN32
    _putenv_s(check_api_variable, enabled ? "1" : "0");
#else
    setenv(check_api_variable, enabled ? "1" : "0", 1);
#endif
}

} // namespace

ExpectDriverErrors::ExpectDriverErrors() : was_checking_{environment(check_api_variable) == "1"} {
    if (was_checking_) {
        set_api_checking(false);
    }
}

ExpectDriverErrors::~ExpectDriverErrors() {
    if (was_checking_) {
        set_api_checking(true);
    }
}

} // namespace clef_test
