// Looks for included files among texts that have names.
#pragma once

#include <clef/impl/source/files.hpp>

#include <map>

namespace clef::detail::source {

class NamedFiles : public Files {
public:
    /// Throws Error if another text has that name.
    void add(std::string_view name, std::string_view text) {
        const auto [entry, is_new] = texts_.try_emplace(name_of(path_from_utf8(name)), text);
        if (text.size() > most_bytes) {
            refuse(concat(literal(entry->first), " has more than ", most_bytes >> 20, " MiB"));
        }
        if (!is_new && entry->second != text) {
            refuse("two different texts have the name " + literal(entry->first));
        }
    }

    /// Null if no text has that name.
    const File* open(const fs::path& name) {
        const auto text = texts_.find(name_of(name));
        if (text == texts_.end()) {
            return nullptr;
        }
        const auto [entry, is_new] = files_.try_emplace(text->first, text->first, text->second);
        if (is_new) {
            count_read(entry->second, text->second.size());
        }
        return &entry->second;
    }

    const File* find(const HeaderName& header, const File& includer) override {
        const fs::path name = path_from_utf8(header.name);
        const File* const beside =
            header.is_quoted ? open(path_from_utf8(includer.name()).parent_path() / name) : nullptr;
        return beside ? beside : open(name);
    }

    [[nodiscard]] std::string places(const HeaderName& /*header*/, const File& /*includer*/) const override {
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
