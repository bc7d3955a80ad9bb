#pragma once

#include <utility>

namespace clef::detail {

/// Fails the attempt with a cause that names some flags.
CLEF_COLD void refuse_flags(Attempt& attempt, const char* action, ErrorCode code, const char* before, MemFlags flags,
                            const char* after) noexcept {
    if (!attempt.failed()) {
        attempt.record(action, to_c(code));
        ignore_exceptions([&] { attempt.explain(before, c_names_of_bits(flags), after); });
    }
}

constexpr bool has_several_bits(MemFlags flags) noexcept { return (to_c(flags) & (to_c(flags) - 1)) != 0; }

CLEF_INLINE void check_flags(Attempt& attempt, const char* action, MemFlags flags) noexcept {
    if (!has_several_bits(flags)) {
        return;
    }
    for (const MemFlags group : {kernel_access_flags, host_access_flags}) {
        if (has_several_bits(flags & group)) {
            refuse_flags(attempt, action, ErrorCode::invalid_value, "the flags ", flags & group, " exclude each other");
        }
    }
    if (has(flags, MemFlags::use_host_ptr) && has_several_bits(flags & host_memory_flags)) {
        attempt.refuse(action, ErrorCode::invalid_value,
                       "leave out the flags about host memory: pass a range to copy it, or use wrap() to share it");
    }
}

/// Whether an object's views may have any access flags. It is a template since an overlay may exclude Intel's flag.
template <class Flags>
constexpr bool lifts_access_limits([[maybe_unused]] Flags flags) noexcept {
    if constexpr (requires { Flags::access_flags_unrestricted_intel; }) {
        return has(flags, Flags::access_flags_unrestricted_intel);
    } else {
        return false;
    }
}

CLEF_INLINE void check_view_flags(Attempt& attempt, const char* action, MemFlags flags, cl_mem base) noexcept {
    if (flags == MemFlags{}) {
        return;
    }
    const ErrorCode code = ErrorCode::invalid_value;
    if (const MemFlags own_memory = flags & host_memory_flags; own_memory != MemFlags{}) {
        refuse_flags(attempt, action, code, "it shares another object's memory, so it takes no host range, and not ",
                     own_memory, "");
    }
    check_flags(attempt, action, flags);
    const MemFlags of_base = ask<MemInfo::flags>(attempt, base);
    // A view may allow less than its base, but not more.
    if (lifts_access_limits(of_base)) {
        return;
    }
    const MemFlags limits_kernels = of_base & (MemFlags::read_only | MemFlags::write_only);
    const MemFlags limits_host = of_base & host_access_flags;
    for (const auto& [limit, asked] : {std::pair{limits_kernels, flags & kernel_access_flags},
                                       std::pair{limits_host, flags & host_access_flags & ~MemFlags::host_no_access}}) {
        if (limit != MemFlags{} && asked != MemFlags{} && asked != limit) {
            refuse_flags(attempt, action, code, "the memory that it shares was made with ", limit,
                         ", and its own flags can't allow more");
        }
    }
}

CLEF_COLD void check_host_access(Attempt& attempt, const char* action, cl_mem memory, MapFlags use) noexcept {
    const MemFlags flags = ask<MemInfo::flags>(attempt, memory) & host_access_flags;
    const bool may_read = (flags & ~MemFlags::host_read_only) == MemFlags{};
    const bool may_write = (flags & ~MemFlags::host_write_only) == MemFlags{};
    const bool is_barred_read = has(use, MapFlags::read) && !may_read;
    if (is_barred_read || ((use & ~MapFlags::read) != MapFlags{} && !may_write)) {
        refuse_flags(attempt, action, ErrorCode::invalid_operation, "the memory was made with ", flags,
                     is_barred_read ? ", so the host can't read it" : ", so the host can't write it");
    }
}

} // namespace clef::detail
