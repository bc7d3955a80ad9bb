// Checks the alignment of wrapped host memory, at no cost to a program that wraps none.
#pragma once

#include <clef/detail/arguments/vector_alignment.hpp>

#include <atomic>

namespace clef::detail {

/// Fails the attempt if the buffer wraps memory that the parameter's vector type can't lie at.
inline void check_wrapped_alignment(Attempt& attempt, cl_kernel kernel, cl_uint index, cl_mem buffer) noexcept {
    Attempt own;
    const void* const host = ask_lent<MemInfo::host_ptr>(own, buffer);
    check_address(attempt, c::SetKernelArg::name, kernel, index, reinterpret_cast<std::uintptr_t>(host));
}

/// That check, once any such memory has been wrapped. Until then it is null, and a launch asks nothing.
CLEF_UNSHARED inline std::atomic<void (*)(Attempt&, cl_kernel, cl_uint, cl_mem) noexcept> wrapped_memory_check{};

/// Turns the check on, if memory at `host` needs it.
inline void note_wrapped(cl_context context, const void* host) noexcept {
    if (may_be_misaligned(context, reinterpret_cast<std::uintptr_t>(host))) {
        wrapped_memory_check.store(check_wrapped_alignment);
    }
}

} // namespace clef::detail
