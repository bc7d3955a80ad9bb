// Looks for included files on disk.
#pragma once

#include <clef/detail/text/read_file.hpp>
#include <clef/impl/source/files.hpp>

#include <map>
#include <tuple>

namespace clef::detail::source {

class DiskFiles : public Files {
public:
    explicit DiskFiles(std::vector<fs::path> folders) noexcept : folders_(std::move(folders)) {}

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

    const File* find(const HeaderName& header, const File& includer) override {
        const auto [entry, is_new] = found_.try_emplace({&includer, header.is_quoted, header.name});
        if (is_new) {
            for (const fs::path& folder : folders_for(header, includer)) {
                entry->second = entry->second ? entry->second : open(folder / path_from_utf8(header.name));
            }
        }
        return entry->second;
    }

    [[nodiscard]] std::string places(const HeaderName& header, const File& includer) const override {
        std::string words;
        for (const fs::path& folder : folders_for(header, includer)) {
            std::error_code error;
            words +=
                (words.empty() ? "in " : " or ") + literal(name_of(fs::absolute(folder.empty() ? "." : folder, error)));
        }
        return words.empty() ? "because no include folder was given" : words;
    }

protected:
    /// The name of a file in #line directives and messages.
    virtual std::string name_for(const fs::path& path) { return name_of(path); }

    /// Null if there is no such file.
    virtual const File* open(const fs::path& path) {
        std::error_code error;
        const fs::path identity = fs::canonical(path, error);
        if (error || fs::is_directory(identity, error)) {
            return nullptr;
        }
        auto entry = files_.find(identity);
        if (entry == files_.end()) {
            const std::optional<std::string> text = read_file(identity, most_bytes);
            if (!text) {
                refuse(literal(name_of(path)) + " is not a readable file of at most " +
                       std::to_string(most_bytes >> 20) + " MiB");
            }
            entry = files_.try_emplace(identity, name_for(path), *text).first;
            count_read(entry->second, text->size());
            homes_[&entry->second] = path.parent_path();
        }
        return &entry->second;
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

    std::vector<fs::path> folders_;
    std::map<fs::path, File> files_;
    /// The folder in which each file was found. For a link that is its own folder, as it is to a compiler.
    std::map<const File*, fs::path> homes_;
    std::map<std::tuple<const File*, bool, std::string>, const File*> found_;
};

} // namespace clef::detail::source
