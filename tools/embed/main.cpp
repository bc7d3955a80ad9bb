// clef-embed FILE HEADER ROOT EMBEDDED_LIST [INCLUDE_FOLDER...]
//
// The build step behind clef_embed_kernels. Writes HEADER, which defines a constant of the header's own name, and a
// rule for Make in HEADER.d. EMBEDDED_LIST is a file that names the target's embedded files, one on each line.
#include "header.hpp"
#include "includes.hpp"

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <fstream>
#include <string>

namespace clef_embed {

std::string read_file(const fs::path& path) {
    std::string bytes(static_cast<std::size_t>(fs::file_size(path)), '\0');
    if (!std::ifstream{path, std::ios::binary}.read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
        throw std::runtime_error("could not read " + path.string());
    }
    return bytes;
}

/// Writes under another name first, so that an interrupted build leaves no half of a file that looks up to date.
void write_file(const fs::path& path, std::string_view text) {
    const fs::path draft = fs::path{path} += ".new";
    if (!(std::ofstream{draft, std::ios::binary} << text << std::flush)) {
        throw std::runtime_error("could not write " + draft.string());
    }
    fs::rename(draft, path);
}

std::set<fs::path> read_paths(const fs::path& list) {
    std::set<fs::path> paths;
    std::ifstream lines{list};
    for (std::string line; std::getline(lines, line);) {
        paths.emplace(std::u8string{line.begin(), line.end()});
    }
    return paths;
}

std::string escaped_for_make(const fs::path& path) {
    std::string escaped;
    for (const char8_t letter : path.generic_u8string()) {
        if (letter == ' ' || letter == '#') {
            escaped += '\\';
        } else if (letter == '$') {
            escaped += '$';
        }
        escaped += static_cast<char>(letter);
    }
    return escaped;
}

std::string make_rule(const fs::path& header, const std::set<fs::path>& dependencies) {
    std::string rule = escaped_for_make(header) + ':';
    for (const fs::path& path : dependencies) {
        rule += ' ' + escaped_for_make(path);
    }
    return rule + '\n';
}

bool is_spirv(const fs::path& file) {
    const std::string extension = file.extension().string();
    return std::ranges::equal(extension, std::string_view{".spv"},
                              [](unsigned char given, char wanted) { return std::tolower(given) == wanted; });
}

/// The text to embed. A file with no include to follow keeps its bytes, less a byte order mark.
std::string text_of(const fs::path& file, const Search& search, std::set<fs::path>& dependencies) {
    const std::string bytes = read_file(file);
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        throw std::runtime_error(
            "this file is in UTF-16 or UTF-32, which OpenCL compilers don't read; save it as UTF-8");
    }
    if (bytes.find('\0') != std::string::npos) {
        throw std::runtime_error("this file holds a zero byte, so it is not OpenCL C in UTF-8; the name of a SPIR-V "
                                 "file must end in .spv");
    }
    if (source::File{"", bytes}.includes_others()) {
        if (std::optional<std::string> joined = follow_includes(file, search, dependencies)) {
            return *std::move(joined);
        }
    }
    // A driver may put text of its own first, and a byte order mark is valid only at the very start.
    return std::string{clef::detail::without_byte_order_mark(bytes)};
}

void embed(const fs::path& file, const fs::path& header, const Search& search) {
    const std::string name = header.stem().string();
    std::set<fs::path> dependencies{file};
    const std::string text = is_spirv(file) ? header_of_spirv(name, read_file(file))
                                            : header_of_text(name, text_of(file, search, dependencies));
    fs::create_directories(header.parent_path());
    write_file(fs::path{header} += ".d", make_rule(header, dependencies));
    write_file(header, text);
}

} // namespace clef_embed

int main(int argc, char** argv) {
    if (argc < 5) {
        std::puts("usage: clef-embed FILE HEADER ROOT EMBEDDED_LIST [INCLUDE_FOLDER...]");
        return argc == 2 && std::string_view{argv[1]} == "--help" ? 0 : 2;
    }
    try {
        clef_embed::Search search{argv[3], {argv + 5, argv + argc}, clef_embed::read_paths(argv[4])};
        search.embedded.erase(argv[1]);
        clef_embed::embed(argv[1], argv[2], search);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: error: clef_embed_kernels: %s\n", argv[1], error.what());
        return 1;
    }
}
