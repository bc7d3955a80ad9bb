#pragma once

#include <clef/detail/allocation.hpp>
#include <clef/detail/handle.hpp>

namespace clef::detail {

/// Why the queue's device can't have such an allocation, or null if it can or the inquiry fails.
template <class = void>
CLEF_COLD const char* why_no_svm(Inquiry& inquiry, cl_command_queue queue, SvmMemFlags flags) {
    cl_device_id device = inquiry.get(about<CommandQueueInfo::device>, queue);
    if (const char* const cause = why_too_old(inquiry, platform_of(inquiry, device), c::SVMAlloc::since)) {
        return cause;
    }
    using Ability = DeviceSvmCapabilities;
    Ability needed =
        has(flags, SvmMemFlags::svm_fine_grain_buffer) ? Ability::fine_grain_buffer : Ability::coarse_grain_buffer;
    needed |= has(flags, SvmMemFlags::svm_atomics) ? Ability::atomics : Ability{};
    const cl_ulong lacking = to_c(needed) & ~inquiry.get(about<DeviceInfo::svm_capabilities>, device);
    if (lacking == 0 || inquiry.failed()) {
        return nullptr;
    }
    return inquiry.format("the device lacks %s",
                          names_of_bits(inquiry, value_names<Ability>, static_cast<long long>(lacking)));
}

template <class T>
Result<T*> allocate_svm(cl_command_queue queue, SvmMemFlags flags, std::size_t count) {
    const char* const call = c::SVMAlloc::name;
    Inquiry inquiry;
    if (const char* const cause = why_no_svm(inquiry, queue, flags)) {
        return make_error(call, ErrorCode::invalid_operation, cause);
    }
    cl_context context = inquiry.get(about<CommandQueueInfo::context>, queue);
    if (inquiry.failed()) {
        return make_error(inquiry.failed_call(), inquiry.code());
    }
    const auto allocate = find_entry<c::SVMAlloc>();
    if (!allocate) {
        return make_error(call, code_of(missing_entry_point));
    }
    if (count == 0 || count >= SIZE_MAX / sizeof(T)) {
        return allocation_error(call, ErrorCode::invalid_buffer_size, context, count, sizeof(T));
    }
    // The default suits every type of OpenCL C, the largest of which has 128 bytes.
    constexpr cl_uint alignment = alignof(T) > 128 ? alignof(T) : 0;
    if (void* const memory = allocate(context, to_c(flags), count * sizeof(T), alignment)) {
        return static_cast<T*>(memory);
    }
    return allocation_error(call, ErrorCode::mem_object_allocation_failure, context, count, sizeof(T));
}

/// Frees the memory once every command now in the queue has ended, without waiting for them.
template <class = void>
CLEF_COLD void free_svm(cl_command_queue queue, void* memory) noexcept {
    const auto mark = find_entry<c::EnqueueMarkerWithWaitList>();
    const auto enqueue_free = find_entry<c::EnqueueSVMFree>();
    const auto flush = find_entry<c::Flush>();
    // The marker orders the free even in an out-of-order queue.
    cl_event marker = nullptr;
    if (mark && enqueue_free && flush && mark(queue, 0, nullptr, &marker) == 0) {
        const Handle<cl_event> owner{Adopt{}, marker};
        if (enqueue_free(queue, 1, &memory, nullptr, nullptr, 1, &marker, nullptr) == 0) {
            flush(queue);
            return;
        }
    }
    Inquiry inquiry;
    cl_context context = inquiry.get(about<CommandQueueInfo::context>, queue);
    const auto finish = find_entry<c::Finish>();
    // If the commands may still be running, a leak is the lesser harm.
    if (const auto free_now = find_entry<c::SVMFree>(); free_now && finish && context && finish(queue) == 0) {
        free_now(context, memory);
    }
}

} // namespace clef::detail
