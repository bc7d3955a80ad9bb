// The program cache's files. There are no locks: a file appears whole by renaming, and any may vanish at any time.
// Nothing here reports a failure of the file system, since that only costs a rebuild.
#pragma once

#include <clef/detail/cache/entry.hpp>

#include <filesystem>
#include <utility>

namespace clef::detail::cache {

namespace fs = std::filesystem;

/// Empty if the user has no cache folder.
fs::path default_folder();

class Folder {
public:
    Folder(fs::path path, std::uintmax_t max_bytes) noexcept : path_(std::move(path)), max_bytes_(max_bytes) {}

    [[nodiscard]] std::optional<Entry> load(std::string_view key) const;
    void store(std::string_view key, const Entry& entry) const;

    /// Removes the least recently used entries, and drafts that a crash left, until the rest fit. Other files stay.
    void trim(std::uintmax_t limit) const;

private:
    [[nodiscard]] fs::path file_for(std::string_view key) const;

    fs::path path_;
    std::uintmax_t max_bytes_;
};

} // namespace clef::detail::cache

#if CLEF_DEFINE_BODIES
#include <clef/impl/cache/folder.hpp>
#endif
