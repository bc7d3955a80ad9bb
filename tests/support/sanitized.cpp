// Runs whatever program it is linked into under a Sanitizer, if CLEF_TEST_SANITIZER is 1, or "nan" for that check too.
#include "support/environment.hpp"

#include <clef/sanitizer.hpp>

#include <memory>

namespace clef_test {

std::unique_ptr<clef::Sanitizer> sanitizer_from_environment() {
    const std::string wanted = environment("CLEF_TEST_SANITIZER");
    return wanted.empty() ? nullptr : std::make_unique<clef::Sanitizer>(clef::SanitizerOptions{.nan = wanted == "nan"});
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it must exist before main() makes a context.
const std::unique_ptr<clef::Sanitizer> sanitizer = sanitizer_from_environment();

} // namespace clef_test
