// The text of typed kernels. The source file that `clefgen kernels` writes includes only this, to compile quickly.
#pragma once

#include <clef/detail/types/kernel_traits.hpp>
#include <clef/list.hpp>

#include <string_view>

namespace clef::detail {

/// An embedded file, or a part of one. The parts of a file follow each other.
struct SourcePiece {
    std::string_view name;
    std::string_view text;
};

struct EmbeddedKernel {
    std::string_view name;
    KernelTraits traits;
};

struct EmbeddedProgram {
    /// The option that chooses the language's version, or nothing.
    std::string_view version;
    /// The files to join: the macros of the command line, the user's own, and the assertions.
    List<SourcePiece> before;
    List<SourcePiece> sources;
    List<SourcePiece> after;
    /// The files that those may include.
    List<SourcePiece> headers;
    List<EmbeddedKernel> kernels;
};

} // namespace clef::detail
