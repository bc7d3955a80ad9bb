// Refuses the launches that are surely wrong, and that some driver would crash on or misread.
#pragma once

#include <clef/detail/arguments/kernel_state.hpp>

#include <cstdio>

namespace clef::detail {

/// Whether a range is too small for any count or ID of its work-items to overflow, even 32 bits for an ID.
CLEF_INLINE bool is_modest(const WorkSizes& sizes) noexcept {
    return ((sizes.global[0] | sizes.offset[0] | sizes.offset[1] | sizes.offset[2]) >> 30U |
            (sizes.global[1] | sizes.global[2]) >> 16U) == 0;
}

CLEF_COLD void check_range(Attempt& attempt, const char* action, const WorkSizes& sizes) noexcept {
    double items = 1;
    for (cl_uint i = 0; i < sizes.dimensions; ++i) {
        items *= static_cast<double>(sizes.global[i]);
        if (sizes.offset[i] > SIZE_MAX - sizes.global[i]) {
            attempt.refuse(action, ErrorCode::invalid_global_offset, sizes.global[i], " work-items at offset ",
                           sizes.offset[i], " have IDs that overflow; was a number negative?");
        }
    }
    if (items >= 0x1p63) {
        char rounded[16];
        std::snprintf(rounded, sizeof rounded, "%.3g", items);
        attempt.refuse(action, ErrorCode::invalid_global_work_size, "the range has ", rounded,
                       " work-items, more than any device can count; was a size negative?");
    }
}

/// The local memory that each launch of a kernel on a device must be held to, or 0 if none need be. That is for CPUs
/// only: their drivers may overrun their memory, while a GPU's refuses, and counts bytes of its own as the kernel's.
CLEF_COLD std::size_t local_limit_of(Attempt& attempt, const KernelState& state, cl_device_id device) noexcept {
    if (!has(ask<DeviceInfo::type>(attempt, device), DeviceType::cpu)) {
        return 0;
    }
    const cl_ulong limit = ask<DeviceInfo::local_mem_size>(attempt, device);
    bool may_exceed =
        !state.is_described || ask<KernelWorkGroupInfo::local_mem_size>(attempt, state.kernel.raw(), device) > limit;
    for (const Parameter& parameter : state.parameters) {
        const ArgumentType::Kind kind = parameter.wanted.kind;
        may_exceed = may_exceed || kind == ArgumentType::Kind::local || kind == ArgumentType::Kind::unknown;
    }
    return may_exceed ? static_cast<std::size_t>(limit) : 0;
}

/// Asks what limits a kernel's launches on each device of its context.
CLEF_COLD void learn_limits(Attempt& attempt, KernelState& state) {
    Attempt own;
    cl_kernel kernel = state.kernel.raw();
    cl_program program = ask<KernelInfo::program>(own, kernel);
    const std::vector<cl_device_id> devices = ask<ContextInfo::devices>(own, ask<KernelInfo::context>(own, kernel));
    std::vector<DeviceLimits> all;
    bool runs_anywhere = true;
    for (cl_device_id device : devices) {
        const bool has_code = devices.size() == 1 || !is_unbuilt_for(own, program, device);
        all.push_back({device, has_code, has_code ? local_limit_of(own, state, device) : 0});
        runs_anywhere = runs_anywhere && has_code && all.back().local_memory == 0;
    }
    if (is_exhausted(own)) {
        attempt.inherit(own);
    } else {
        state.limits = std::move(all);
        state.runs_anywhere = runs_anywhere;
    }
}

/// A kernel's limits on a device, or null if the device is none of its context's.
CLEF_INLINE const DeviceLimits* limits_on(const KernelState& state, cl_device_id device) noexcept {
    for (const DeviceLimits& limits : state.limits) {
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

CLEF_INLINE void check_device(Attempt& attempt, KernelState& state, cl_command_queue queue) {
    if (state.limits.empty()) {
        learn_limits(attempt, state);
    }
    Attempt own;
    cl_kernel kernel = state.kernel.raw();
    cl_device_id device = ask<CommandQueueInfo::device>(own, queue);
    const DeviceLimits* const limits = device ? limits_on(state, device) : nullptr;
    if (limits && !limits->has_code) {
        refuse_unbuilt(attempt, kernel, device);
    } else if (limits && limits->local_memory != 0 &&
               ask<KernelWorkGroupInfo::local_mem_size>(own, kernel, limits->device) > limits->local_memory) {
        attempt.record(c::EnqueueNDRangeKernel::name, to_c(ErrorCode::out_of_resources));
    } else if (is_exhausted(own)) {
        attempt.inherit(own);
    }
}

CLEF_INLINE void check_launch(Attempt& attempt, KernelState& state, cl_command_queue queue, const WorkSizes& sizes) {
    if (!is_modest(sizes)) [[unlikely]] {
        check_range(attempt, c::EnqueueNDRangeKernel::name, sizes);
    }
    if (!state.runs_anywhere) [[unlikely]] {
        check_device(attempt, state, queue);
    }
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

/// Sizes for a message, such as "1024 x 768".
CLEF_COLD std::string sizes_text(const std::size_t* sizes, cl_uint count) {
    std::string text;
    for (cl_uint i = 0; i < count; ++i) {
        text += concat(i > 0 ? " x " : "", sizes[i]);
    }
    return text;
}

CLEF_COLD void refuse_launch(Attempt& attempt, const KernelState& state, cl_command_queue queue,
                             const WorkSizes& sizes) {
    Attempt diagnosis;
    cl_kernel kernel = state.kernel.raw();
    std::string text = concat("kernel '", ask<KernelInfo::function_name>(diagnosis, kernel), "' over ",
                              sizes_text(sizes.global, sizes.dimensions));
    std::size_t group_size = 1;
    if (sizes.has_local) {
        bool divides = true;
        for (cl_uint i = 0; i < sizes.dimensions; ++i) {
            group_size *= sizes.local[i];
            divides = divides && sizes.local[i] > 0 && sizes.global[i] % sizes.local[i] == 0;
        }
        text += concat(" in groups of ", sizes_text(sizes.local, sizes.dimensions),
                       divides ? "" : ", which don't divide it (see NDRange::rounded_up)");
    }
    if (attempt.code() == ErrorCode::invalid_kernel_args) {
        text += concat("; not all of its ", ask<KernelInfo::num_args>(diagnosis, kernel), " arguments are set");
    }
    cl_device_id device = ask<CommandQueueInfo::device>(diagnosis, queue);
    const auto required = ask<KernelWorkGroupInfo::compile_work_group_size>(diagnosis, kernel, device);
    const std::size_t largest = ask<KernelWorkGroupInfo::work_group_size>(diagnosis, kernel, device);
    const cl_ulong used = ask<KernelWorkGroupInfo::local_mem_size>(diagnosis, kernel, device);
    const cl_ulong available = ask<DeviceInfo::local_mem_size>(diagnosis, device);
    if (required[0] != 0) {
        text += concat("; its reqd_work_group_size is ", sizes_text(required.data(), 3));
    }
    if (!diagnosis.failed() && group_size > largest) {
        text += concat("; ", group_size, " work-items exceed its work_group_size of ", largest);
    }
    if (!diagnosis.failed() && used > available) {
        text += concat("; ", used, " bytes exceed the device's local_mem_size of ", available);
    }
    attempt.explain(text);
    attempt.raise();
}

} // namespace clef::detail
