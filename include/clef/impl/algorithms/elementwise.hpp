// The algorithms in which each element is worked on by itself.
#pragma once

#include <clef/impl/algorithms/call.hpp>
#include <clef/impl/algorithms/operators.hpp>

#include <cmath>

namespace clef::detail::algorithms {

/// Runs a recipe's one kernel over the job's count.
CLEF_INLINE Receipt run_once(const char* action, const Submission& to, const Recipe& recipe, const Job& job) {
    Call call{action, to, recipe};
    call.launch_over_spans("", job);
    return call.finish();
}

/// The type of elements that are only moved. All types of one size and alignment then share a program, and need no
/// feature of the device.
inline ElementType as_bytes(const ElementType& type) noexcept { return {{}, type.size, type.alignment}; }

CLEF_INLINE Receipt transform(const Submission& to, const Range& first, const Range* second, const Range& output,
                              const Formula& formula) {
    const char* const action = "clef::Algorithms::transform";
    const Checks check{action, to.state};
    const Range other = second ? check.leading(*second, "second input", first.count) : Range{first.type};
    const Range target = check.leading(output, "output", first.count);
    const Place written = check.output(target, "output");
    check.apart_or_same(check.input(first, "input"), written);
    if (second) {
        check.apart_or_same(check.input(other, "second input"), written);
    }
    const Recipe recipe{"transform",
                        {Family::elementwise, (std::max)(first.type->size, other.type->size)},
                        &kernel_files::transform,
                        {first.type, other.type, output.type},
                        {map_elements(*output.type, *first.type, second, &formula)},
                        {{"HAS_SECOND", second != nullptr}}};
    return run_once(action, to, recipe, {.first = first, .second = other, .output = target, .count = first.count});
}

CLEF_INLINE Receipt iota(const Submission& to, const Range& output, const NamedValue& first, const NamedValue& step) {
    const char* const action = "clef::Algorithms::iota";
    Checks{action, to.state}.output(output, "output");
    const NamedValue values[] = {first, step};
    const Function map{"map", output.type, {"first + i * step", values}, {&element_type<cl_ulong>, "i"}};
    const Recipe recipe{"iota", {Family::elementwise}, &kernel_files::iota, {.output = output.type}, {map}};
    return run_once(action, to, recipe, {.output = output, .count = output.count});
}

CLEF_INLINE Receipt gather(const Submission& to, const Range& indices, const Range& source, const Range& target) {
    const char* const action = "clef::Algorithms::gather";
    const Checks check{action, to.state};
    const Range output = check.leading(target, "target", indices.count);
    const Place written = check.output(output, "target");
    check.apart(check.input(source, "source"), written);
    check.apart_or_same(check.input(indices, "indices"), written);
    const ElementType bytes = as_bytes(*source.type);
    const Recipe recipe{"gather", {Family::elementwise}, &kernel_files::gather, {indices.type, &bytes, &bytes}};
    return run_once(
        action, to, recipe,
        {.first = indices, .second = source, .output = output, .count = indices.count, .number = source.count});
}

CLEF_INLINE Receipt scatter(const Submission& to, const Range& source, const Range& indices, const Range& target) {
    const char* const action = "clef::Algorithms::scatter";
    const Checks check{action, to.state};
    Job job{.first = check.leading(indices, "range of indices", source.count),
            .second = source,
            .output = target,
            .number = target.count};
    const Place written = check.output(target, "target");
    check.apart(check.input(source, "source"), written);
    check.apart(check.input(job.first, "indices"), written);
    const ElementType bytes = as_bytes(*source.type);
    const Recipe recipe{"scatter", {Family::elementwise}, &kernel_files::scatter, {indices.type, &bytes, &bytes}};
    Call call{action, to, recipe};
    if (source.count == 0 || target.count == 0) {
        return call.finish();
    }
    // If a launch throws, some claims may be left standing, so the memory is then not given back.
    Scratch claims = std::exchange(call.scratch().claims, {});
    call.reserve(claims, target.count * sizeof(cl_uint), NewMemory::zeros);
    job.scratch = claims.buffer.raw();
    // A claim has 32 bits, so a longer source goes in batches.
    for (std::size_t left = source.count; left > 0; left -= job.count) {
        job.count = (std::min)(left, std::size_t{1} << 31);
        call.launch_over_spans("_claim", job);
        call.launch_over_spans("", job);
        job.first.offset += job.count;
        job.second.offset += job.count;
    }
    call.scratch().claims = std::move(claims);
    return call.finish();
}

CLEF_INLINE Receipt random(const Submission& to, const Range& output, const ElementType& lane, cl_ulong seed,
                           List<NamedValue> normal) {
    const bool is_normal = !normal.empty();
    const char* const action = is_normal ? "clef::Algorithms::random_normal" : "clef::Algorithms::random_uniform";
    Checks{action, to.state}.output(output, "output");
    const std::size_t lanes = output.type->size / lane.size;
    Range scalars = output;
    scalars.offset *= lanes;
    scalars.count *= lanes;
    const NamedValue key = named_value("value", seed);
    const Function scale{"map", &lane, {"mean + deviation * x", normal}, {&lane, "x"}};
    const Recipe recipe{
        is_normal ? "random_normal" : "random_uniform",
        {Family::elementwise},
        &kernel_files::random,
        {.output = &lane},
        {constant("seed", key), is_normal ? scale : Function{}},
        {{"OUTPUT_BITS", lane.size * 8}, {"IS_FLOATING", lane.is_floating()}, {"IS_NORMAL", is_normal}}};
    const std::size_t blocks = divide_up(scalars.count, lane.size == 8 ? 2 : 4);
    return run_once(action, to, recipe, {.output = scalars, .count = blocks, .number = scalars.count});
}

CLEF_INLINE Receipt search(const Submission& to, const Range& sorted, const Range& values, const Range& positions,
                           const Search& how) {
    const char* const action =
        how.finds_upper_bound ? "clef::Algorithms::upper_bound" : "clef::Algorithms::lower_bound";
    const Checks check{action, to.state};
    const Range output = check.leading(positions, "output", values.count);
    const Place written = check.output(output, "output");
    check.apart(check.input(sorted, "sorted range"), written);
    check.apart_or_same(check.input(values, "values"), written);
    const bool is_signed = output.type->value().family == ValueType::Family::signed_integer;
    if (const std::size_t bits = output.type->size * 8 - (is_signed ? 1 : 0);
        bits < 64 && cl_ulong{sorted.count} >> bits != 0) {
        fail(action, ErrorCode::invalid_value, "a position of type ", users_name_of(*output.type), " can't count to ",
             sorted.count);
    }
    const Recipe recipe{how.finds_upper_bound ? "upper_bound" : "lower_bound",
                        {Family::elementwise},
                        &kernel_files::search,
                        {values.type, sorted.type, output.type},
                        {precedes(action, how.comparison, *sorted.type, how.order, NanIs::greatest)},
                        {{"FINDS_UPPER_BOUND", how.finds_upper_bound}}};
    return run_once(
        action, to, recipe,
        {.first = values, .second = sorted, .output = output, .count = values.count, .number = sorted.count});
}

inline constexpr const char* histogram_action = "clef::Algorithms::histogram";

CLEF_INLINE Receipt count_in_bins(const Submission& to, const Range& values, const Range& bins, const Formula& formula,
                                  bool is_users) {
    const Checks check{histogram_action, to.state};
    check.apart(check.input(values, "input"), check.output(bins, "range of bins"));
    const Function map{"map", &element_type<cl_long>, formula, {values.type, "x"}, {}, is_users};
    const Recipe recipe{
        "histogram", {Family::histogram}, &kernel_files::histogram, {.first = values.type, .output = bins.type}, {map}};
    Call call{histogram_action, to, recipe};
    call.launch_over_spans("_clear", {.output = bins, .count = bins.count});
    call.launch_over_spans("", {.first = values, .output = bins, .count = values.count, .number = bins.count});
    return call.finish();
}

CLEF_INLINE Receipt histogram(const Submission& to, const Range& values, const Range& bins, const Formula* formula) {
    return count_in_bins(to, values, bins, formula ? *formula : "x", formula != nullptr);
}

/// The least Real that is at least `bound`, so that a comparison with it agrees with one with `bound`.
template <class Real>
Real rounded_up(double bound) noexcept {
    const auto nearest = static_cast<Real>(bound);
    return nearest < bound ? std::nextafter(nearest, std::numeric_limits<Real>::infinity()) : nearest;
}

template <class Real>
Receipt count_reals_in_bins(const Submission& to, const Range& values, const Range& bins, double low, double high) {
    const double scale = static_cast<double>(bins.count) / (high - low);
    if (const double largest = -std::numeric_limits<Real>::lowest();
        low < -largest || high > largest || high - low > largest || scale > largest) {
        fail(histogram_action, ErrorCode::invalid_value, "the bins are too wide or too narrow for a ",
             users_name_of(*values.type));
    }
    const NamedValue bounds[] = {named_value("low", rounded_up<Real>(low)), named_value("high", rounded_up<Real>(high)),
                                 named_value("scale", static_cast<Real>(scale)),
                                 named_value("last", static_cast<cl_long>(bins.count) - 1)};
    return count_in_bins(to, values, bins, {"x >= low && x < high ? min((long)((x - low) * scale), last) : -1", bounds},
                         false);
}

CLEF_INLINE Receipt even_histogram(const Submission& to, const Range& values, const Range& bins, double low,
                                   double high) {
    if (!(low < high)) {
        fail(histogram_action, ErrorCode::invalid_value, "its low bound must be less than its high one");
    }
    if (values.type->is_floating()) {
        return values.type->size == sizeof(float) ? count_reals_in_bins<float>(to, values, bins, low, high)
                                                  : count_reals_in_bins<double>(to, values, bins, low, high);
    }
    // The products below then stay under 2^64.
    if (low != std::floor(low) || high != std::floor(high) || low < -0x1p32 || high > 0x1p32 || bins.count > 1U << 31) {
        fail(histogram_action, ErrorCode::invalid_value,
             "for integers, the bounds must be whole numbers within 2^32 of zero, with at most 2^31 bins");
    }
    const NamedValue bounds[] = {named_value("low", static_cast<cl_long>(low)),
                                 named_value("high", static_cast<cl_long>(high)),
                                 named_value("bins", cl_ulong{bins.count})};
    return count_in_bins(to, values, bins,
                         {"x >= low && x < high ? (long)((x - low) * bins / (high - low)) : -1", bounds}, false);
}

} // namespace clef::detail::algorithms
