#pragma once

#include <clef/detail/base/config.hpp>

#include <atomic>

namespace clef::detail {

/// What Clef has learnt about launching one kernel. Threads may launch it at once, so each note stands on its own, and
/// one that is missing or stale is only found out again.
struct LaunchNotes {
    /// Whether the kernel is proved not to tell a launch in parts from a whole one, and whether that has been tried.
    std::atomic<bool> is_splittable{};
    std::atomic<bool> has_verdict{};

    /// The keys of some ranges that have been judged, with 1 added if the range is unlucky. Two ranges may share a key,
    /// which can cost time but never changes a result.
    std::atomic<std::uint32_t> judged[8]{};
};

} // namespace clef::detail
