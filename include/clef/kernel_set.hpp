// What the headers that `clefgen kernels` writes are made of. They include it themselves.
#pragma once

#include <clef/clef.hpp>
#include <clef/detail/kernels/embedded_program.hpp>
#include <clef/detail/kernels/generated_kernel.hpp>
#include <clef/detail/types/device_struct.hpp>
#include <clef/source.hpp>
#include <clef/unaligned.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace clef {

class ProgramCache;

namespace detail {

/// Users commit generated headers, so what one format names in this namespace keeps working. Format 1 names this
/// function, SourcePiece, KernelSet with its constructors and `find`, GeneratedKernel, KernelSignature with `fits`, and
/// Value, Half, Object, Pointer and Local in `takes`. It provides `version`, `sources` and `headers` in its Source, and
/// `has_required_size` and `check` in each signature, so Clef may ask it for nothing else.
///
/// Format 2 also names `find_optional`, OptionalKernel, EmbeddedProgram with its parts, and DeviceStruct. Its Source
/// has only `program()`, and beside its types it declares `clef_type_identity` and `clef_device_struct`.
constexpr bool takes_kernels_format(int format) noexcept { return format == 1 || format == 2; }

/// The text of a program for a context's driver, from its embedded files.
std::string join_embedded(const EmbeddedProgram& program, const Context& context);

/// The program, whose record now has its kernels' traits for the split and the sanitizer.
Program with_traits(Program program, List<EmbeddedKernel> kernels);

/// The program's kernel of that name with its traits, if it has one. `name` must be static.
OptionalKernel find_optional_kernel(const Program& program, List<EmbeddedKernel> all, const char* name);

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
        : program_(with_traits(Program::build(context, text(context), with_version(options)), embedded().kernels)) {}

    /// Builds it likewise through a ProgramCache.
    template <std::same_as<ProgramCache> Cache>
    KernelSet(const Context& context, const Cache& cache, Text options = {})
        : program_(
              with_traits(cache.build(Trusted{}, context, text(context), with_version(options)), embedded().kernels)) {}

    KernelSet(Trusted /*tag*/, Program program) noexcept : program_(std::move(program)) {}

    /// The program, for its queries and its build log.
    [[nodiscard]] const Program& program() const noexcept { return program_; }

    /// Kernels of their own, for another thread. It builds nothing.
    [[nodiscard]] Kernels clone() const { return Kernels{Trusted{}, program_}; }

protected:
    [[nodiscard]] Kernel find(std::string_view name) const { return program_ ? program_.kernel(name) : Kernel{}; }

    [[nodiscard]] OptionalKernel find_optional(const char* name) const {
        return program_ ? find_optional_kernel(program_, embedded().kernels, name) : OptionalKernel{};
    }

private:
    static EmbeddedProgram embedded() noexcept {
        if constexpr (requires { Source::program(); }) {
            return Source::program();
        } else {
            return {Source::version, {}, Source::sources, {}, Source::headers, {}};
        }
    }

    static std::string text(const Context& context) { return join_embedded(embedded(), context); }
    static std::string with_version(Text options) { return with_language_version(embedded().version, options); }

    Program program_;
};

} // namespace detail
} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/kernels/kernel_set.hpp>
#endif
