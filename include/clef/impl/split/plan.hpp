#pragma once

namespace clef::detail {

CLEF_INLINE std::size_t largest_divisor(std::size_t number, std::size_t limit) noexcept {
    std::size_t divisor = number < limit ? number : limit;
    while (divisor > 1 && number % divisor != 0) {
        --divisor;
    }
    return divisor;
}

CLEF_INLINE bool is_unlucky(const WorkSizes& sizes, const GroupLimits& limits) noexcept {
    const cl_ulong items = cl_ulong{sizes.global[0]} * sizes.global[1] * sizes.global[2];
    const std::size_t whole = limits.size < whole_group ? limits.size : whole_group;
    if (limits.cores > 0) {
        // A CPU's driver takes the largest divisor that it can. That search is long, so it comes last.
        const std::size_t group = largest_divisor(sizes.global[0], whole);
        const std::size_t enough = whole * 3 / 4;
        return group < enough && items / group - items / whole > limits.cores * 1024 &&
               largest_divisor(sizes.global[0], limits.size) < enough;
    }
    // This is how the measured GPU's driver chooses. Only groups of 160 to 400 run at full speed, and larger ones as
    // 128 does.
    std::size_t group = largest_divisor(sizes.global[0], whole);
    group = group < 32 ? largest_divisor(sizes.global[0], 4 * whole) : group;
    group = group > 400 ? 128 : group;
    // Cutting rows of under two whole groups leaves so large a share of thin ones that groups of 128 do as well.
    const std::size_t enough = sizes.global[0] < 2 * whole ? whole / 2 : whole * 5 / 8;
    return group < enough && items / group - items / enough > groups_per_launch;
}

CLEF_COLD Parts split_range(const WorkSizes& sizes, const GroupLimits& limits) noexcept {
    Parts plan{};
    WorkSizes rest = sizes;
    rest.has_local = rest.has_offset = true;
    rest.local[0] = rest.local[1] = rest.local[2] = 1;
    std::size_t room = limits.size < whole_group ? limits.size : whole_group;
    cl_ulong groups = cl_ulong{sizes.global[0]} * sizes.global[1] * sizes.global[2];
    for (cl_uint i = 0; i < sizes.dimensions; ++i) {
        // So few groups aren't worth another cut.
        if (plan.count > 0 && groups <= groups_per_launch / 2) {
            break;
        }
        const std::size_t side = room < limits.sides[i] ? room : limits.sides[i];
        groups /= rest.global[i];
        if (rest.global[i] > side) {
            WorkSizes& whole = plan.parts[plan.count++];
            whole = rest;
            whole.local[i] = side;
            whole.global[i] -= rest.global[i] % side;
            rest.offset[i] += whole.global[i];
            rest.global[i] %= side;
        }
        if (rest.global[i] == 0) {
            return plan;
        }
        // A handful of work-items run in groups of 1, because some drivers compile a kernel again for each new size of
        // group.
        if (plan.count == 0 || groups * rest.global[i] > whole_group) {
            rest.local[i] = rest.global[i];
            room /= rest.global[i];
        }
    }
    plan.parts[plan.count++] = rest;
    return plan;
}

} // namespace clef::detail
