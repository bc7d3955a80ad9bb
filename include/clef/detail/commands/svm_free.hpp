// Frees shared virtual memory, for Svm and SvmAllocator.
#pragma once

#include <clef/detail/commands/blocking.hpp>

namespace clef::detail {

/// Frees the memory once every command now in the queue has ended, without waiting for them.
void free_svm(cl_command_queue queue, void* memory) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/svm_free.hpp>
#endif
