// Says why a launch has failed.
#pragma once

#include <clef/detail/arguments/kernel_state.hpp>

#include <utility>

namespace clef::detail {

/// Sizes for a message, such as "1024 x 768".
CLEF_COLD std::string sizes_text(const std::size_t* sizes, cl_uint count) {
    std::string text;
    for (cl_uint i = 0; i < count; ++i) {
        text += concat(i > 0 ? " x " : "", sizes[i]);
    }
    return text;
}

/// Names the parameters that Clef has never set. The user may have set some of them through the C handle.
CLEF_COLD std::string unset_text(const KernelState& state) {
    for (cl_uint i = 0; i < state.parameters.size(); ++i) {
        const Parameter& parameter = state.parameters[i];
        if (parameter.was_shared && !parameter.is_shared &&
            has_quirk(Quirk::parameter_stays_shared, state.kernel.raw())) {
            return concat("; parameter ", i, " (", declaration_text(state, i), ") has had shared memory, after which ",
                          driver_name(state.kernel.raw()),
                          " takes nothing else for it; use a second Kernel for buffers");
        }
    }
    std::string text = concat("; not all of its ", state.parameters.size(), " arguments are set");
    const char* separator = state.is_exposed ? ", which may be " : ": it lacks ";
    for (cl_uint i = 0; i < state.parameters.size(); ++i) {
        if (!state.parameters[i].is_set) {
            text += concat(std::exchange(separator, ", "), "parameter ", i, " (", declaration_text(state, i), ')');
        }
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
        text += unset_text(state);
    }
    if (cl_context context = ask<CommandQueueInfo::context>(diagnosis, queue);
        context && state.context && context != state.context) {
        attempt.explain(text, "; the kernel belongs to another context than the queue");
        attempt.raise();
    }
    // Some drivers crash if they are asked about a device that has no code.
    if (attempt.code() == ErrorCode::invalid_program_executable) {
        attempt.explain(text);
        attempt.raise();
    }
    cl_device_id device = ask<CommandQueueInfo::device>(diagnosis, queue);
    const auto required = required_group_size(diagnosis, kernel, device);
    const std::size_t largest = ask<KernelWorkGroupInfo::work_group_size>(diagnosis, kernel, device);
    const cl_ulong used = local_memory_used(diagnosis, state, device);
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
