// Runs a range of an unlucky size at full speed, as several launches that act as one command.
#pragma once

#include <clef/detail/arguments/kernel_state.hpp>
#include <clef/detail/commands/sink.hpp>
#include <clef/detail/process/split_events.hpp>
#include <clef/detail/split/plan.hpp>
#include <clef/detail/split/proof.hpp>

#include <utility>

namespace clef::detail {

/// The key under which a kernel notes how a range was judged. It is even, and its three top bits choose the place.
CLEF_OLD_INLINE std::uint32_t key_of(const WorkSizes& sizes) noexcept {
    constexpr std::uint32_t golden_ratio = 0x9E3779B9;
    const std::size_t rows = sizes.global[1] * sizes.global[2];
    return static_cast<std::uint32_t>(sizes.global[0] + rows * golden_ratio) * golden_ratio * 2;
}

/// Whether a launch needs judging. Most don't: the user chose its groups, or it is small, round or known to be lucky.
CLEF_OLD_INLINE bool may_be_unlucky(const KernelState& state, const WorkSizes& sizes) noexcept {
    if (sizes.has_local || sizes.global[0] % whole_group == 0 ||
        sizes.global[0] * sizes.global[1] * sizes.global[2] <= groups_per_launch) {
        return false;
    }
    const std::uint32_t key = key_of(sizes);
    return state.launches.judged[key >> 29U].load() != key;
}

/// A kernel's limits on a queue's device. Their size is 0 if Clef has no say in its groups: the kernel has fixed them,
/// or the device is of a kind that Clef knows nothing about.
CLEF_OLD_COLD inline GroupLimits limits_of(Attempt& attempt, cl_kernel kernel, cl_command_queue queue) noexcept {
    cl_device_id device = ask_lent<CommandQueueInfo::device>(attempt, queue);
    const DeviceType type = ask_lent<DeviceInfo::type>(attempt, device);
    const std::size_t size = ask_lent<KernelWorkGroupInfo::work_group_size>(attempt, kernel, device);
    const bool is_fixed = ask_lent<KernelWorkGroupInfo::compile_work_group_size>(attempt, kernel, device)[0] != 0;
    const std::size_t cores = has(type, DeviceType::cpu) ? ask_lent<DeviceInfo::max_compute_units>(attempt, device) : 0;
    const List<std::size_t> sides = ask_lent<DeviceInfo::max_work_item_sizes>(attempt, device);
    if (is_fixed || (cores == 0 && !has(type, DeviceType::gpu)) || sides.size() < 3 || sides[0] == 0 || sides[1] == 0 ||
        sides[2] == 0) {
        return {};
    }
    return {size, {sides[0], sides[1], sides[2]}, cores};
}

/// How to launch a range.
struct LaunchPlan {
    Parts parts;
    /// Whether it is unlucky, and must be launched as it is nonetheless.
    bool is_slow;
};

/// Judges a range, and splits it if that is both quicker and safe. Whatever is in doubt, it stays whole.
CLEF_OLD_COLD inline LaunchPlan plan_launch(Attempt& attempt, const KernelState& state, cl_command_queue queue,
                                            const WorkSizes& sizes) {
    LaunchNotes& notes = state.launches;
    cl_kernel kernel = state.kernel.raw();
    Attempt own;
    const GroupLimits limits = limits_of(own, kernel, queue);
    const std::uint32_t key = key_of(sizes);
    std::atomic<std::uint32_t>& judged = notes.judged[key >> 29U];
    const bool unlucky = limits.size > 0 && (judged.load() == key + 1 || is_unlucky(sizes, limits));
    if (!own.failed()) {
        judged.store(unlucky ? key + 1 : key);
    }
    if (unlucky && !own.failed() && !notes.has_verdict.load()) {
        const char* const splittable = splittable_kernels(own, ask_lent<KernelInfo::program>(own, kernel));
        notes.is_splittable.store(has_word(splittable, ask_lent<KernelInfo::function_name>(own, kernel)));
        notes.has_verdict.store(!is_exhausted(own));
    }
    bool splits = unlucky && notes.is_splittable.load() && !own.failed();
    if (is_exhausted(own)) {
        attempt.inherit(own);
    }
    // Some drivers add offsets in 32 bits.
    for (cl_uint i = 0; i < sizes.dimensions; ++i) {
        splits = splits && sizes.offset[i] + sizes.global[i] <= INT32_MAX;
    }
    return {splits ? split_range(sizes, limits) : Parts{{sizes}, 1}, unlucky && !splits};
}

/// Submits a kernel over a range that may be unlucky, and gives the receipt of the whole.
///
/// Where there are events, each part waits for the one before, so the last event stands for all, in an out-of-order
/// queue too. Each also has the whole wait list, since Intel's CPU runtime doesn't pass a failure along a chain. The
/// largest part goes last, so that even the C handle of that event has nearly the whole time.
CLEF_OLD_COLD inline Handle<cl_event> submit_in_parts(Attempt& attempt, QueueSink sink, const KernelState& state,
                                                      const WorkSizes& sizes) {
    using Command = c::EnqueueNDRangeKernel;
    const LaunchPlan plan = plan_launch(attempt, state, sink.queue, sizes);
    const cl_uint count = plan.parts.count;
    cl_kernel kernel = state.kernel.raw();
    const std::size_t given = sink.waits.size();
    auto* const waits = count > 1 ? attempt.allocate<cl_event>(given + 1) : nullptr;
    for (std::size_t i = 0; waits && i < given; ++i) {
        waits[i] = sink.waits[i];
    }
    Handle<cl_event> events[Parts::most];
    sink.is_reported = false;
    for (cl_uint i = 0; i < count; ++i) {
        if (i > 0 && events[i - 1].raw()) {
            waits[given] = events[i - 1].raw();
            sink.waits = {waits, given + 1};
        }
        const WorkSizes& part = plan.parts.parts[count - 1 - i];
        sink.enqueue<Command>(attempt, events[i], sink.queue, kernel, part.dimensions,
                              part.has_offset ? &part.offset[0] : nullptr, &part.global[0],
                              part.has_local ? &part.local[0] : nullptr);
        if (i > 0 && sink.is_async) {
            cl_event earlier = add_reference(attempt, events[i - 1].raw());
            if (earlier && !link_split_event(events[i].raw(), earlier)) {
                drop_reference(earlier);
            }
        }
    }
    // A Profiler that was made between two parts has no event for the first.
    const Observer* const observer = current_observer.load();
    if (observer && events[0].raw() && events[count - 1].raw()) {
        const std::uintptr_t words[] = {as_word(sink.queue),       as_word(kernel),
                                        sizes.dimensions,          sizes.has_offset ? as_word(&sizes.offset[0]) : 0,
                                        as_word(&sizes.global[0]), 0};
        observer->add_command({sink.queue, Command::name, {&words[0], 6}, {handles(&events[0]), count}, plan.is_slow});
    }
    return std::move(events[count - 1]);
}

} // namespace clef::detail
