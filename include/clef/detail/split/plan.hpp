// Which ranges a driver runs badly, and how to cover one with whole work-groups.
//
// Given no local size, a driver takes a divisor of the first dimension for it, and 1 for the others. A GPU starts
// groups at a fixed rate however small they are, and a CPU can't vectorize across them. docs/performance.md has
// figures.
#pragma once

#include <clef/nd_range.hpp>

namespace clef::detail {

/// The size of a whole work-group, where the kernel allows it. No other size was better by a tenth on any device.
inline constexpr std::size_t whole_group = 256;

/// On a GPU, starting this many groups takes about as long as a second launch, with a margin. A range of fewer
/// work-items is never split on any device.
inline constexpr std::size_t groups_per_launch = 12288;

/// What decides how a kernel's ranges are split on a device.
struct GroupLimits {
    /// The most work-items of a group, in all and along each dimension.
    std::size_t size;
    std::size_t sides[3];
    /// The number of cores if the device is a CPU, and else 0.
    std::size_t cores;
};

/// The largest divisor of a number that is at most `limit`.
std::size_t largest_divisor(std::size_t number, std::size_t limit) noexcept;

/// Whether the groups that a driver would choose for a range lose more time than a second launch takes.
bool is_unlucky(const WorkSizes& sizes, const GroupLimits& limits) noexcept;

/// Launches that together have each work-item of a range once. The first has the most.
struct Parts {
    static constexpr cl_uint most = 4;

    WorkSizes parts[most];
    cl_uint count;
};

/// Covers a range with whole work-groups, and what is left over with smaller ones.
///
/// A group takes in whole rows, and then whole planes, for as long as they fit. The first dimension that doesn't fit is
/// cut where the last whole group ends. What is left is thin there, so its groups have room to take in the next.
Parts split_range(const WorkSizes& sizes, const GroupLimits& limits) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/split/plan.hpp>
#endif
