// Which kernels a device gets, and the shape of their tiles.
#pragma once

#include <clef/algorithm_options.hpp>
#include <clef/device.hpp>

#include <algorithm>
#include <bit>

namespace clef::detail::algorithms {

enum class Path {
    /// One work-item for each span of the range.
    serial,
    /// Work-groups that never wait for one another.
    portable,
    /// Work-groups that look back at those before them, which saves a pass over the range.
    look_back,
};

/// The algorithms that share kernels, and so a shape.
enum class Family { elementwise, histogram, reduce, scan, select, sort_keys, sort_pairs };

struct Shape {
    Path path;
    std::size_t group_size;
    /// The elements that each work-item takes from a tile. In the table they are of 4 bytes.
    std::size_t items;
    /// How many spans a large range is cut into, for each compute unit. With 0, every tile is a span.
    std::size_t spans_per_unit;

    [[nodiscard]] std::size_t tile_size() const noexcept { return group_size * items; }
};

/// A row for each Family, and a column for each Path. A family with no look-back has its portable shape there.
// clang-format off
inline constexpr Shape shapes[][3] = {
    {{Path::serial, 1, 256, 8}, {Path::portable, 256,  4,  0}, {Path::portable,  256,  4,  0}}, // elementwise
    {{Path::serial, 1, 256, 2}, {Path::portable, 256, 16,  8}, {Path::portable,  256, 16,  8}}, // histogram
    {{Path::serial, 1, 256, 4}, {Path::portable, 256, 16,  8}, {Path::look_back, 256, 16,  8}}, // reduce
    {{Path::serial, 1, 256, 4}, {Path::portable, 256, 15, 16}, {Path::look_back, 128, 31, 16}}, // scan
    {{Path::serial, 1, 256, 4}, {Path::portable, 128, 31, 16}, {Path::look_back, 256, 43, 16}}, // select
    {{Path::serial, 1, 256, 2}, {Path::portable, 256, 24,  4}, {Path::look_back, 256, 43,  4}}, // sort_keys
    {{Path::serial, 1, 256, 2}, {Path::portable, 256, 28,  4}, {Path::look_back, 256, 32,  4}}, // sort_pairs
};
// clang-format on

/// A range of up to this many elements is one span, since a second launch would cost more than it gains.
inline constexpr std::size_t longest_single_span = 8192;
inline constexpr std::size_t longest_single_serial_span = 32768;

/// Up to this many spans, each tile of the portable sort adds up their counts itself, which saves a launch.
inline constexpr std::size_t few_spans = 64;

/// The largest sum whose words fit a tile's status in carry_by_look_back.cl.
inline constexpr std::size_t largest_look_back_sum = 16;

/// The largest value that the sort passes through local memory. It must be one word, or it is kept out of registers.
inline constexpr std::size_t largest_staged_value = 8;

/// What the kernels must keep to on one device.
struct Limits {
    Path path = Path::portable;
    std::size_t group_size = 1;
    std::size_t local_bytes = 0;
    std::size_t compute_units = 1;
    /// A span's most tiles. It keeps a work-item's loops short where the driver would cut them off.
    std::size_t tiles_per_span = 0;
    /// A CPU's compiler takes long over unrolled loops with barriers, and gains nothing.
    bool unrolls_tiles = false;
    bool has_doubles = false;
    /// Whether a work-item may hold only one element at a time.
    bool has_single_items = false;
};

CLEF_COLD Limits limits_of(const Device& device, const AlgorithmOptions& options) {
    const auto limited = [](std::size_t own, std::size_t given) { return given == 0 ? own : (std::min)(own, given); };
    const bool is_cpu = has(device.type(), DeviceType::cpu);
    const bool has_short_loops = has_quirk(Quirk::limits_loop_rounds, device.raw());
    Limits limits;
    limits.group_size =
        limited((std::min)(device.max_work_group_size(), device.max_work_item_sizes().at(0)), options.max_group_size);
    limits.local_bytes = limited(static_cast<std::size_t>(device.local_mem_size()), options.max_local_bytes);
    limits.compute_units =
        options.compute_units != 0 ? options.compute_units : (std::max)(device.max_compute_units(), 1U);
    limits.tiles_per_span = has_short_loops ? 32 : 65536;
    limits.unrolls_tiles = !is_cpu;
    limits.has_doubles = device.has_feature("fp64");
    if (options.path == AlgorithmPath::portable || has_short_loops) {
        limits.path = Path::portable;
    } else if (options.path == AlgorithmPath::cpu || (is_cpu && !has(device.type(), DeviceType::gpu))) {
        limits.path = Path::serial;
    } else if (has_quirk(Quirk::ends_every_started_group, device.raw()) && device.compute_capability_major_nv() >= 7) {
        limits.path = Path::look_back;
    }
    return limits;
}

/// What an algorithm asks of its shape.
struct Needs {
    Family family;
    /// The size of the elements in a tile, and of the sums.
    std::size_t element_size = 4;
    std::size_t sum_size = 0;
    /// A scan's look-back groups the operands differently from run to run, so it needs an exact operator.
    bool allows_look_back = false;
    /// Whether tiles go through local memory in order to be read in rows.
    bool reads_rows = true;
};

inline bool is_sort(Family family) noexcept { return family == Family::sort_keys || family == Family::sort_pairs; }

/// The local memory that a family's kernels declare, at most.
CLEF_COLD std::size_t local_bytes_of(const Needs& needs, const Shape& shape) noexcept {
    const std::size_t tile = shape.tile_size() * needs.element_size;
    if (is_sort(needs.family)) {
        const std::size_t tables = shape.group_size / 16 * 257 * sizeof(cl_uint);
        const std::size_t digits = 3344;
        return shape.path == Path::serial ? 0 : (std::max)(tile, tables) + digits;
    }
    const bool has_tile =
        needs.family == Family::select || (shape.path != Path::serial && needs.sum_size > 0 && needs.reads_rows);
    return (has_tile ? tile : 0) + (shape.group_size + 1) * needs.sum_size + 128;
}

/// The table's shape, made smaller until it fits the elements and the device.
CLEF_COLD Shape shape_for(const Needs& needs, const Limits& limits, Path path) noexcept {
    const Shape* const row = shapes[to_c(needs.family)];
    Shape shape = row[to_c(path == Path::look_back && !needs.allows_look_back ? Path::portable : path)];
    const std::size_t tuned_group_size = shape.group_size;
    const bool needs_odd_items = shape.path != Path::serial && needs.sum_size > 0 && needs.reads_rows;
    shape.items = std::max<std::size_t>(shape.items * 4 / std::max<std::size_t>(needs.element_size, 4), 1);
    shape.items = limits.has_single_items ? 1 : shape.items | (needs_odd_items ? 1 : 0);
    if (shape.group_size > limits.group_size) {
        shape.group_size = std::bit_floor(limits.group_size);
    }
    // A sort's tables take as much room as tiles of 64 bytes for each work-item, so fewer items would gain nothing.
    const std::size_t fewest_items = is_sort(needs.family) ? 64 / std::max<std::size_t>(needs.element_size, 4) : 1;
    while (local_bytes_of(needs, shape) > limits.local_bytes && (shape.items > fewest_items || shape.group_size > 1)) {
        if (shape.items > fewest_items) {
            shape.items -= needs_odd_items ? 2 : 1;
        } else {
            shape.group_size /= 2;
        }
    }
    if (shape.path == Path::look_back && shape.group_size < tuned_group_size) {
        return shape_for(needs, limits, Path::portable);
    }
    const std::size_t smallest_group = is_sort(needs.family) ? 16 : 2;
    return shape.path != Path::serial && shape.group_size < smallest_group ? shape_for(needs, limits, Path::serial)
                                                                           : shape;
}

/// How a range is shared among work-groups.
struct Spans {
    std::size_t count;
    /// The elements in each but the last. It is a whole number of tiles.
    std::size_t size;
};

inline std::size_t divide_up(std::size_t count, std::size_t part) noexcept {
    return count / part + (count % part != 0 ? 1 : 0);
}

CLEF_INLINE Spans spans_of(std::size_t count, const Shape& shape, const Limits& limits) noexcept {
    const std::size_t tiles = std::max<std::size_t>(divide_up(count, shape.tile_size()), 1);
    std::size_t tiles_per_span = 1;
    if (shape.spans_per_unit > 0) {
        const bool is_short = count <= (shape.path == Path::serial ? longest_single_serial_span : longest_single_span);
        tiles_per_span = is_short ? tiles : divide_up(tiles, limits.compute_units * shape.spans_per_unit);
    }
    const std::size_t size = (std::min)(tiles_per_span, limits.tiles_per_span) * shape.tile_size();
    return {divide_up(count, size), size};
}

} // namespace clef::detail::algorithms
