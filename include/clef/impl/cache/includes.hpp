#pragma once

#include <clef/detail/cache/directives.hpp>
#include <clef/detail/cache/folder.hpp>
#include <clef/detail/text/read_file.hpp>

#include <map>

namespace clef::detail::cache {

/// Splits at spaces outside double quotes, and drops the quotes.
CLEF_COLD std::vector<std::string> split_options(std::string_view options) {
    std::vector<std::string> words(1);
    bool is_quoted = false;
    for (const char letter : options) {
        if (letter == '"') {
            is_quoted = !is_quoted;
        } else if (is_quoted || std::string_view{" \t\r\n"}.find(letter) == std::string_view::npos) {
            words.back() += letter;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    return words;
}

/// Nothing if an option may bring in files by other means, such as -include, -isystem or @file, or if drivers could
/// differ on which folder is meant.
CLEF_COLD std::optional<std::vector<fs::path>> include_folders(std::string_view options) {
    if (has_unstable_word(options) || options.find("\\\"") != std::string_view::npos) {
        return std::nullopt;
    }
    const std::string_view unclear = fs::path::preferred_separator == '/' ? "'\\" : "'";
    std::vector<fs::path> folders;
    const std::vector<std::string> words = split_options(options);
    for (auto word = words.begin(); word != words.end(); ++word) {
        for (const std::string_view prefix : {"-i", "--", "@", "-X", "-Wp,", "-Wf,", "-fmodule", "-mlink"}) {
            if (word->starts_with(prefix)) {
                return std::nullopt;
            }
        }
        if (word->starts_with("-I")) {
            const std::string folder = *word == "-I" && word + 1 != words.end() ? *++word : word->substr(2);
            if (folder.find_first_of(unclear) != std::string::npos) {
                return std::nullopt;
            }
            folders.emplace_back(folder);
        }
    }
    return folders;
}

class IncludeWalk {
public:
    explicit IncludeWalk(std::vector<fs::path> folders) : folders_(std::move(folders)) {}

    /// Gives false if some include can't be resolved.
    bool visit(std::string_view source, const fs::path& beside = {}, int depth = 0) {
        const auto names = included_names(source);
        if (!names || depth > deepest) {
            return false;
        }
        std::vector<fs::path> folders = folders_;
        folders.insert(folders.end(), {beside, fs::path{}});
        for (const std::string& name : *names) {
            bool is_found = false;
            for (const fs::path& folder : folders) {
                const fs::path file = folder / name;
                std::error_code error;
                const fs::file_type type = fs::status(file, error).type();
                const bool exists = type != fs::file_type::not_found && type != fs::file_type::directory;
                record_ += exists ? '+' : '-';
                if (exists && !visit_file(file, depth + 1)) {
                    return false;
                }
                is_found = is_found || exists;
            }
            if (!is_found) {
                return false;
            }
        }
        return true;
    }

    /// Which files exist, and what is in them.
    [[nodiscard]] const std::string& record() const noexcept { return record_; }

private:
    static constexpr int deepest = 200;
    /// What all the files together may hold.
    static constexpr std::size_t most_bytes = std::size_t{64} << 20;

    bool visit_file(const fs::path& file, int depth) {
        // A link is not followed to its target's folder, since a compiler looks beside the link.
        std::error_code error;
        const fs::path folder = fs::canonical(file.has_parent_path() ? file.parent_path() : ".", error);
        const fs::path identity = folder / file.filename();
        const auto [entry, is_new] = visited_.try_emplace(identity, visited_.size());
        put_number(record_, entry->second);
        if (error || !is_new) {
            return !error;
        }
        const std::optional<std::string> text = read_file(file, most_bytes - (std::min)(record_.size(), most_bytes));
        if (!text) {
            return false;
        }
        put_text(record_, *text);
        return visit(*text, folder, depth);
    }

    std::vector<fs::path> folders_;
    /// The files so far, each with its number in the order of visits.
    std::map<fs::path, std::size_t> visited_;
    std::string record_;
};

CLEF_COLD std::optional<std::string> describe_includes(std::string_view source, std::string_view options) {
    auto folders = include_folders(options);
    if (!folders) {
        return std::nullopt;
    }
    IncludeWalk walk{std::move(*folders)};
    return walk.visit(source) ? std::optional{walk.record()} : std::nullopt;
}

} // namespace clef::detail::cache
