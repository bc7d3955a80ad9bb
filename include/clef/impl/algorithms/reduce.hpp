// The algorithms that add a range up to one value.
#pragma once

#include <clef/impl/algorithms/call.hpp>
#include <clef/impl/algorithms/operators.hpp>

namespace clef::detail::algorithms {

inline bool is_scalar(const ElementType& type) noexcept { return type.is_numeric() && type.value().lanes == 1; }

/// The size of a struct of a ulong and one more member.
inline std::size_t size_behind_count(const ElementType& member) noexcept {
    const std::size_t alignment = (std::max)(member.alignment, sizeof(cl_ulong));
    return alignment + divide_up(member.size, alignment) * alignment;
}

/// Queues the kernels of reduce.cl, which leave the job's total in its result. `spans_suffix` is that of the first.
CLEF_INLINE void launch_reduction(Call& call, std::string_view spans_suffix, Job job, std::size_t sum_size) {
    const Spans spans = call.spans(job.count);
    call.reserve(call.scratch().tables, std::max<std::size_t>(spans.count, 1) * sum_size);
    job.scratch = call.scratch().tables.buffer.raw();
    job.span_size = spans.size;
    job.number = spans.count;
    const bool ends_in_last_group = spans_suffix.empty() && call.shape().path == Path::look_back;
    if (ends_in_last_group && spans.count > 1) {
        call.reserve(call.scratch().statuses, sizeof(cl_uint), NewMemory::zeros);
        job.second_output = call.scratch().statuses.as_range(&element_type<cl_uint>, 1);
    }
    call.launch(spans_suffix, spans.count, job);
    if (spans.count == 0 || (spans.count > 1 && !ends_in_last_group)) {
        call.launch("_total", 1, job);
    }
}

/// Runs a reduction whose result is a count or an index, and is 0 for no elements.
CLEF_INLINE Receipt reduce_to_size(const char* action, const Submission& to, const Recipe& recipe, Job job,
                                   std::size_t* size) {
    Call call{action, to, recipe};
    *size = 0;
    if (job.count == 0) {
        return call.finish();
    }
    job.result = call.reserve_result(element_type<std::size_t>);
    launch_reduction(call, recipe.needs.family == Family::reduce ? "" : "_spans", job, recipe.needs.sum_size);
    return call.finish_with_result(size);
}

CLEF_INLINE Receipt reduce(const Submission& to, const Summands& summands, const NamedValue& initial,
                           const Combiner& combiner, const Destination& destination) {
    const char* action = destination.on_device ? "clef::Algorithms::reduce_into" : "clef::Algorithms::reduce";
    action = summands.formula ? "clef::Algorithms::transform_reduce" : action;
    const Checks check{action, to.state};
    Job job{.first = summands.first, .second = {summands.first.type}, .count = summands.first.count};
    check.input(job.first, "input");
    if (summands.second) {
        job.second = check.leading(*summands.second, "second input", job.count);
        check.input(job.second, "second input");
    }
    if (destination.on_device) {
        job.result = check.leading(*destination.on_device, "output", 1);
        check.output(job.result, "output");
    }
    const ElementType& sum = *initial.type;
    const Recipe recipe{summands.formula ? "transform_reduce" : "reduce",
                        {Family::reduce, sum.size, sum.size, true, !combiner.built_in},
                        &kernel_files::sum_of_values,
                        {.first = job.first.type, .second = job.second.type, .result = &sum},
                        {map_elements(sum, *job.first.type, summands.second, summands.formula),
                         combine(action, combiner, sum), constant("initial", initial)},
                        {{"COMMUTES", combiner.built_in.has_value()},
                         {"HAS_INITIAL", true},
                         {"IS_FLOATING", sum.is_floating()},
                         {"READS_FOURS", summands.second == nullptr && is_scalar(*job.first.type)}}};
    Call call{action, to, recipe};
    if (destination.on_host) {
        job.result = call.reserve_result(sum);
    }
    launch_reduction(call, "", job, sum.size);
    return destination.on_host ? call.finish_with_result(destination.on_host) : call.finish();
}

/// The function `keeps` of sum_of_kept.cl.
inline Function keeps(const Formula& predicate, const ElementType& type) {
    return {"keeps", nullptr, predicate, {&type, "x"}, {}, true};
}

CLEF_INLINE Receipt count_if(const Submission& to, const Range& values, const Formula& predicate, std::size_t* count) {
    const char* const action = "clef::Algorithms::count_if";
    Checks{action, to.state}.input(values, "input");
    const Recipe recipe{"count_if",
                        {Family::reduce, values.type->size, sizeof(cl_ulong), true, false},
                        &kernel_files::sum_of_kept,
                        {.first = values.type, .result = &element_type<std::size_t>},
                        {keeps(predicate, *values.type)},
                        {{"COMMUTES", true}}};
    return reduce_to_size(action, to, recipe, {.first = values, .count = values.count}, count);
}

CLEF_INLINE Receipt find_extreme(const Submission& to, const Range& values, bool finds_largest,
                                 const Formula* comparison, std::size_t* index) {
    const char* const action = finds_largest ? "clef::Algorithms::max_element" : "clef::Algorithms::min_element";
    Checks{action, to.state}.input(values, "input");
    const NanIs nan = finds_largest ? NanIs::least : NanIs::greatest;
    const Recipe recipe{finds_largest ? "max_element" : "min_element",
                        {Family::reduce, values.type->size, size_behind_count(*values.type), true, false},
                        &kernel_files::sum_of_extremes,
                        {.first = values.type, .result = &element_type<std::size_t>},
                        {precedes(action, comparison, *values.type, Order::ascending, nan)},
                        {{"COMMUTES", true}, {"FINDS_LARGEST", finds_largest}}};
    return reduce_to_size(action, to, recipe, {.first = values, .count = values.count}, index);
}

} // namespace clef::detail::algorithms
