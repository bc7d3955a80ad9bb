// The files that a build may read. Drivers differ in where they look and in what order, so every file that a name
// could mean is taken: beside the including file, in the working folder, and in each folder given with -I.
#pragma once

#include <clef/detail/base/config.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace clef::detail::cache {

/// A text that changes whenever a file that the build may read does. It is empty if there are no includes, and nothing
/// if they can't be resolved.
std::optional<std::string> describe_includes(std::string_view source, std::string_view options);

} // namespace clef::detail::cache

#if CLEF_DEFINE_BODIES
#include <clef/impl/cache/includes.hpp>
#endif
