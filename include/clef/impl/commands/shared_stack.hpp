// The workaround for Quirk::private_arrays_share_stack: work-groups that are small enough for a thread's stack.
#pragma once

#include <clef/detail/arguments/kernel_state.hpp>
#include <clef/detail/base/system.hpp>
#include <clef/detail/split/plan.hpp>
#include <clef/detail/split/verdicts.hpp>

namespace clef::detail {

CLEF_COLD StackLimit stack_limit_of(Attempt& attempt, cl_kernel kernel, cl_device_id device) {
    if (!has_quirk(Quirk::private_arrays_share_stack, device) ||
        !has(ask<DeviceInfo::type>(attempt, device), DeviceType::cpu)) {
        return {};
    }
    const KernelVerdict verdict = verdict_on(attempt, kernel);
    const std::size_t largest = ask<KernelWorkGroupInfo::work_group_size>(attempt, kernel, device);
    // The driver's own frames, and the compiler's copies and padding, take some of the stack too.
    const std::size_t room = default_stack_bytes() / 4 * 3;
    if (attempt.failed() || room == 0 || verdict.private_bytes * largest <= room) {
        return {};
    }
    const auto items = static_cast<std::size_t>(room / verdict.private_bytes);
    return {items > 0 ? items : 1, largest, verdict.is_independent};
}

/// Gives a range smaller groups if its own, or those that the driver may choose, would overflow the stack.
CLEF_COLD void fit_groups_to_stack(const StackLimit& limit, WorkSizes& sizes) noexcept {
    cl_ulong items = 1;
    for (cl_uint i = 0; i < sizes.dimensions; ++i) {
        if (sizes.has_local && (sizes.local[i] == 0 || sizes.global[i] % sizes.local[i] != 0)) {
            return;
        }
        items *= sizes.has_local ? sizes.local[i] : largest_divisor(sizes.global[i], limit.largest_group);
    }
    // Groups that the driver would refuse are left for it to refuse.
    if (items <= limit.items || (sizes.has_local && (!limit.is_independent || items > limit.largest_group))) {
        return;
    }
    std::size_t room = limit.items;
    for (cl_uint i = 0; i < sizes.dimensions; ++i) {
        sizes.local[i] = largest_divisor(sizes.global[i], room);
        room /= sizes.local[i];
    }
    sizes.has_local = true;
}

} // namespace clef::detail
