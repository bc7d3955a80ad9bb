// The sanitizer.
#include "use.hpp"

#include <clef/sanitizer.hpp>

namespace frozen {

void sanitizing() {
    const clef::Sanitizer sanitizer;
    const clef::SanitizerOptions options{.nan = true};
    const clef::Sanitizer strict{options};
    gives<bool>(options.nan);
    const clef::SanitizerError error{"a mistake"};
    gives<clef::ErrorCode>(error.code());
}

} // namespace frozen
