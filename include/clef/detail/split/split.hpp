// Runs a range of an unlucky size at full speed, as several launches that act as one command.
#pragma once

#include <clef/detail/arguments/kernel_state.hpp>
#include <clef/detail/commands/sink.hpp>
#include <clef/detail/split/plan.hpp>

namespace clef::detail {

/// The key under which a kernel records how a range was judged. It is even, and its three top bits choose the place.
inline std::uint32_t key_of(const WorkSizes& sizes) noexcept {
    constexpr std::uint32_t golden_ratio = 0x9E3779B9;
    const std::size_t rows = sizes.global[1] * sizes.global[2];
    return static_cast<std::uint32_t>(sizes.global[0] + rows * golden_ratio) * golden_ratio * 2;
}

/// Whether a launch needs judging. Most don't: the user chose its groups, or it is small, round or known to be lucky.
inline bool may_be_unlucky(const KernelState& state, const WorkSizes& sizes) noexcept {
    if (sizes.has_local || sizes.global[0] % whole_group == 0 ||
        sizes.global[0] * sizes.global[1] * sizes.global[2] <= groups_per_launch) {
        return false;
    }
    const std::uint32_t key = key_of(sizes);
    return state.split.judged[key >> 29U] != key;
}

/// Submits a kernel over a range that may be unlucky, and gives the receipt of the whole.
///
/// Where there are events, each part waits for the one before, so the last event stands for all, in an out-of-order
/// queue too. Each also has the whole wait list, since some drivers don't pass a failure along a chain. The
/// largest part goes last, so that even the C handle of that event has nearly the whole time.
Handle<cl_event> submit_in_parts(Attempt& attempt, QueueSink sink, KernelState& state, const WorkSizes& sizes);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/split/split.hpp>
#endif
