#pragma once

#include <clef/detail/base/config.hpp>

#include <cstdint>
#include <optional>

namespace clef::detail {

/// What Clef has learnt about splitting one kernel's launches. The kernel's mutex guards it.
struct SplitState {
    /// Whether the kernel may be launched in parts. It is empty until that has been judged.
    std::optional<bool> is_splittable;

    /// The keys of some ranges that have been judged, with 1 added if the range is unlucky. Two ranges may share a key,
    /// which can cost time but never changes a result.
    std::uint32_t judged[8]{};
};

} // namespace clef::detail
