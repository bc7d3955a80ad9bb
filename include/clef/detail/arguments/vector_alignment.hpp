// Refuses an address that is misaligned for a kernel's pointer to vectors.
//
// OpenCL wants memory aligned for the type that a kernel reads it as. Other CPU drivers copy it or don't mind, but PoCL
// runs aligned vector instructions on it in place, and crashes.
#pragma once

#include <clef/detail/arguments/signature.hpp>
#include <clef/detail/query/ask.hpp>

namespace clef::detail {

/// The sizes of the narrowest type that a CPU's instructions want aligned, and of the widest, long16 and double16.
inline constexpr std::size_t narrowest_alignment = 16;
inline constexpr std::size_t widest_alignment = 128;

/// Whether some type would be misaligned at `address`, and the driver of `handle` would crash on that.
template <class Raw>
CLEF_OLD_INLINE bool may_be_misaligned(Raw handle, std::uintptr_t address) noexcept {
    return address % widest_alignment != 0 && driver_of(handle) == KnownDriver::pocl;
}

/// Fails the attempt if the kernel runs on a CPU, and the vectors that a parameter points to can't lie at `address`.
inline void check_vector_alignment(Attempt& attempt, const char* action, cl_kernel kernel, cl_uint index,
                                   std::uintptr_t address) noexcept {
    Attempt own;
    const char* const type = ask_lent<KernelArgInfo::type_name>(own, kernel, index);
    const ValueType element = parse_value_type(type);
    const std::size_t alignment = element.size * (element.lanes == 3 ? 4 : element.lanes);
    if (alignment >= narrowest_alignment && address % alignment != 0 &&
        has(ask_lent<DeviceInfo::type>(own, first_device(own, ask_lent<KernelInfo::context>(own, kernel))),
            DeviceType::cpu)) {
        attempt.refuse_printf(
            action, ErrorCode::invalid_arg_value,
            "argument %u starts %zu bytes past a multiple of %zu, where no %s may point; align the memory, "
            "copy it into a Buffer, or read it with vload%u",
            index, address % alignment, alignment, type, unsigned{element.lanes});
    }
}

/// Checks an argument that is an address, such as a slice of shared memory.
CLEF_OLD_INLINE void check_address(Attempt& attempt, const char* action, cl_kernel kernel, cl_uint index,
                                   std::uintptr_t address) noexcept {
    if (may_be_misaligned(kernel, address)) [[unlikely]] {
        check_vector_alignment(attempt, action, kernel, index, address);
    }
}

} // namespace clef::detail
