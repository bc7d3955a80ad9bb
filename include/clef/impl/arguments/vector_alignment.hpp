#pragma once

#include <clef/detail/arguments/signature.hpp>
#include <clef/detail/process/hooks.hpp>

namespace clef::detail {

/// The sizes of the narrowest type that a CPU's instructions want aligned, and of the widest, long16 and double16.
inline constexpr std::size_t narrowest_alignment = 16;
inline constexpr std::size_t widest_alignment = 128;

/// Fails the attempt if the kernel runs on a CPU, and the vectors that a parameter points to can't lie at `address`.
CLEF_COLD void check_vector_alignment(Attempt& attempt, const char* action, cl_kernel kernel, cl_uint index,
                                      std::uintptr_t address) {
    Attempt own;
    const std::string type = ask<KernelArgInfo::type_name>(own, kernel, index);
    const ValueType element = parse_value_type(type);
    const std::size_t alignment = element.size * (element.lanes == 3 ? 4 : element.lanes);
    if (alignment >= narrowest_alignment && address % alignment != 0 &&
        has(ask<DeviceInfo::type>(own, first_device(own, ask<KernelInfo::context>(own, kernel))), DeviceType::cpu)) {
        attempt.refuse(action, ErrorCode::invalid_arg_value, "argument ", index, " starts ", address % alignment,
                       " bytes past a multiple of ", alignment, ", where no ", type,
                       " may point; align the memory, copy it into a Buffer, or read it with vload",
                       unsigned{element.lanes});
    }
}

CLEF_INLINE void check_address(Attempt& attempt, const char* action, cl_kernel kernel, cl_uint index,
                               std::uintptr_t address) noexcept {
    if (address % widest_alignment != 0 && has_quirk(Quirk::crashes_on_misaligned_vectors, kernel)) [[unlikely]] {
        ignore_exceptions([&] { check_vector_alignment(attempt, action, kernel, index, address); });
    }
}

CLEF_INLINE void check_wrapped_buffer(Attempt& attempt, cl_kernel kernel, cl_uint index, cl_mem buffer) noexcept {
    Attempt own;
    const void* const host = ask<MemInfo::host_ptr>(own, buffer);
    check_address(attempt, c::SetKernelArg::name, kernel, index, reinterpret_cast<std::uintptr_t>(host));
}

CLEF_INLINE void check_buffers_if_misaligned(cl_context context, const void* host) noexcept {
    if (reinterpret_cast<std::uintptr_t>(host) % widest_alignment != 0 &&
        has_quirk(Quirk::crashes_on_misaligned_vectors, context)) {
        start_checking_buffer_arguments();
    }
}

} // namespace clef::detail
