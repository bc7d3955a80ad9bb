// The radix sort: a pass for each byte of the keys, back and forth between the range and a copy.
#pragma once

#include <clef/impl/algorithms/elementwise.hpp>

#include <bit>

namespace clef::detail::algorithms {

inline constexpr std::size_t radix = 256;

/// What sort_digits.cl needs to see keys as unsigned integers in the wanted order.
struct KeyBits {
    NamedValue flip;
    /// The key that sorts last.
    NamedValue last_key;
};

template <class Bits>
KeyBits key_bits_as(const ElementType& key, Order order) {
    constexpr auto all = static_cast<Bits>(-1);
    constexpr auto sign = static_cast<Bits>(all ^ (all >> 1));
    const Bits sign_flip = key.value().family == ValueType::Family::signed_integer ? sign : Bits{0};
    const auto flip = static_cast<Bits>(order == Order::descending ? ~sign_flip : sign_flip);
    auto last_key = static_cast<Bits>(~flip);
    if constexpr (sizeof(Bits) >= sizeof(float)) {
        if (key.is_floating() && order == Order::descending) {
            using Real = std::conditional_t<sizeof(Bits) == sizeof(float), float, double>;
            last_key = std::bit_cast<Bits>(-std::numeric_limits<Real>::infinity());
        }
    }
    return {named_value("value", flip), named_value("value", last_key)};
}

CLEF_INLINE KeyBits key_bits_of(const ElementType& key, Order order) {
    switch (key.size) {
    case 1:
        return key_bits_as<cl_uchar>(key, order);
    case 2:
        return key_bits_as<cl_ushort>(key, order);
    case 4:
        return key_bits_as<cl_uint>(key, order);
    default:
        return key_bits_as<cl_ulong>(key, order);
    }
}

/// The bytes of the tables that a path's kernels describe.
CLEF_INLINE std::size_t table_bytes_of(const Shape& shape, const Spans& spans, std::size_t count, std::size_t passes,
                                       std::size_t index_size) noexcept {
    const std::size_t tile_tables = divide_up(count, shape.tile_size()) * radix * sizeof(cl_uint);
    switch (shape.path) {
    case Path::serial:
        return spans.count * radix * index_size;
    case Path::portable:
        return spans.count * (2 * radix + 1) * index_size + tile_tables;
    default:
        return (32 + passes * radix) * sizeof(cl_uint) + tile_tables;
    }
}

/// Queues every pass. The first goes from the job's inputs to its outputs, and each later one back again.
CLEF_INLINE void launch_passes(Call& call, Job job, std::size_t passes) {
    const Path path = call.shape().path;
    const std::size_t tiles = divide_up(job.count, call.shape().tile_size());
    if (path != Path::serial && tiles == 1) {
        call.launch("_small", 1, job);
        return;
    }
    const Spans spans = call.spans(job.count);
    job.span_size = spans.size;
    if (path == Path::look_back) {
        call.clear(call.scratch().tables, table_bytes_of(call.shape(), spans, 0, passes, 0));
    }
    for (job.number = 0; job.number < passes; ++job.number) {
        if (path != Path::look_back || job.number == 0) {
            call.launch("_count", spans.count, job);
        }
        if (path == Path::portable && spans.count > few_spans) {
            call.launch("_places", radix, job);
        }
        call.launch("", path == Path::serial ? spans.count : tiles, job);
        std::swap(job.first, job.output);
        std::swap(job.second, job.second_output);
    }
}

CLEF_INLINE Receipt sort(const Submission& to, const Range& keys, const Range* values, Order order) {
    const char* const action = values ? "clef::Algorithms::sort_by_key" : "clef::Algorithms::sort";
    const Checks check{action, to.state};
    Job job{.first = keys, .count = keys.count};
    check.input(keys, "range of keys");
    const Place key_place = check.output(keys, "range of keys");
    if (values) {
        job.second = check.leading(*values, "range of values", keys.count);
        check.input(job.second, "range of values");
        check.apart(key_place, check.output(job.second, "range of values"));
    }

    const KeyBits bits = key_bits_of(*keys.type, order);
    const ElementType* const key = bits.flip.type;
    const ElementType value = values ? as_bytes(*values->type) : *key;
    const bool stages_values = values != nullptr && value.size <= largest_staged_value && value.size == value.alignment;
    const std::size_t index_size = keys.count >> 31 == 0 ? sizeof(cl_uint) : sizeof(cl_ulong);
    // The result has no use here, so its type is that of the keys, which the device must have.
    const Recipe recipe{values ? "sort_by_key" : "sort",
                        {stages_values ? Family::sort_pairs : Family::sort_keys,
                         (std::max)(key->size, stages_values ? value.size : 0), 0, keys.count >> 30 == 0},
                        &kernel_files::sort_digits,
                        {key, &value, key, &value, keys.type},
                        {constant("flip", bits.flip), constant("last_key", bits.last_key)},
                        {{"KEY_BITS", key->size * 8},
                         {"IS_FLOATING", keys.type->is_floating()},
                         {"HAS_VALUES", values != nullptr},
                         {"STAGES_VALUES", stages_values},
                         {"INDEX_BITS", index_size * 8}}};
    Call call{action, to, recipe};
    if (keys.count < 2) {
        return call.finish();
    }

    const std::size_t passes = key->size;
    ScratchMemory& scratch = call.scratch();
    call.reserve(scratch.tables, table_bytes_of(call.shape(), call.spans(keys.count), keys.count, passes, index_size));
    job.scratch = scratch.tables.buffer.raw();
    call.reserve(scratch.elements, keys.count * key->size);
    job.output = scratch.elements.as_range(key, keys.count);
    if (values) {
        call.reserve(scratch.values, keys.count * value.size);
        job.second_output = scratch.values.as_range(&value, keys.count);
    }
    if (passes % 2 != 0) {
        // The last pass must end in the user's range.
        call.launch_over_spans("_copy", job);
        std::swap(job.first, job.output);
        std::swap(job.second, job.second_output);
    }
    launch_passes(call, job, passes);
    return call.finish();
}

} // namespace clef::detail::algorithms
