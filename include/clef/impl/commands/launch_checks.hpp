// Refuses the launches that are surely wrong, and that some driver would crash on or misread.
#pragma once

#include <clef/detail/arguments/kernel_state.hpp>
#include <clef/impl/commands/shared_stack.hpp>

#include <cstdlib>

namespace clef::detail {

CLEF_COLD std::array<std::size_t, 3> required_group_size(Attempt& attempt, cl_kernel kernel, cl_device_id device) {
    auto sizes = ask<KernelWorkGroupInfo::compile_work_group_size>(attempt, kernel, device);
    if (sizes[0] == 0 && !attempt.failed() && has_quirk(Quirk::hides_required_group_size, device)) {
        // The attributes still have it, as "reqd_work_group_size(8, 1, 1 )".
        const std::string attributes = ask<KernelInfo::attributes>(attempt, kernel);
        std::size_t position = attributes.find("reqd_work_group_size");
        for (std::size_t& size : sizes) {
            position = attributes.find_first_of("(,", position);
            size = position == std::string::npos ? 0 : std::strtoul(&attributes[++position], nullptr, 10);
        }
    }
    return sizes;
}

/// The bytes of the local arguments that Clef has set.
CLEF_INLINE cl_ulong local_argument_bytes(const KernelState& state) noexcept {
    cl_ulong total = 0;
    for (const Parameter& parameter : state.parameters) {
        const cl_ulong bytes = parameter.last.data ? 0 : parameter.valueless_size;
        total = bytes > CL_ULONG_MAX - total ? CL_ULONG_MAX : total + bytes;
    }
    return total;
}

CLEF_INLINE cl_ulong local_memory_used(Attempt& attempt, const KernelState& state, cl_device_id device) noexcept {
    // Some drivers leave the arguments out of their answer.
    const cl_ulong answer = ask<KernelWorkGroupInfo::local_mem_size>(attempt, state.kernel.raw(), device);
    const cl_ulong arguments = state.is_exposed ? 0 : local_argument_bytes(state);
    return answer > arguments ? answer : arguments;
}

/// The local memory that each launch of a kernel on a device must be held to, or 0 if none need be.
CLEF_COLD cl_ulong local_limit_of(Attempt& attempt, const KernelState& state, cl_device_id device) noexcept {
    if (has_quirk(Quirk::local_size_has_overhead, device)) {
        return 0;
    }
    const cl_ulong limit = ask<DeviceInfo::local_mem_size>(attempt, device);
    bool may_exceed = local_memory_used(attempt, state, device) > limit;
    for (const Parameter& parameter : state.parameters) {
        const ArgumentType::Kind kind = parameter.wanted.kind;
        may_exceed = may_exceed || kind == ArgumentType::Kind::local || kind == ArgumentType::Kind::unknown;
    }
    return may_exceed ? limit : 0;
}

/// Asks what limits a kernel's launches on each device of its context.
CLEF_COLD void learn_limits(Attempt& attempt, KernelState& state) {
    describe_parameters(state);
    Attempt own;
    cl_kernel kernel = state.kernel.raw();
    cl_program program = ask<KernelInfo::program>(own, kernel);
    const std::vector<cl_device_id> devices = ask<ContextInfo::devices>(own, state.context);
    std::vector<DeviceLimits> all;
    bool runs_anywhere = true;
    for (cl_device_id device : devices) {
        DeviceLimits limits{device, devices.size() == 1 || !is_unbuilt_for(own, program, device)};
        if (limits.has_code) {
            limits.local_memory = local_limit_of(own, state, device);
            limits.required_group = required_group_size(own, kernel, device);
            limits.stack = stack_limit_of(own, kernel, device);
        }
        if (!is_exhausted(own)) {
            own.forget_failure();
        }
        runs_anywhere = runs_anywhere && limits.has_code && limits.local_memory == 0 && limits.required_group[0] == 0 &&
                        limits.stack.items == 0;
        all.push_back(limits);
    }
    if (is_exhausted(own)) {
        attempt.inherit(own);
    } else {
        state.limits = std::move(all);
        state.runs_anywhere = runs_anywhere;
    }
}

/// A kernel's limits on a device, or null if the device is none of its context's.
CLEF_INLINE DeviceLimits* limits_on(KernelState& state, cl_device_id device) noexcept {
    for (DeviceLimits& limits : state.limits) {
        if (limits.device == device) {
            return &limits;
        }
    }
    // Some drivers list only the parent for a context of sub-devices.
    cl_device_id root = root_of(device);
    return root == device ? nullptr : limits_on(state, root);
}

CLEF_COLD void refuse_unbuilt(Attempt& attempt, cl_kernel kernel, cl_device_id device) noexcept {
    Attempt own;
    attempt.refuse(c::EnqueueNDRangeKernel::name, ErrorCode::invalid_program_executable, "the program of kernel '",
                   ask<KernelInfo::function_name>(own, kernel), "' isn't built for the queue's device, ",
                   ask<DeviceInfo::name>(own, device), "; name it in the build");
}

/// Fails the attempt if a kernel's present arguments take more local memory than a device has.
CLEF_INLINE void check_local_memory(Attempt& attempt, const KernelState& state, DeviceLimits& limits) noexcept {
    const cl_ulong arguments = local_argument_bytes(state);
    if (limits.local_arguments_that_fit == arguments && !state.is_exposed) {
        return;
    }
    if (local_memory_used(attempt, state, limits.device) > limits.local_memory) {
        attempt.record(c::EnqueueNDRangeKernel::name, to_c(ErrorCode::out_of_resources));
    } else if (!attempt.failed()) {
        limits.local_arguments_that_fit = arguments;
    }
}

/// Gives a range the groups that a kernel requires, and fails the attempt if it has others. Left to themselves, some
/// drivers refuse such a range, and some run it in groups of another size.
CLEF_INLINE void apply_required_group(Attempt& attempt, const std::array<std::size_t, 3>& required,
                                      WorkSizes& sizes) noexcept {
    for (cl_uint i = 0; i < 3; ++i) {
        if (i >= sizes.dimensions ? required[i] != 1 : sizes.has_local && sizes.local[i] != required[i]) {
            attempt.record(c::EnqueueNDRangeKernel::name, to_c(ErrorCode::invalid_work_group_size));
            return;
        }
    }
    sizes.has_local = true;
    for (cl_uint i = 0; i < sizes.dimensions; ++i) {
        sizes.local[i] = required[i];
    }
}

CLEF_INLINE WorkSizes checked_sizes(Attempt& attempt, KernelState& state, cl_command_queue queue, WorkSizes sizes) {
    const char* const action = c::EnqueueNDRangeKernel::name;
    if (state.limits.empty()) {
        learn_limits(attempt, state);
    }
    if (!queue) {
        refuse_empty(attempt, action, HandleKind::queue);
    } else if (queue != state.checked_queue) {
        if (ask<CommandQueueInfo::context>(attempt, queue) != state.context) {
            attempt.record(action, to_c(ErrorCode::invalid_context));
        }
        state.checked_queue = attempt.failed() ? nullptr : queue;
    }
    if (!is_modest(sizes)) {
        check_range(attempt, action, queue, state.kernel.raw(), sizes);
    }
    if (state.runs_anywhere || attempt.failed()) {
        return sizes;
    }
    DeviceLimits* const limits = state.limits.size() == 1
                                     ? state.limits.data()
                                     : limits_on(state, ask<CommandQueueInfo::device>(attempt, queue));
    if (limits && !limits->has_code) {
        refuse_unbuilt(attempt, state.kernel.raw(), limits->device);
    }
    if (limits && limits->local_memory != 0) {
        check_local_memory(attempt, state, *limits);
    }
    if (limits && limits->required_group[0] != 0) {
        apply_required_group(attempt, limits->required_group, sizes);
    } else if (limits && limits->stack.items != 0) {
        fit_groups_to_stack(limits->stack, sizes);
    }
    return sizes;
}

CLEF_INLINE void check_native_launch(Attempt& attempt, cl_command_queue queue, List<cl_mem> buffers) noexcept {
    const char* const action = c::EnqueueNativeKernel::name;
    require<c::SetEventCallback>(attempt, queue);
    refuse_empty(attempt, action, buffers);
    // A driver that has no native kernels may leave the function null, whatever its version.
    cl_device_id device = ask<CommandQueueInfo::device>(attempt, queue);
    if (!has(ask<DeviceInfo::execution_capabilities>(attempt, device), DeviceExecCapabilities::native_kernel)) {
        attempt.refuse(action, ErrorCode::invalid_operation, "the device runs no native kernels");
    }
}

} // namespace clef::detail
