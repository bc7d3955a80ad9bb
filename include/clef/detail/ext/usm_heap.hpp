// Allocates and frees unified shared memory, and sends commands to its functions.
#pragma once

#include <clef/api/intel_unified_shared_memory.hpp>
#include <clef/detail/ext/calls.hpp>
#include <clef/detail/memory/svm_allocation.hpp>

namespace clef {

/// Where unified shared memory lives: `host`, `device`, or `shared`, which migrates between the two.
using UsmKind = UnifiedSharedMemoryTypeIntel;

namespace detail {

/// One kind of memory for one queue's device.
struct UsmHeap {
    using Table = api::IntelUnifiedSharedMemory;
    using Free = c::MemBlockingFreeINTEL;

    Queue queue;
    /// The queue keeps these two alive.
    cl_context context;
    cl_device_id device;
    Table table;
    UsmKind kind;
    MemPropertiesIntel properties;

    static Result<Shared<UsmHeap>> open(const Queue& queue, UsmKind kind, const MemPropertiesIntel& properties);

    /// Allocates `count` elements. It gives null if the attempt fails.
    void* allocate(Attempt& attempt, std::size_t count, std::size_t element_size, cl_uint alignment) const;

    template <class T>
    [[nodiscard]] Result<T*> allocate(std::size_t count) const {
        Attempt attempt;
        return attempt.result(static_cast<T*>(allocate(attempt, count, sizeof(T), allocation_alignment<T>)));
    }

    /// Sets new memory to zero, and blocks.
    void zero(Attempt& attempt, void* memory, std::size_t bytes) const noexcept;

    /// Frees the memory after the commands of the context's queues: the driver can't know of a kernel that reaches it
    /// through a stored pointer. It blocks, unless one of those queues is behind a user event.
    void free(void* memory, SharedWatch watch) const noexcept;
};

/// A queue's sink, with the commands for SVM sent to their counterparts for USM.
struct UsmSink : QueueSink {
    const UsmHeap* heap;

    template <class Command, class... Arguments>
    Handle<cl_event> submit(Attempt& attempt, const Arguments&... arguments) const noexcept {
        if constexpr (std::is_same_v<Command, c::EnqueueSVMMemFill>) {
            return send<c::EnqueueMemFillINTEL>(attempt, arguments...);
        } else if constexpr (std::is_same_v<Command, c::EnqueueSVMMemcpy>) {
            return send<c::EnqueueMemcpyINTEL>(attempt, arguments...);
        } else {
            static_assert(std::is_same_v<Command, c::EnqueueSVMMigrateMem>);
            return migrate(attempt, arguments...);
        }
    }

private:
    template <class Command, class... Arguments>
    Handle<cl_event> send(Attempt& attempt, const Arguments&... arguments) const noexcept {
        return enqueue_in<Command>(attempt, *this, heap->table, heap->context, queue, arguments...);
    }

    Handle<cl_event> migrate(Attempt& attempt, cl_uint /*count*/, const void* const* memory, const std::size_t* size,
                             cl_ulong flags) const noexcept {
        Handle<cl_event> event = send<c::EnqueueMigrateMemINTEL>(attempt, *memory, *size, flags);
        // No flags means "to the device", which revisions before 1.2.0 refuse. The move is only a hint, so it is
        // skipped.
        if (flags == 0 && attempt.code() == ErrorCode::invalid_value) {
            attempt.forget_failure();
            return skip(attempt);
        }
        return event;
    }
};

} // namespace detail
} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/ext/usm_heap.hpp>
#endif
