// Replaces a kernel's includes by their files, and records what the result depends on.
#pragma once

#include <clef/impl/source/disk_files.hpp>
#include <clef/impl/source/joiner.hpp>

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clef_embed {

namespace fs = std::filesystem;
namespace source = clef::detail::source;

/// Where a kernel's includes are looked for.
struct Search {
    /// The folder that the names in #line directives are relative to.
    fs::path root;
    /// If there are none, an include stays as it is written when its file is missing or is among `embedded`.
    std::vector<fs::path> include_folders;
    /// The target's other files, which its program can supply to the driver itself.
    std::set<fs::path> embedded;
};

class IncludedFiles final : public source::DiskFiles {
public:
    IncludedFiles(const Search& search, std::set<fs::path>& dependencies)
        : DiskFiles(search.include_folders), search_(search), dependencies_(dependencies) {}

    /// Whether every #include and __has_include so far was left as it is written.
    [[nodiscard]] bool left_all() const { return left_all_; }

    const source::File* find(const source::HeaderName& header, const source::File& includer) override {
        searched_folders_.clear();
        const source::File* const file = DiskFiles::find(header, includer);
        if (!file) {
            // A folder's time changes when the file appears in it.
            dependencies_.merge(searched_folders_);
        }
        return file;
    }

    bool is_left_to_compiler(const source::HeaderName& header, const source::File& includer) override {
        const bool is_left = search_.include_folders.empty() && find(header, includer) == nullptr;
        left_all_ = left_all_ && is_left;
        return is_left;
    }

private:
    const source::File* open(const fs::path& path) override {
        if (search_.include_folders.empty() && search_.embedded.contains(path.lexically_normal())) {
            return nullptr;
        }
        const source::File* const file = DiskFiles::open(path);
        if (file) {
            dependencies_.insert(path);
        } else if (fs::is_directory(path.parent_path())) {
            searched_folders_.insert(path.parent_path());
        }
        return file;
    }

    std::string name_for(const fs::path& path) override {
        return DiskFiles::name_for(path.lexically_normal().lexically_proximate(search_.root));
    }

    const Search& search_;
    std::set<fs::path>& dependencies_;
    std::set<fs::path> searched_folders_;
    bool left_all_ = true;
};

/// The file's text with its includes in place, or nothing if it has none to follow.
inline std::optional<std::string> follow_includes(const fs::path& file, const Search& search,
                                                  std::set<fs::path>& dependencies) {
    IncludedFiles files{search, dependencies};
    source::Joiner joiner{files};
    joiner.add(files.source(file));
    return files.left_all() ? std::nullopt : std::optional{std::move(joiner).text()};
}

} // namespace clef_embed
