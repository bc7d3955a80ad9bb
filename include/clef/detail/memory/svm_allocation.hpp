// Allocates and frees shared virtual memory, for Svm and SvmAllocator.
#pragma once

#include <clef/detail/commands/blocking.hpp>
#include <clef/detail/handles/handle.hpp>
#include <clef/detail/memory/allocation.hpp>

namespace clef::detail {

/// The alignment to ask a driver for. Its default, 0, suits every type of OpenCL C, the largest of which has 128 bytes.
template <class T>
inline constexpr cl_uint allocation_alignment = alignof(T) > 128 ? alignof(T) : 0;

/// Fails the attempt unless the device has shared virtual memory of the kind that the flags ask for.
inline void check_svm(Attempt& attempt, cl_device_id device, SvmMemFlags flags) noexcept {
    using Ability = DeviceSvmCapabilities;
    Ability needed =
        has(flags, SvmMemFlags::svm_fine_grain_buffer) ? Ability::fine_grain_buffer : Ability::coarse_grain_buffer;
    needed |= has(flags, SvmMemFlags::svm_atomics) ? Ability::atomics : Ability{};
    require<c::SVMAlloc>(attempt, device);
    if (const Ability lacking = needed & ~ask_lent<DeviceInfo::svm_capabilities>(attempt, device);
        lacking != Ability{}) {
        attempt.refuse_printf(c::SVMAlloc::name, ErrorCode::invalid_operation, "the device lacks %s",
                              names_of_bits(attempt, value_names(Ability{}), static_cast<long long>(lacking)));
    }
}

/// Allocates `count` elements in the queue's context. It gives null if the attempt fails.
template <class T>
T* allocate_svm(Attempt& attempt, cl_command_queue queue, SvmMemFlags flags, std::size_t count) noexcept {
    const char* const action = c::SVMAlloc::name;
    check_svm(attempt, ask_lent<CommandQueueInfo::device>(attempt, queue), flags);
    cl_context context = ask_lent<CommandQueueInfo::context>(attempt, queue);
    const std::size_t bytes = allocation_size(attempt, action, count, sizeof(T));
    void* const memory =
        bytes > 0 ? call<c::SVMAlloc>(attempt, context, to_c(flags), bytes, allocation_alignment<T>) : nullptr;
    if (!memory && !attempt.failed()) {
        // clSVMAlloc gives no code.
        attempt.record(action,
                       to_c(bytes > 0 ? ErrorCode::mem_object_allocation_failure : ErrorCode::invalid_buffer_size));
        explain_allocation(attempt, context, bytes);
    }
    return static_cast<T*>(memory);
}

/// Frees the memory once every command now in the queue has ended, without waiting for them.
inline void free_svm(cl_command_queue queue, void* memory) noexcept {
    let_callback_return();
    // The marker orders the free even in an out-of-order queue.
    Attempt attempt;
    Handle<cl_event> marker;
    call<c::EnqueueMarkerWithWaitList>(attempt, queue, 0U, nullptr, &Access::raw(marker));
    call<c::EnqueueSVMFree>(attempt, queue, 1U, &memory, nullptr, nullptr, 1U, &Access::raw(marker), nullptr);
    if (!attempt.failed()) {
        call<c::Flush>(attempt, queue);
        return;
    }
    // The free couldn't be queued, so this waits. If that fails too, a leak is the lesser harm.
    attempt.forget_failure();
    finish_queue(attempt, queue);
    call<c::SVMFree>(attempt, ask_lent<CommandQueueInfo::context>(attempt, queue), memory);
}

} // namespace clef::detail
