#pragma once

#include <clef/impl/cache/programs.hpp>

namespace clef {

CLEF_COLD ProgramCache::ProgramCache(const ProgramCacheOptions& options)
    : folder_(options.folder.empty() ? detail::cache::default_folder() : options.folder),
      max_bytes_(options.max_bytes) {
    // The working folder may change later.
    if (std::error_code error; !folder_.empty()) {
        folder_ = std::filesystem::absolute(folder_, error);
    }
}

CLEF_COLD Program ProgramCache::build(const Context& context, detail::Text source, detail::Text options) const {
    return try_build(context, source, options).value();
}

CLEF_COLD Result<Program, BuildError> ProgramCache::try_build(const Context& context, detail::Text source,
                                                              detail::Text options) const {
    return load_or_build(context, source, options, true);
}

CLEF_COLD Program ProgramCache::build(detail::Trusted /*tag*/, const Context& context, detail::Text source,
                                      detail::Text options) const {
    return load_or_build(context, source, options, false).value();
}

CLEF_COLD Result<Program, BuildError> ProgramCache::try_build(detail::Trusted /*tag*/, const Context& context,
                                                              detail::Text source, detail::Text options) const {
    return load_or_build(context, source, options, false);
}

CLEF_COLD void ProgramCache::clear() const { detail::cache::Folder{folder_, max_bytes_}.trim(0); }

CLEF_COLD Result<Program, BuildError> ProgramCache::load_or_build(const Context& context, detail::Text source,
                                                                  detail::Text options, bool records_types) const {
    namespace cache = detail::cache;
    const auto key = folder_.empty() ? std::nullopt : cache::key_for(context, source, options);
    if (!key) {
        ++bypassed_;
        return Program::try_build(context, source, options);
    }
    const cache::Folder entries{folder_, max_bytes_};
    if (const auto entry = entries.load(key->text)) {
        if (auto program = cache::program_from(context, source, *key, *entry)) {
            ++hits_;
            return std::move(*program);
        }
    }
    ++misses_;
    Result<Program, BuildError> built = Program::try_build(context, source, key->options);
    if (const auto entry = built ? cache::entry_for(context, *built, records_types) : std::nullopt) {
        // A header may have been edited during the build.
        if (const auto now = cache::key_for(context, source, options); now && now->text == key->text) {
            entries.store(key->text, *entry);
        }
    }
    return built;
}

} // namespace clef
