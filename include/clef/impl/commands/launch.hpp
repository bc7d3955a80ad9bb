#pragma once

#include <clef/detail/arguments/kernel_state.hpp>
#include <clef/detail/split/split.hpp>

namespace clef::detail {

/// Queues a range that has work-items and has been checked. Throws if that fails, or the attempt already has.
CLEF_ALWAYS_INLINE Handle<cl_event> submit_range(Attempt& attempt, const QueueSink& sink, KernelState& state,
                                                 const WorkSizes& sizes) {
    Handle<cl_event> event =
        may_be_unlucky(state, sizes)
            ? submit_in_parts(attempt, sink, state, sizes)
            : sink.submit<c::EnqueueNDRangeKernel>(attempt, state.kernel.raw(), sizes.dimensions,
                                                   sizes.has_offset ? &sizes.offset[0] : nullptr, &sizes.global[0],
                                                   sizes.has_local ? &sizes.local[0] : nullptr);
    if (attempt.failed()) [[unlikely]] {
        refuse_launch(attempt, state, sink.queue, sizes);
    }
    return event;
}

/// Queues a range that may be empty, or break a limit of the kernel or the device. Throws if that fails.
CLEF_INLINE Handle<cl_event> check_and_submit_range(Attempt& attempt, const QueueSink& sink, KernelState& state,
                                                    const NDRange& range) {
    const WorkSizes& sizes = Access::sizes(range);
    if (!range.empty()) {
        return submit_range(attempt, sink, state, checked_sizes(attempt, state, sink.queue, sizes));
    }
    Handle<cl_event> event = sink.skip(attempt);
    if (attempt.failed()) {
        refuse_launch(attempt, state, sink.queue, sizes);
    }
    return event;
}

CLEF_INLINE Handle<cl_event> launch_kernel(const QueueSink& sink, KernelState& state, const NDRange& range,
                                           const ArgumentType* types, ArgumentValues values) {
    const std::scoped_lock lock{state.mutex};
    Attempt attempt;
    pass_arguments(attempt, state, types, values);
    const WorkSizes& sizes = Access::sizes(range);
    if (!state.runs_anywhere || state.checked_queue != sink.queue || !is_modest(sizes) || range.empty()) [[unlikely]] {
        return check_and_submit_range(attempt, sink, state, range);
    }
    return submit_range(attempt, sink, state, sizes);
}

} // namespace clef::detail
