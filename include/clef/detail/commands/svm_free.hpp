// Frees shared virtual memory after the commands that may use it.
//
// A kernel can reach it through a stored pointer, so those are all the commands of all the context's queues.
#pragma once

#include <clef/detail/commands/blocking.hpp>
#include <clef/detail/process/shared_allocations.hpp>

namespace clef::detail {

/// Frees the memory once every command now in its context's queues has ended, without waiting for them.
void free_svm(cl_command_queue queue, void* memory) noexcept;

/// The same for the memory's owner. If it is mapped, it is freed when that ends.
void free_svm(cl_command_queue queue, void* memory, SharedWatch watch) noexcept;

/// Frees the memory as a command, and gives the receipt. If other commands or a mapping may outlast that, it is only a
/// marker, and the memory goes after them. Throws if the driver refuses, and the memory is then still the owner's.
Handle<cl_event> submit_svm_free(const QueueSink& sink, void* memory, SharedWatch watch);

/// Throws if shared memory has been freed, though a slice of it is still in use.
void check_not_freed(SharedWatch watch);

/// Throws likewise, and also if the memory belongs to another context than a command's queue.
void check_usable(SharedWatch watch, cl_command_queue queue);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/svm_free.hpp>
#endif
