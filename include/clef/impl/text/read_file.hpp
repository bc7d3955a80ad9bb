#pragma once

#include <fstream>

namespace clef::detail {

CLEF_COLD std::optional<std::string> read_file(const std::filesystem::path& path, std::uintmax_t limit) {
    std::error_code error;
    const std::uintmax_t size =
        std::filesystem::is_regular_file(path, error) ? std::filesystem::file_size(path, error) : UINTMAX_MAX;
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

} // namespace clef::detail
