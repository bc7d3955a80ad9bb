#pragma once

#include <clef/detail/process/split_events.hpp>
#include <clef/detail/program/records.hpp>
#include <clef/detail/split/verdicts.hpp>

#include <utility>
#include <vector>

namespace clef::detail {

/// A kernel's limits on a queue's device. Their size is 0 if Clef has no say in its groups: the kernel has fixed them,
/// or the device is of a kind that Clef knows nothing about.
CLEF_COLD GroupLimits limits_of(Attempt& attempt, cl_kernel kernel, cl_command_queue queue) noexcept {
    cl_device_id device = ask<CommandQueueInfo::device>(attempt, queue);
    const DeviceType type = ask<DeviceInfo::type>(attempt, device);
    const std::size_t size = ask<KernelWorkGroupInfo::work_group_size>(attempt, kernel, device);
    const bool is_fixed = ask<KernelWorkGroupInfo::compile_work_group_size>(attempt, kernel, device)[0] != 0;
    const std::size_t cores = has(type, DeviceType::cpu) ? ask<DeviceInfo::max_compute_units>(attempt, device) : 0;
    const std::vector<std::size_t> sides = ask<DeviceInfo::max_work_item_sizes>(attempt, device);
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
CLEF_COLD LaunchPlan plan_launch(Attempt& attempt, KernelState& state, cl_command_queue queue, const WorkSizes& sizes) {
    cl_kernel kernel = state.kernel.raw();
    Attempt own;
    const GroupLimits limits = limits_of(own, kernel, queue);
    const std::uint32_t key = key_of(sizes);
    std::uint32_t& judged = state.split.judged[key >> 29U];
    const bool unlucky = limits.size > 0 && (judged == key + 1 || is_unlucky(sizes, limits));
    if (!own.failed()) {
        judged = unlucky ? key + 1 : key;
    }
    if (unlucky && !own.failed() && !state.split.is_splittable.has_value()) {
        const bool verdict = verdict_on(own, kernel).is_splittable;
        state.split.is_splittable = is_exhausted(own) ? std::nullopt : std::optional{verdict};
    }
    bool splits = unlucky && state.split.is_splittable == true && !own.failed();
    if (is_exhausted(own)) {
        attempt.inherit(own);
    }
    // Some drivers add offsets in 32 bits.
    for (cl_uint i = 0; i < sizes.dimensions; ++i) {
        splits = splits && sizes.offset[i] + sizes.global[i] <= INT32_MAX;
    }
    return {splits ? split_range(sizes, limits) : Parts{{sizes}, 1}, unlucky && !splits};
}

CLEF_COLD Handle<cl_event> submit_in_parts(Attempt& attempt, QueueSink sink, KernelState& state,
                                           const WorkSizes& sizes) {
    using Command = c::EnqueueNDRangeKernel;
    const LaunchPlan plan = plan_launch(attempt, state, sink.queue, sizes);
    const cl_uint count = plan.parts.count;
    cl_kernel kernel = state.kernel.raw();
    std::vector<cl_event> waits;
    if (count > 1) {
        waits.resize(sink.waits.size() + 1);
        for (std::size_t i = 0; i < sink.waits.size(); ++i) {
            waits[i] = sink.waits[i];
        }
    }
    Handle<cl_event> events[Parts::most];
    sink.is_reported = false;
    tell_sanitizer(&SanitizerHooks::set_parts, count, &sizes.global[0]);
    for (cl_uint i = 0; i < count; ++i) {
        if (i > 0 && events[i - 1].raw()) {
            waits.back() = events[i - 1].raw();
            sink.waits = {waits.data(), waits.size()};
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
    tell_sanitizer(&SanitizerHooks::set_parts, 0U, nullptr);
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
