// Refuses a range whose work-items can't be counted, or would see wrong numbers on some driver.
#pragma once

#include <clef/detail/program/sources.hpp>
#include <clef/detail/split/verdicts.hpp>

#include <cstdio>
#include <numeric>

namespace clef::detail {

/// Whether a kernel may call a built-in function that tells its range's size. It doesn't if it is independent of its
/// groups, or if its whole source is at hand and lacks the name.
CLEF_COLD bool may_ask_size(cl_kernel kernel, cl_device_id device, const char* function) {
    Attempt attempt;
    if (!kernel) {
        return true;
    }
    if (verdict_on(attempt, kernel).is_independent) {
        return false;
    }
    const std::vector<ProgramSource> sources = sources_of(attempt, ask<KernelInfo::program>(attempt, kernel), device);
    bool may_ask = sources.empty() || attempt.failed();
    for (const ProgramSource& source : sources) {
        const std::string all = source.text + source.options;
        for (const char* word : {function, "get_global_linear_id", "include"}) {
            may_ask = may_ask || all.find(word) != std::string::npos;
        }
    }
    return may_ask;
}

/// With Quirk::range_registers_have_31_bits, the built-in function that would answer wrongly along a dimension whose
/// IDs reach 2^31, or null.
CLEF_COLD const char* overflowing_function(cl_kernel kernel, cl_device_id device, const WorkSizes& sizes,
                                           cl_uint dimension) {
    const cl_ulong offset = sizes.offset[dimension];
    const cl_ulong size = sizes.global[dimension];
    // Left to itself, the driver takes groups of up to 256 that divide the size.
    const cl_ulong group = sizes.has_local ? sizes.local[dimension] : std::gcd(size, cl_ulong{256});
    const bool has_many_groups = group != 0 && size / group > INT32_MAX;
    // The driver launches a range with too many groups in parts, and passes where each starts as an offset. Along the
    // first dimension a part has 2^31 - 1 groups, and along the others far fewer.
    const bool has_far_part =
        dimension > 0 ? offset + size - 1 > INT32_MAX : has_many_groups && (offset > 0 || size >= UINT32_MAX);
    if (offset > INT32_MAX || has_far_part) {
        return "get_global_id";
    }
    if (size > INT32_MAX && may_ask_size(kernel, device, "get_global_size")) {
        return "get_global_size";
    }
    return has_many_groups && may_ask_size(kernel, device, "get_num_groups") ? "get_num_groups" : nullptr;
}

/// Fails the attempt if some work-item along a dimension would see a wrong ID or size on a queue's device.
CLEF_COLD void check_ids(Attempt& attempt, const char* action, cl_command_queue queue, cl_kernel kernel,
                         const WorkSizes& sizes, cl_uint dimension) {
    const cl_ulong offset = sizes.offset[dimension];
    const cl_ulong size = sizes.global[dimension];
    const cl_ulong last = offset + size - 1;
    if (attempt.failed() || (last <= INT32_MAX && size <= INT32_MAX)) {
        return;
    }
    cl_device_id device = ask<CommandQueueInfo::device>(attempt, queue);
    const ErrorCode code = offset == 0 ? ErrorCode::invalid_global_work_size : ErrorCode::invalid_global_offset;
    const char* const advice = "; use more dimensions, or let each work-item do more";
    if (last > UINT32_MAX && ask<DeviceInfo::address_bits>(attempt, device) == 32) {
        attempt.refuse(action, code, "the global ID ", last, " doesn't fit in the device's 32 bits");
    } else if (last > INT32_MAX && has_quirk(Quirk::ids_have_31_bits, device)) {
        attempt.refuse(action, code, "the global IDs reach ", last, ", but ", driver_name(device),
                       " gets those from 2^31 on wrong", advice);
    } else if (size > UINT32_MAX && has_quirk(Quirk::ranges_have_32_bits, device)) {
        attempt.refuse(action, ErrorCode::invalid_global_work_size, driver_name(device), " cuts the size ", size,
                       " to 32 bits", advice);
    } else if (has_quirk(Quirk::range_registers_have_31_bits, device)) {
        if (const char* const function = overflowing_function(kernel, device, sizes, dimension)) {
            attempt.refuse(action, code, "with ", size, " work-items from ", offset, " on, ", driver_name(device),
                           " gets ", function, '(', dimension, ") wrong from 2^31 on", advice);
        }
    }
}

CLEF_COLD void check_range(Attempt& attempt, const char* action, cl_command_queue queue, cl_kernel kernel,
                           const WorkSizes& sizes) {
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
    for (cl_uint i = 0; i < sizes.dimensions; ++i) {
        check_ids(attempt, action, queue, kernel, sizes, i);
    }
}

} // namespace clef::detail
