#pragma once

#include <cstddef>

namespace clef {

/// The kernels that an Algorithms uses.
enum class AlgorithmPath {
    /// The quickest for the device.
    automatic,
    /// Those for any GPU, in OpenCL C 1.2.
    portable,
    /// Those for a CPU, in which each work-item walks a part of the range alone.
    cpu,
};

/// Makes an Algorithms work as it would on another device, for tests and comparisons.
struct AlgorithmOptions {
    /// The kernels to use.
    AlgorithmPath path = AlgorithmPath::automatic;
    /// A limit on the size of a work-group, beside the device's own. 0 is none.
    std::size_t max_group_size = 0;
    /// A limit on the local memory of a work-group, beside the device's own. 0 is none.
    std::size_t max_local_bytes = 0;
    /// The compute units to share the work among. 0 is the device's own number.
    std::size_t compute_units = 0;
};

} // namespace clef
