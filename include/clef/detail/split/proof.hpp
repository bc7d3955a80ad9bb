// Proves of a kernel that it can't tell one launch from several that cover the same work-items.
//
// The proof preprocesses the source, cuts it into declarations, and judges each kernel by those that it reaches. It
// fails closed: every function that is called must have its body in the source or be a plain built-in one, and a kernel
// that reaches a form which the proof doesn't know is not proved. impl/split has a file for each step.
#pragma once

#include <clef/detail/base/config.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clef::detail {

/// A longer source is not read.
inline constexpr std::size_t longest_proved_source = std::size_t{8} << 20U;

/// What is known of a kernel, with all that it calls. The defaults stand for knowing nothing.
struct KernelFacts {
    /// Whether each work-item's result is the same for any work-groups, and no work-item waits for another.
    bool is_independent = false;
    bool may_loop = true;
    /// About the most that a work-item's variables take of its stack.
    std::uint64_t private_bytes = UINT64_MAX;
};

struct SourceFacts {
    /// Those of each kernel that was asked for.
    std::vector<KernelFacts> kernels;
    /// Why the source could not be read at all, or null.
    const char* obstacle = nullptr;
};

/// Reads a source as it is built with these options. Its time and memory are in proportion to the source's size.
SourceFacts prove_kernels(std::string_view source, std::string_view options, const std::vector<std::string>& kernels);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/split/proof.hpp>
#endif
