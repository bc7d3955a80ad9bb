#pragma once

#include <clef/detail/arguments/kernel_state.hpp>
#include <clef/detail/split/split.hpp>

namespace clef::detail {

/// Queues a range that has work-items.
inline Handle<cl_event> submit_range(Attempt& attempt, const QueueSink& sink, KernelState& state,
                                     const WorkSizes& sizes) {
    if (may_be_unlucky(state, sizes)) [[unlikely]] {
        return submit_in_parts(attempt, sink, state, sizes);
    }
    return sink.submit<c::EnqueueNDRangeKernel>(attempt, state.kernel.raw(), sizes.dimensions,
                                                sizes.has_offset ? &sizes.offset[0] : nullptr, &sizes.global[0],
                                                sizes.has_local ? &sizes.local[0] : nullptr);
}

CLEF_INLINE Handle<cl_event> launch_kernel(const QueueSink& sink, KernelState& state, const NDRange& range,
                                           const ArgumentType* types, ArgumentValues values) {
    const std::scoped_lock lock{state.mutex};
    Attempt attempt;
    pass_arguments(attempt, state, types, values);
    const WorkSizes* sizes = &Access::sizes(range);
    std::optional<WorkSizes> checked;
    const bool needs_check = !state.runs_anywhere || state.checked_queue != sink.queue || !is_modest(*sizes);
    if (needs_check && !range.empty()) [[unlikely]] {
        sizes = &checked.emplace(checked_sizes(attempt, state, sink.queue, *sizes));
    }
    Handle<cl_event> event = range.empty() ? sink.skip(attempt) : submit_range(attempt, sink, state, *sizes);
    if (attempt.failed()) [[unlikely]] {
        refuse_launch(attempt, state, sink.queue, *sizes);
    }
    return event;
}

} // namespace clef::detail
