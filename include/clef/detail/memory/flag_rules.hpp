// The specification's rules for MemFlags, which not every driver checks.
#pragma once

#include <clef/detail/query/ask.hpp>

namespace clef::detail {

/// The three groups of flags: what kernels may do, what the host may do, and which host memory an object has.
inline constexpr MemFlags kernel_access_flags = MemFlags::read_write | MemFlags::read_only | MemFlags::write_only;
inline constexpr MemFlags host_access_flags =
    MemFlags::host_read_only | MemFlags::host_write_only | MemFlags::host_no_access;
inline constexpr MemFlags host_memory_flags =
    MemFlags::use_host_ptr | MemFlags::alloc_host_ptr | MemFlags::copy_host_ptr;

/// The flags of a sub-buffer or an image, with those of its base for the kinds of access that it says nothing of.
constexpr MemFlags with_inherited_flags(MemFlags flags, MemFlags of_base) noexcept {
    for (const MemFlags group : {kernel_access_flags, host_access_flags}) {
        flags |= (flags & group) == MemFlags{} ? of_base & group : MemFlags{};
    }
    return flags;
}

/// Fails the attempt if the flags contradict each other.
void check_flags(Attempt& attempt, const char* action, MemFlags flags) noexcept;

/// Fails the attempt unless a sub-buffer or an image that shares the memory of `base` may have these flags.
void check_view_flags(Attempt& attempt, const char* action, MemFlags flags, cl_mem base) noexcept;

/// Fails the attempt if the object's flags forbid the host to read it or to write it, as `use` asks to.
void check_host_access(Attempt& attempt, const char* action, cl_mem memory, MapFlags use) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/memory/flag_rules.hpp>
#endif
