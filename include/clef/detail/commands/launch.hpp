// The launch of a kernel, once its arguments have lost their C++ types.
#pragma once

#include <clef/detail/arguments/set_arguments.hpp>
#include <clef/detail/commands/sink.hpp>
#include <clef/nd_range.hpp>

#include <array>
#include <type_traits>

namespace clef::detail {

/// Checks and sets a kernel's arguments, and queues it over a range, in parts if that is quicker. Gives the sink's
/// receipt, and throws if anything fails.
Handle<cl_event> launch_kernel(const QueueSink& sink, KernelState& state, const NDRange& range,
                               const ArgumentType* types, ArgumentValues values);

/// Whether a range is too small for any count or ID of its work-items to overflow, even 31 bits for an ID.
inline bool is_modest(const WorkSizes& sizes) noexcept {
    return ((sizes.global[0] | sizes.offset[0] | sizes.offset[1] | sizes.offset[2]) >> 30U |
            (sizes.global[1] | sizes.global[2]) >> 16U) == 0;
}

/// Fails the attempt if a range's work-items can't be counted, or numbered by a queue's device. That is what a negative
/// size turns into. A null kernel stands for any.
void check_range(Attempt& attempt, const char* action, cl_command_queue queue, cl_kernel kernel,
                 const WorkSizes& sizes);

/// The sizes to launch a kernel with: those given, in the groups that it requires. Fails the attempt if it can't run
/// over them on a queue's device, with its present arguments. The caller holds the kernel's mutex.
WorkSizes checked_sizes(Attempt& attempt, KernelState& state, cl_command_queue queue, WorkSizes sizes);

/// A kernel's reqd_work_group_size on a device, or zeros if it has none.
std::array<std::size_t, 3> required_group_size(Attempt& attempt, cl_kernel kernel, cl_device_id device);

/// The bytes of local memory that a kernel takes with its present arguments.
cl_ulong local_memory_used(Attempt& attempt, const KernelState& state, cl_device_id device) noexcept;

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
    Attempt attempt;
    pass_arguments(attempt, state, types, values);
    const WorkSizes& given = Access::sizes(range);
    const WorkSizes sizes = range.empty() ? given : checked_sizes(attempt, state, sink.queue, given);
    const auto receipt = range.empty()
                             ? sink.skip(attempt)
                             : sink.record_launch(attempt, state, sizes.dimensions, range.offsets().data(),
                                                  &sizes.global[0], sizes.has_local ? &sizes.local[0] : nullptr);
    if (attempt.failed()) {
        refuse_launch(attempt, state, sink.queue, sizes);
    }
    return receipt;
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/launch.hpp>
#include <clef/impl/commands/launch_checks.hpp>
#include <clef/impl/commands/launch_errors.hpp>
#include <clef/impl/commands/range_checks.hpp>
#endif
