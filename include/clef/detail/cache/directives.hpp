// Finds what a source includes, without preprocessing it. It may find too much, as it ignores #if, but never too
// little: where it can't be sure, it gives nothing.
#pragma once

#include <clef/detail/base/config.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clef::detail::cache {

/// Whether the text has a word that makes a build depend on the clock, or on which files exist.
bool has_unstable_word(std::string_view text) noexcept;

/// The name in each #include, or nothing if the source may depend on more than those files.
std::optional<std::vector<std::string>> included_names(std::string_view text);

} // namespace clef::detail::cache

#if CLEF_DEFINE_BODIES
#include <clef/impl/cache/directives.hpp>
#endif
