#pragma once

#include <clef/detail/cache/programs.hpp>

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <string_view>

namespace clef {

struct ProgramCacheOptions {
    /// If empty, CLEF_CACHE_DIR, or else clef/programs in the user's cache folder.
    std::filesystem::path folder{};
    /// Beyond this, the least recently used entries are removed.
    std::uintmax_t max_bytes = std::uintmax_t{256} << 20;
};

/// Keeps built programs on disk. Any number of threads and processes may share its folder.
///
/// Whatever goes wrong with the folder or an entry costs a build from source, and is no error.
class ProgramCache {
public:
    /// What became of this object's builds.
    struct Statistics {
        std::size_t hits;
        std::size_t misses;
        /// Built from source and not stored: the includes can't be resolved, or the user has no cache folder.
        std::size_t bypassed;
    };

    explicit ProgramCache(const ProgramCacheOptions& options = {})
        : folder_(options.folder.empty() ? detail::cache::default_folder() : options.folder, options.max_bytes) {}

    /// Like Program::build. On a hit the program was made from a binary, so it has no source() and no build log.
    [[nodiscard]] Program build(const Context& context, detail::Text source, detail::Text options = {}) const {
        return try_build(context, source, options).value();
    }

    Result<Program, BuildError> try_build(const Context& context, detail::Text source,
                                          detail::Text options = {}) const {
        namespace cache = detail::cache;
        const auto key = folder().empty() ? std::nullopt : cache::key_for(context, source, options);
        if (!key) {
            ++bypassed_;
            return Program::try_build(context, source, options);
        }
        if (const auto entry = folder_.load(key->text)) {
            if (auto program = cache::program_from(context, *key, *entry)) {
                ++hits_;
                return std::move(*program);
            }
        }
        ++misses_;
        Result<Program, BuildError> built = Program::try_build(context, source, key->options);
        if (const auto entry = built ? cache::entry_for(context, *built) : std::nullopt) {
            // A header may have been edited during the build.
            if (const auto now = cache::key_for(context, source, options); now && now->text == key->text) {
                folder_.store(key->text, *entry);
            }
        }
        return built;
    }

    /// Empty if the user has no cache folder. It is made when the first entry is stored.
    [[nodiscard]] const std::filesystem::path& folder() const noexcept { return folder_.path(); }

    [[nodiscard]] Statistics statistics() const noexcept { return {hits_, misses_, bypassed_}; }

    /// Removes every entry in the folder, and no other file.
    void clear() const { folder_.trim(0); }

private:
    detail::cache::Folder folder_;
    mutable std::atomic<std::size_t> hits_{0};
    mutable std::atomic<std::size_t> misses_{0};
    mutable std::atomic<std::size_t> bypassed_{0};
};

} // namespace clef
