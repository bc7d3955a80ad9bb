#pragma once

#include <clef/program.hpp>

#include <concepts>
#include <filesystem>
#include <string>
#include <vector>

namespace clef {

/// Reads OpenCL C files into one text for Program::build or a ProgramCache, with each `#include` replaced by its file.
/// A build's log names the true files and lines.
///
/// `#include "name"` looks beside the including file and then in `include_folders`; `#include <name>` looks only in
/// those. Throws Error if a file that every build would read is missing or malformed, or if the text would pass 64 MiB,
/// 100,000 includes or 1,000,000 directives. A missing file under an `#if` fails only the build that reaches it.
[[nodiscard]] std::string load_source(const std::vector<std::filesystem::path>& files,
                                      const std::vector<std::filesystem::path>& include_folders = {});
template <std::convertible_to<std::filesystem::path> Path>
[[nodiscard]] std::string load_source(const Path& file,
                                      const std::vector<std::filesystem::path>& include_folders = {}) {
    return load_source(std::vector<std::filesystem::path>(1, file), include_folders);
}

/// Does what load_source does, with texts in place of files. It joins `sources` in order, and they can include
/// `headers` and each other.
///
/// Names are paths: in "fluid/move.cl", `#include "grid.h"` finds "fluid/grid.h", or else "grid.h". Throws Error as
/// load_source does, and if two different texts have one name.
[[nodiscard]] std::string join_source(List<ProgramHeader> sources, List<ProgramHeader> headers = {});

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/source/source.hpp>
#endif
