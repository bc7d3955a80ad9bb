// Refuses the launches that are surely wrong, and that some driver would crash on or misread.
#pragma once

#include <clef/detail/arguments/kernel_state.hpp>
#include <clef/detail/program/build_notes.hpp>
#include <clef/nd_range.hpp>

namespace clef::detail {

/// Whether a range is too small for any count or ID of its work-items to overflow, even 32 bits for an ID.
CLEF_OLD_INLINE bool is_modest(const WorkSizes& sizes) noexcept {
    return ((sizes.global[0] | sizes.offset[0] | sizes.offset[1] | sizes.offset[2]) >> 30U |
            (sizes.global[1] | sizes.global[2]) >> 16U) == 0;
}

/// Fails the attempt if a range's work-items can't be counted or numbered. That is what a negative size turns into.
CLEF_OLD_COLD inline void check_range(Attempt& attempt, const char* action, const WorkSizes& sizes) noexcept {
    double items = 1;
    for (cl_uint i = 0; i < sizes.dimensions; ++i) {
        items *= static_cast<double>(sizes.global[i]);
        if (sizes.offset[i] > SIZE_MAX - sizes.global[i]) {
            attempt.refuse_printf(action, ErrorCode::invalid_global_offset,
                                  "%zu work-items at offset %zu have IDs that overflow; was a number negative?",
                                  sizes.global[i], sizes.offset[i]);
        }
    }
    if (items >= 0x1p63) {
        attempt.refuse_printf(action, ErrorCode::invalid_global_work_size,
                              "the range has %.3g work-items, more than any device can count; was a size negative?",
                              items);
    }
}

/// The local memory that each launch of a kernel on a device must be held to, or 0 if none need be. That is for CPUs
/// only: PoCL overruns its memory, while a GPU's driver refuses, and counts bytes of its own as the kernel's.
CLEF_OLD_COLD inline std::size_t local_limit_of(Attempt& attempt, const KernelState& state,
                                                cl_device_id device) noexcept {
    if (!has(ask_lent<DeviceInfo::type>(attempt, device), DeviceType::cpu)) {
        return 0;
    }
    const cl_ulong limit = ask_lent<DeviceInfo::local_mem_size>(attempt, device);
    bool may_exceed = state.parameters == nullptr ||
                      ask_lent<KernelWorkGroupInfo::local_mem_size>(attempt, state.kernel.raw(), device) > limit;
    for (cl_uint i = 0; i < state.parameter_count; ++i) {
        const ArgumentType::Kind kind = state.parameters[i].wanted.kind;
        may_exceed = may_exceed || kind == ArgumentType::Kind::local || kind == ArgumentType::Kind::unknown;
    }
    return may_exceed ? static_cast<std::size_t>(limit) : 0;
}

/// Fails the attempt if a kernel, with its present arguments, can't run on a device. It notes what later launches must
/// check.
CLEF_OLD_COLD inline void study_device(Attempt& attempt, const KernelState& state, cl_device_id device) noexcept {
    const char* const action = c::EnqueueNDRangeKernel::name;
    Attempt own;
    cl_kernel kernel = state.kernel.raw();
    cl_program program = ask_lent<KernelInfo::program>(own, kernel);
    const List<cl_device_id> devices = ask_lent<ContextInfo::devices>(own, ask_lent<KernelInfo::context>(own, kernel));
    bool runs_anywhere = true;
    bool is_unbuilt = false;
    for (cl_device_id each : devices) {
        const bool lacks_code = devices.size() > 1 && is_unbuilt_for(own, program, each);
        runs_anywhere = runs_anywhere && !lacks_code && local_limit_of(own, state, each) == 0;
        is_unbuilt = is_unbuilt || (lacks_code && root_of(each) == root_of(device));
    }
    const std::size_t limit = runs_anywhere || is_unbuilt ? 0 : local_limit_of(own, state, device);
    if (is_unbuilt) {
        attempt.refuse_printf(action, ErrorCode::invalid_program_executable,
                              "the program of kernel '%s' isn't built for the queue's device, %s; name it in the build",
                              ask_lent<KernelInfo::function_name>(own, kernel),
                              ask_lent<DeviceInfo::name>(own, device));
    } else if (limit != 0 && ask_lent<KernelWorkGroupInfo::local_mem_size>(own, kernel, device) > limit) {
        attempt.record(action, to_c(ErrorCode::out_of_resources));
    } else if (is_exhausted(own)) {
        attempt.inherit(own);
    } else {
        state.launches.runs_anywhere.store(runs_anywhere);
        state.launches.local_limit.store(limit);
        state.launches.checked_device.store(device);
    }
}

/// Fails the attempt if a kernel, with its present arguments, can't run on a queue's device.
CLEF_NOINLINE inline void check_device(Attempt& attempt, const KernelState& state, cl_command_queue queue) noexcept {
    Attempt own;
    cl_device_id device = ask_lent<CommandQueueInfo::device>(own, queue);
    const std::size_t limit = state.launches.local_limit.load();
    if (device &&
        (device != state.launches.checked_device.load() ||
         (limit != 0 && ask_lent<KernelWorkGroupInfo::local_mem_size>(own, state.kernel.raw(), device) > limit))) {
        study_device(attempt, state, device);
    } else if (is_exhausted(own)) {
        attempt.inherit(own);
    }
}

} // namespace clef::detail
