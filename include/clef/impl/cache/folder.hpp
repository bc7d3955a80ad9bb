#pragma once

#include <clef/detail/base/system.hpp>
#include <clef/detail/text/read_file.hpp>

#include <algorithm>
#include <fstream>
#include <random>

namespace clef::detail::cache {

inline constexpr std::string_view entry_suffix = ".clef-program";
inline constexpr std::string_view draft_suffix = ".clef-draft";

CLEF_COLD fs::path default_folder() {
    const auto below = [](const char* variable, const char* rest) {
        const char* const value = environment(variable);
        const fs::path base = value ? value : "";
        return base.is_absolute() ? base / rest / "programs" : fs::path{};
    };
    if (const char* const chosen = environment("CLEF_CACHE_DIR")) {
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

/// Marks a file as just used, always by the same clock.
CLEF_COLD void stamp(const fs::path& file) {
    std::error_code error;
    fs::last_write_time(file, fs::file_time_type::clock::now(), error);
}

CLEF_COLD fs::path Folder::file_for(std::string_view key) const { return path_ / name_for(key).append(entry_suffix); }

CLEF_COLD std::optional<Entry> Folder::load(std::string_view key) const {
    const fs::path file = file_for(key);
    const std::optional<std::string> bytes = read_file(file, max_bytes_);
    std::optional<Entry> entry = bytes ? decode(key, *bytes) : std::nullopt;
    if (entry) {
        stamp(file);
    }
    return entry;
}

CLEF_COLD void Folder::store(std::string_view key, const Entry& entry) const {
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

CLEF_COLD void Folder::trim(std::uintmax_t limit) const {
    struct File {
        fs::path path;
        fs::file_time_type used;
        std::uintmax_t size;
    };
    std::vector<File> files;
    std::error_code error;
    for (fs::directory_iterator next{path_, error}; !error && next != fs::directory_iterator{}; next.increment(error)) {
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

} // namespace clef::detail::cache
