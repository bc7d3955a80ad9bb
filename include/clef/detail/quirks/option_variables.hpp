#pragma once

namespace clef::detail {

/// The environment variables whose values drivers add to the options of every build. The program cache's keys hold
/// them in this order.
inline constexpr const char* option_variables[] = {"POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS",
                                                   "AMD_OCL_BUILD_OPTIONS_APPEND", "OCLGRIND_BUILD_OPTIONS",
                                                   "CLOVER_EXTRA_BUILD_OPTIONS"};

} // namespace clef::detail
