// What the headers that `clefgen kernels` writes are made of. They include it themselves.
#pragma once

#include <clef/clef.hpp>
#include <clef/detail/kernels/generated_kernel.hpp>
#include <clef/detail/types/device_struct.hpp>
#include <clef/source.hpp>
#include <clef/unaligned.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace clef {

class ProgramCache;

namespace detail {

/// Users commit generated headers, so what one format names in this namespace keeps working. Format 1 names this
/// function, SourcePiece, KernelSet with its constructors and `find`, GeneratedKernel, KernelSignature with `fits`, and
/// Value, Half, Object, Pointer and Local in `takes`. It provides `version`, `sources` and `headers` in its Source, and
/// `has_required_size` and `check` in each signature, so Clef may ask it for nothing else.
constexpr bool takes_kernels_format(int format) noexcept { return format == 1; }

/// An embedded file, or a part of one. The parts of a file follow each other.
struct SourcePiece {
    std::string_view name;
    std::string_view text;
};

/// The text of a program, from its embedded files.
std::string join_embedded(List<SourcePiece> sources, List<SourcePiece> headers);

/// The options, after the option `version` unless they choose a language version themselves.
std::string with_language_version(std::string_view version, std::string_view options);

/// The base of a generated `Kernels`, which adds a member for each kernel.
template <class Kernels, class Source>
class KernelSet {
public:
    /// Empty kernels, to be assigned to later.
    KernelSet() noexcept = default;

    /// Builds the embedded program for every device of the context. Throws BuildError if it fails, or if the device or
    /// the options give the kernels other types than the generated header has.
    explicit KernelSet(const Context& context, Text options = {})
        : program_(Program::build(context, text(), with_version(options))) {}

    /// Builds it likewise through a ProgramCache.
    template <std::same_as<ProgramCache> Cache>
    KernelSet(const Context& context, const Cache& cache, Text options = {})
        : program_(cache.build(Trusted{}, context, text(), with_version(options))) {}

    KernelSet(Trusted /*tag*/, Program program) noexcept : program_(std::move(program)) {}

    /// The program, for its queries and its build log.
    [[nodiscard]] const Program& program() const noexcept { return program_; }

    /// Kernels of their own, for another thread. It builds nothing.
    [[nodiscard]] Kernels clone() const { return Kernels{Trusted{}, program_}; }

protected:
    [[nodiscard]] Kernel find(std::string_view name) const { return program_ ? program_.kernel(name) : Kernel{}; }

private:
    static std::string text() { return join_embedded(Source::sources, Source::headers); }
    static std::string with_version(Text options) { return with_language_version(Source::version, options); }

    Program program_;
};

} // namespace detail
} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/kernels/kernel_set.hpp>
#endif
