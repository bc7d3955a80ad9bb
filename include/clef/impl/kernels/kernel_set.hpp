#pragma once

#include <vector>

namespace clef::detail {

/// Embedded files, each put together from its pieces.
class EmbeddedFiles {
public:
    explicit EmbeddedFiles(List<SourcePiece> pieces) {
        texts_.reserve(pieces.size()); // The views in `files_` must stay valid.
        for (const SourcePiece& piece : pieces) {
            if (files_.empty() || files_.back().name != piece.name) {
                files_.push_back({piece.name, {}});
                texts_.emplace_back();
            }
            files_.back().source = texts_.back() += piece.text;
        }
    }

    [[nodiscard]] List<ProgramHeader> list() const noexcept { return files_; }

private:
    std::vector<std::string> texts_;
    std::vector<ProgramHeader> files_;
};

CLEF_COLD std::string join_embedded(List<SourcePiece> sources, List<SourcePiece> headers) {
    return join_source(EmbeddedFiles{sources}.list(), EmbeddedFiles{headers}.list());
}

CLEF_COLD std::string with_language_version(std::string_view version, std::string_view options) {
    return concat(options.find("-cl-std=") == std::string_view::npos ? version : "", ' ', options);
}

} // namespace clef::detail
