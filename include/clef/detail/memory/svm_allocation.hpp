// Allocates shared virtual memory, for Svm and SvmAllocator.
#pragma once

#include <clef/detail/memory/allocation.hpp>

namespace clef::detail {

/// The alignment to ask a driver for. Its default, 0, suits every type of OpenCL C, the largest of which has 128 bytes.
template <class T>
inline constexpr cl_uint allocation_alignment = alignof(T) > 128 ? alignof(T) : 0;

/// Allocates `count` elements in the queue's context. It gives null if the attempt fails.
void* allocate_svm(Attempt& attempt, cl_command_queue queue, SvmMemFlags flags, std::size_t count,
                   std::size_t element_size, cl_uint alignment) noexcept;

template <class T>
T* allocate_svm(Attempt& attempt, cl_command_queue queue, SvmMemFlags flags, std::size_t count) noexcept {
    return static_cast<T*>(allocate_svm(attempt, queue, flags, count, sizeof(T), allocation_alignment<T>));
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/memory/svm_allocation.hpp>
#endif
