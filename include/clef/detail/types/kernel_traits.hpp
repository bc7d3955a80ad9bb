// What Clang learnt from a kernel's body while `clefgen kernels` typed it.
#pragma once

#include <cstdint>

namespace clef::detail {

/// What holds for a kernel on every device and with all build options. The defaults stand for knowing nothing.
struct KernelTraits {
    /// A bit for each of the first 64 parameters that the kernel writes through, unless no work-item is in range.
    std::uint64_t written = 0;
    /// Likewise for the pointers that it never writes through.
    std::uint64_t only_read = 0;
    /// Whether it surely reaches a barrier, or a function that tells of its work-groups or its range.
    bool sees_groups = false;
    /// What a work-item's arrays and structs take at least, unless an option makes them smaller.
    std::uint64_t private_bytes = 0;

    [[nodiscard]] constexpr bool writes(unsigned index) const noexcept { return has_bit(written, index); }
    [[nodiscard]] constexpr bool only_reads(unsigned index) const noexcept { return has_bit(only_read, index); }

private:
    static constexpr bool has_bit(std::uint64_t bits, unsigned index) noexcept {
        return index < 64 && ((bits >> index) & 1U) != 0;
    }
};

} // namespace clef::detail
