#pragma once

#include <clef/detail/base/config.hpp>

#include <filesystem>
#include <optional>
#include <string>

namespace clef::detail {

/// A file's bytes. It gives nothing, unless it is a regular file that can be read and is no larger than `limit`.
std::optional<std::string> read_file(const std::filesystem::path& path, std::uintmax_t limit);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/text/read_file.hpp>
#endif
