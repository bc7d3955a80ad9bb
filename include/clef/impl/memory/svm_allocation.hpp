#pragma once

namespace clef::detail {

/// Fails the attempt unless the device has shared virtual memory of the kind that the flags ask for.
CLEF_INLINE void check_svm(Attempt& attempt, cl_device_id device, SvmMemFlags flags) noexcept {
    using Ability = DeviceSvmCapabilities;
    Ability needed =
        has(flags, SvmMemFlags::svm_fine_grain_buffer) ? Ability::fine_grain_buffer : Ability::coarse_grain_buffer;
    needed |= has(flags, SvmMemFlags::svm_atomics) ? Ability::atomics : Ability{};
    require<c::SVMAlloc>(attempt, device);
    const Ability lacking = needed & ~ask<DeviceInfo::svm_capabilities>(attempt, device);
    if (lacking != Ability{} && !attempt.failed()) {
        attempt.record(c::SVMAlloc::name, to_c(ErrorCode::invalid_operation));
        ignore_exceptions([&] { attempt.explain("the device lacks ", c_names_of_bits(lacking)); });
    }
}

CLEF_INLINE void* allocate_svm(Attempt& attempt, cl_command_queue queue, SvmMemFlags flags, std::size_t count,
                               std::size_t element_size, cl_uint alignment) noexcept {
    const char* const action = c::SVMAlloc::name;
    check_svm(attempt, ask<CommandQueueInfo::device>(attempt, queue), flags);
    cl_context context = ask<CommandQueueInfo::context>(attempt, queue);
    const std::size_t bytes = allocation_size(attempt, action, count, element_size);
    void* const memory = bytes > 0 ? call<c::SVMAlloc>(attempt, context, to_c(flags), bytes, alignment) : nullptr;
    if (!memory && !attempt.failed()) {
        // clSVMAlloc gives no code.
        attempt.record(action,
                       to_c(bytes > 0 ? ErrorCode::mem_object_allocation_failure : ErrorCode::invalid_buffer_size));
        explain_allocation(attempt, context, bytes);
    }
    count_allocation(memory ? bytes : 0);
    return memory;
}

} // namespace clef::detail
