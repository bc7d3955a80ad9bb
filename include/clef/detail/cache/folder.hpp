// The program cache's files. There are no locks: a file appears whole by renaming, and any may vanish at any time.
// Nothing here reports a failure of the file system, since that only costs a rebuild.
#pragma once

#include <clef/detail/cache/entry.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>

namespace clef::detail::cache {

namespace fs = std::filesystem;

inline constexpr std::string_view entry_suffix = ".clef-program";
inline constexpr std::string_view draft_suffix = ".clef-draft";

inline std::string environment(const char* name) {
#ifdef _MSC_VER
#pragma warning(suppress : 4996)
#endif
    const char* const value = std::getenv(name);
    return value ? value : "";
}

/// Empty if the user has no cache folder.
inline fs::path default_folder() {
    const auto below = [](const char* variable, const char* rest) {
        const fs::path base = environment(variable);
        return base.is_absolute() ? base / rest / "programs" : fs::path{};
    };
    if (std::string chosen = environment("CLEF_CACHE_DIR"); !chosen.empty()) {
        return chosen;
    }
#if defined(_WIN32)
    return below("LOCALAPPDATA", "clef");
#elif defined(__APPLE__)
    return below("HOME", "Library/Caches/clef");
#else
    const fs::path folder = below("XDG_CACHE_HOME", "clef");
    return folder.empty() ? below("HOME", ".cache/clef") : folder;
#endif
}

/// Nothing, unless it is a regular file that can be read and is no larger than `limit`.
inline std::optional<std::string> read_file(const fs::path& path, std::uintmax_t limit) {
    std::error_code error;
    const std::uintmax_t size = fs::is_regular_file(path, error) ? fs::file_size(path, error) : UINTMAX_MAX;
    if (error || size > limit || size > std::string{}.max_size()) {
        return std::nullopt;
    }
    std::string bytes(static_cast<std::size_t>(size), '\0');
    std::ifstream file{path, std::ios::binary};
    if (!file.read(bytes.data(), static_cast<std::streamsize>(size)) ||
        file.peek() != std::ifstream::traits_type::eof()) {
        return std::nullopt;
    }
    return bytes;
}

class Folder {
public:
    Folder(const fs::path& path, std::uintmax_t max_bytes) : max_bytes_(max_bytes) {
        std::error_code error;
        path_ = path.empty() ? path : fs::absolute(path, error);
    }

    [[nodiscard]] const fs::path& path() const noexcept { return path_; }

    [[nodiscard]] std::optional<Entry> load(std::string_view key) const {
        const fs::path file = file_for(key);
        const std::optional<std::string> bytes = read_file(file, max_bytes_);
        std::optional<Entry> entry = bytes ? decode(key, *bytes) : std::nullopt;
        if (entry) {
            stamp(file);
        }
        return entry;
    }

    void store(std::string_view key, const Entry& entry) const {
        const std::string bytes = encode(key, entry);
        if (bytes.size() > max_bytes_) {
            return;
        }
        std::error_code error;
        if (fs::create_directories(path_, error)) {
            // Entries hold source code, and code that will be run.
            fs::permissions(path_, fs::perms::owner_all, error);
        }
        std::random_device random;
        const fs::path draft = path_ / to_hex(std::uint64_t{random()} << 32 | random()).append(draft_suffix);
        std::ofstream file{draft, std::ios::binary};
        file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
        file.close();
        if (file) {
            stamp(draft);
            fs::rename(draft, file_for(key), error);
        }
        fs::remove(draft, error);
        trim(max_bytes_);
    }

    /// Removes the least recently used entries, and drafts that a crash left, until the rest fit. Other files stay.
    void trim(std::uintmax_t limit) const {
        struct File {
            fs::path path;
            fs::file_time_type used;
            std::uintmax_t size;
        };
        std::vector<File> files;
        std::error_code error;
        for (fs::directory_iterator next{path_, error}; !error && next != fs::directory_iterator{};
             next.increment(error)) {
            const fs::path suffix = next->path().extension();
            std::error_code gone;
            if ((suffix == entry_suffix || suffix == draft_suffix) && next->is_regular_file(gone)) {
                File file{next->path(), next->last_write_time(gone), next->file_size(gone)};
                if (!gone) {
                    files.push_back(std::move(file));
                }
            }
        }
        std::sort(files.begin(), files.end(), [](const File& a, const File& b) { return a.used > b.used; });
        std::uintmax_t total = 0;
        for (const File& file : files) {
            total += file.size;
            if (total > limit || limit == 0) {
                fs::remove(file.path, error);
            }
        }
    }

private:
    [[nodiscard]] fs::path file_for(std::string_view key) const { return path_ / name_for(key).append(entry_suffix); }

    /// Marks a file as just used, always by the same clock.
    static void stamp(const fs::path& file) {
        std::error_code error;
        fs::last_write_time(file, fs::file_time_type::clock::now(), error);
    }

    fs::path path_;
    std::uintmax_t max_bytes_;
};

} // namespace clef::detail::cache
