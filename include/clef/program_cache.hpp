#pragma once

#include <clef/program.hpp>

#include <atomic>
#include <cstdint>
#include <filesystem>

namespace clef {

/// Where a ProgramCache keeps its programs, and how many.
struct ProgramCacheOptions {
    /// The folder. If it is empty: CLEF_CACHE_DIR, or else clef/programs in the user's cache folder.
    std::filesystem::path folder{};
    /// The size beyond which the least recently used entries are removed.
    std::uintmax_t max_bytes = std::uintmax_t{256} << 20;
};

/// Keeps built programs on disk. Any number of threads and processes may share its folder.
///
/// Whatever goes wrong with the folder or an entry costs a build from source, and is no error.
class ProgramCache {
public:
    /// What became of this object's builds.
    struct Statistics {
        /// Those that came from the folder.
        std::size_t hits;
        /// Those that were built from source, to be stored.
        std::size_t misses;
        /// Those built from source and not stored: the includes can't be resolved, or the user has no cache folder.
        std::size_t bypassed;
    };

    /// A cache in the options' folder. It touches no file yet.
    explicit ProgramCache(const ProgramCacheOptions& options = {});

    /// Builds as Program::build does, or loads what an earlier build stored. A loaded program was made from a binary,
    /// so it has no source() and no build log.
    [[nodiscard]] Program build(const Context& context, detail::Text source, detail::Text options = {}) const;

    /// Builds as build() does, and returns a failure in place of throwing it.
    Result<Program, BuildError> try_build(const Context& context, detail::Text source, detail::Text options = {}) const;

    /// Builds kernels whose typedefs and structs are known to fit, so that storing them takes no second build.
    [[nodiscard]] Program build(detail::Trusted tag, const Context& context, detail::Text source,
                                detail::Text options) const;
    Result<Program, BuildError> try_build(detail::Trusted tag, const Context& context, detail::Text source,
                                          detail::Text options) const;

    /// The cache's folder, which is made when the first entry is stored. It is empty if the user has no cache folder.
    [[nodiscard]] const std::filesystem::path& folder() const noexcept { return folder_; }

    /// What became of this object's builds so far.
    [[nodiscard]] Statistics statistics() const noexcept { return {hits_, misses_, bypassed_}; }

    /// Removes every entry in the folder, and no other file.
    void clear() const;

private:
    Result<Program, BuildError> load_or_build(const Context& context, detail::Text source, detail::Text options,
                                              bool records_types) const;

    std::filesystem::path folder_;
    std::uintmax_t max_bytes_;
    mutable std::atomic<std::size_t> hits_{0};
    mutable std::atomic<std::size_t> misses_{0};
    mutable std::atomic<std::size_t> bypassed_{0};
};

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/cache/program_cache.hpp>
#endif
