// The launch of a kernel, once its arguments have lost their C++ types.
#pragma once

#include <clef/detail/arguments/set_arguments.hpp>
#include <clef/detail/commands/sink.hpp>
#include <clef/nd_range.hpp>

#include <type_traits>

namespace clef::detail {

/// Checks and sets a kernel's arguments, and queues it over a range, in parts if that is quicker. Gives the sink's
/// receipt, and throws if anything fails.
Handle<cl_event> launch_kernel(const QueueSink& sink, KernelState& state, const NDRange& range,
                               const ArgumentType* types, ArgumentValues values);

/// Fails the attempt if a range's work-items can't be counted or numbered. That is what a negative size turns into.
void check_range(Attempt& attempt, const char* action, const WorkSizes& sizes) noexcept;

/// Fails the attempt if a kernel, with its present arguments, can't run over a range on a queue's device. The caller
/// holds the kernel's mutex.
void check_launch(Attempt& attempt, KernelState& state, cl_command_queue queue, const WorkSizes& sizes);

/// Throws a launch's failure with its cause: the kernel, the range, and any limit that the launch breaks.
[[noreturn]] void refuse_launch(Attempt& attempt, const KernelState& state, cl_command_queue queue,
                                const WorkSizes& sizes);

/// Fails the attempt unless a queue's device runs native kernels, and none of the buffers is empty.
void check_native_launch(Attempt& attempt, cl_command_queue queue, List<cl_mem> buffers) noexcept;

/// The launch for a sink that records it. It is never split, since it may be changed later.
template <class Sink>
    requires(!std::is_base_of_v<QueueSink, Sink>)
auto launch_kernel(const Sink& sink, KernelState& state, const NDRange& range, const ArgumentType* types,
                   ArgumentValues values) {
    const KernelLock lock{state};
    const WorkSizes& sizes = Access::sizes(range);
    Attempt attempt;
    pass_arguments(attempt, state, types, values);
    if (!range.empty()) {
        check_launch(attempt, state, sink.queue, sizes);
    }
    const auto receipt = range.empty() ? sink.skip(attempt)
                                       : sink.record_launch(attempt, state, range.dimensions(), range.offsets().data(),
                                                            range.global_sizes().data(), range.local_sizes().data());
    if (attempt.failed()) {
        refuse_launch(attempt, state, sink.queue, sizes);
    }
    return receipt;
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/launch.hpp>
#include <clef/impl/commands/launch_checks.hpp>
#endif
