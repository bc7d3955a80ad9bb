// Makes new memory hold zeros.
//
// It is filled on a queue of Clef's own, and the fill is waited for, so every queue and all C code see the zeros. Where
// that can't be done, the driver is given zeros to copy.
#pragma once

#include <clef/detail/memory/allocation.hpp>
#include <clef/detail/memory/regions.hpp>
#include <clef/uninitialized.hpp>

namespace clef::detail {

/// Whether a list of properties holds a handle of external memory, or an unknown key.
bool has_importing_key(const cl_ulong* properties) noexcept;

/// Whether an object's properties, which may be null, may bring its contents.
inline bool may_import_memory(const cl_ulong* properties) noexcept {
    return properties != nullptr && has_importing_key(properties);
}

/// The device on which to fill a context's new objects. It is null if they must be copied: inside a callback, which
/// must not wait; before OpenCL 1.2; and among several devices, since a fill would place all memory on one of them.
cl_device_id device_for_zeroing(Attempt& attempt, cl_context context) noexcept;

// Each of these three sets memory that no command uses to zero, and blocks.

void zero_buffer(Attempt& attempt, cl_context context, cl_device_id device, cl_mem buffer, std::size_t bytes) noexcept;
void zero_svm(Attempt& attempt, cl_command_queue owner, SvmMemFlags flags, void* memory, std::size_t bytes) noexcept;
void zero_image(Attempt& attempt, cl_context context, cl_device_id device, const ImageBox& box) noexcept;

/// Whether a failure is for lack of memory. After any other failure of a fill, a copy may still work.
bool is_out_of_memory(ErrorCode code) noexcept;

/// Creates a buffer as create_buffer() does, with zeros in it unless it is imported.
cl_mem create_zeroed_buffer(Attempt& attempt, cl_context context, MemFlags flags, std::size_t count,
                            std::size_t element_size, const cl_ulong* properties = nullptr) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/zeroing.hpp>
#endif
