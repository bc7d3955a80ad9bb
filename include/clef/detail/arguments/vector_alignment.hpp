// Refuses an address that is misaligned for a kernel's pointer to vectors.
//
// OpenCL wants memory aligned for the type that a kernel reads it as. Most drivers copy it or don't mind, but one with
// Quirk::crashes_on_misaligned_vectors runs aligned vector instructions on it in place.
#pragma once

#include <clef/detail/types/attempt.hpp>

#include <cstdint>

namespace clef::detail {

/// Fails the attempt if the vectors that a parameter points to can't lie at `address`, such as that of shared memory.
void check_address(Attempt& attempt, const char* action, cl_kernel kernel, cl_uint index,
                   std::uintptr_t address) noexcept;

/// Does the same for the host memory that a buffer wraps, if it wraps any.
void check_wrapped_buffer(Attempt& attempt, cl_kernel kernel, cl_uint index, cl_mem buffer) noexcept;

/// Turns the check of buffers on, if the memory at `host` that is being wrapped needs it.
void check_buffers_if_misaligned(cl_context context, const void* host) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/arguments/vector_alignment.hpp>
#endif
