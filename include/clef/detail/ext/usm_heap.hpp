// Allocates and frees unified shared memory, and sends commands to its functions.
#pragma once

#include <clef/api/intel_unified_shared_memory.hpp>
#include <clef/detail/ext/calls.hpp>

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

    static Result<Shared<UsmHeap>> open(const Queue& queue, UsmKind kind, const MemPropertiesIntel& properties) {
        Inquiry inquiry;
        cl_context context = inquiry.get(about<CommandQueueInfo::context>, queue.raw());
        cl_device_id device = inquiry.get(about<CommandQueueInfo::device>, queue.raw());
        if (inquiry.failed()) {
            return make_error(inquiry.failed_call(), inquiry.code());
        }
        const Result<Table> table = load_for_device<Table>(device);
        if (!table) {
            return table.error();
        }
        if (!table->find_entry<Free>()) {
            return missing_function<Free, Table>();
        }
        Result<Queue> owner = Queue::try_retain(queue.raw());
        if (!owner) {
            return owner.error();
        }
        return Shared<UsmHeap>{std::in_place, UsmHeap{std::move(*owner), context, device, *table, kind, properties}};
    }

    template <class T>
    [[nodiscard]] Result<T*> allocate(std::size_t count) const {
        switch (kind) {
        case UsmKind::host:
            return allocate_with<c::HostMemAllocINTEL, T>(count);
        case UsmKind::device:
            return allocate_with<c::DeviceMemAllocINTEL, T>(count, device);
        case UsmKind::shared:
            return allocate_with<c::SharedMemAllocINTEL, T>(count, device);
        default:
            return make_error("allocating USM", ErrorCode::invalid_value, "its kind must be host, device or shared");
        }
    }

    /// The driver waits for the commands that it knows to use the memory. It can't know of a kernel that reaches the
    /// memory through a stored pointer, so the queue is finished first.
    void free(void* memory) const noexcept {
        if (const auto finish = find_entry<c::Finish>()) {
            finish(queue.raw());
        }
        table.find_entry<Free>()(context, memory);
    }

private:
    template <class Command, class T, class... Devices>
    Result<T*> allocate_with(std::size_t count, Devices... devices) const {
        const auto function = table.find_entry<Command>();
        if (!function) {
            return missing_function<Command, Table>();
        }
        ErrorCode code = ErrorCode::invalid_buffer_size;
        if (count > 0 && count < SIZE_MAX / sizeof(T)) {
            // The default suits every type of OpenCL C, the largest of which has 128 bytes.
            constexpr cl_uint alignment = alignof(T) > 128 ? alignof(T) : 0;
            cl_int status = 0;
            if (void* memory =
                    function(context, devices..., properties.data(), count * sizeof(T), alignment, &status)) {
                return static_cast<T*>(memory);
            }
            code = status != 0 ? code_of(status) : ErrorCode::mem_object_allocation_failure;
        }
        return allocation_error(Command::name, code, context, count, sizeof(T));
    }
};

/// A queue's sink, with the commands for SVM sent to their counterparts for USM.
template <class Sink>
struct UsmSink : Sink {
    static_assert(std::is_same_v<std::remove_const_t<decltype(Sink::waits)>, List<cl_event>>,
                  "a command buffer takes USM only as a kernel's argument");

    const UsmHeap* heap;

    template <class Command, class... Arguments>
    auto submit(Arguments... arguments) const {
        if constexpr (std::is_same_v<Command, c::EnqueueSVMMemFill>) {
            return send<c::EnqueueMemFillINTEL>(arguments...);
        } else if constexpr (std::is_same_v<Command, c::EnqueueSVMMemcpy>) {
            return send<c::EnqueueMemcpyINTEL>(arguments...);
        } else {
            static_assert(std::is_same_v<Command, c::EnqueueSVMMigrateMem>);
            return migrate(arguments...);
        }
    }

private:
    auto migrate(cl_uint /*count*/, const void* const* memory, const std::size_t* size, cl_ulong flags) const {
        using Command = c::EnqueueMigrateMemINTEL;
        const auto receipt =
            try_enqueue_in<Command>(heap->table, heap->context, *this, this->queue, *memory, *size, flags);
        // No flags means "to the device", which revisions before 1.2.0 refuse. The move is only a hint.
        if (flags == 0 && code_of(receipt.status) == ErrorCode::invalid_value) {
            return this->skip();
        }
        check(Command::name, receipt.status);
        return receipt;
    }

    template <class Command, class... Arguments>
    auto send(Arguments... arguments) const {
        return enqueue_in<Command>(heap->table, heap->context, *this, this->queue, arguments...);
    }
};

} // namespace detail
} // namespace clef
