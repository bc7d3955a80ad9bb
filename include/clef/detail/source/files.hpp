// Where an #include is looked for: on disk, or among texts that have names. Each file is read once.
#pragma once

#include <clef/detail/cache/folder.hpp>
#include <clef/detail/source/joiner.hpp>

namespace clef::detail::source {

namespace fs = std::filesystem;

inline fs::path path_from_utf8(std::string_view name) { return std::u8string{name.begin(), name.end()}; }

inline std::string name_of(const fs::path& path) {
    const std::u8string name = path.lexically_normal().generic_u8string();
    return {name.begin(), name.end()};
}

class DiskFiles {
public:
    explicit DiskFiles(const std::vector<fs::path>& folders) noexcept : folders_(folders) {}

    /// Throws Error if there is no such file.
    const File& source(const fs::path& path) {
        const File* const file = open(path);
        std::error_code error;
        if (!file && fs::is_directory(path, error)) {
            refuse(literal(name_of(path)) + " is a folder; list the files in it");
        } else if (!file) {
            const fs::path folder = fs::absolute(path, error).parent_path();
            refuse(literal(name_of(path)) + " was not found in " + literal(name_of(folder)));
        }
        return *file;
    }

    const File* find(const HeaderName& header, const File& includer) {
        const auto [entry, is_new] = found_.try_emplace({&includer, header.is_quoted, header.name});
        if (is_new) {
            for (const fs::path& folder : folders_for(header, includer)) {
                entry->second = entry->second ? entry->second : open(folder / path_from_utf8(header.name));
            }
        }
        return entry->second;
    }

    [[nodiscard]] std::string places(const HeaderName& header, const File& includer) const {
        std::string words;
        for (const fs::path& folder : folders_for(header, includer)) {
            std::error_code error;
            words +=
                (words.empty() ? "in " : " or ") + literal(name_of(fs::absolute(folder.empty() ? "." : folder, error)));
        }
        return words.empty() ? "because no include folder was given" : words;
    }

private:
    [[nodiscard]] std::vector<fs::path> folders_for(const HeaderName& header, const File& includer) const {
        std::vector<fs::path> folders = folders_;
        if (header.is_quoted) {
            std::erase(folders, homes_.at(&includer));
            folders.insert(folders.begin(), homes_.at(&includer));
        }
        return folders;
    }

    /// Null if there is no such file.
    const File* open(const fs::path& path) {
        std::error_code error;
        const fs::path identity = fs::canonical(path, error);
        if (error || fs::is_directory(identity, error)) {
            return nullptr;
        }
        auto entry = files_.find(identity);
        if (entry == files_.end()) {
            const std::optional<std::string> text = cache::read_file(identity, most_bytes);
            if (!text) {
                refuse(literal(name_of(path)) + " is not a readable file of at most " +
                       std::to_string(most_bytes >> 20) + " MiB");
            }
            entry = files_.try_emplace(identity, name_of(path), *text).first;
            homes_[&entry->second] = path.parent_path();
        }
        return &entry->second;
    }

    const std::vector<fs::path>& folders_;
    std::map<fs::path, File> files_;
    /// The folder in which each file was found. For a link that is its own folder, as it is to a compiler.
    std::map<const File*, fs::path> homes_;
    std::map<std::tuple<const File*, bool, std::string>, const File*> found_;
};

class NamedFiles {
public:
    /// Throws Error if another text has that name.
    void add(std::string_view name, std::string_view text) {
        const auto [entry, is_new] = texts_.try_emplace(name_of(path_from_utf8(name)), text);
        if (!is_new && entry->second != text) {
            refuse("two different texts have the name " + literal(entry->first));
        }
    }

    /// Null if no text has that name.
    const File* open(const fs::path& name) {
        const auto entry = texts_.find(name_of(name));
        return entry == texts_.end() ? nullptr
                                     : &files_.try_emplace(entry->first, entry->first, entry->second).first->second;
    }

    const File* find(const HeaderName& header, const File& includer) {
        const fs::path name = path_from_utf8(header.name);
        const File* const beside =
            header.is_quoted ? open(path_from_utf8(includer.name()).parent_path() / name) : nullptr;
        return beside ? beside : open(name);
    }

    [[nodiscard]] std::string places(const HeaderName& /*header*/, const File& /*includer*/) const {
        constexpr std::size_t longest_list = 1000;
        std::string words;
        for (const auto& entry : texts_) {
            if (words.size() > longest_list) {
                return words + " and others";
            }
            words += (words.empty() ? "among " : ", ") + literal(entry.first);
        }
        return words;
    }

private:
    std::map<std::string, std::string_view> texts_;
    std::map<std::string, File> files_;
};

} // namespace clef::detail::source
