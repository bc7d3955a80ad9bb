// The algorithms in which each element needs the sum of all before it: the scans, and those that select.
#pragma once

#include <clef/impl/algorithms/reduce.hpp>

namespace clef::detail::algorithms {

/// Queues the kernel of scan.cl or select.cl, and first whatever its carry needs.
CLEF_INLINE void launch_scan(Call& call, Job job, std::size_t sum_size) {
    if (job.count == 0) {
        return;
    }
    ScratchMemory& scratch = call.scratch();
    if (call.shape().path == Path::look_back) {
        const std::size_t tiles = divide_up(job.count, call.shape().tile_size());
        // A tag has 31 bits for the launch's number, of which 0 is that of new memory.
        if (scratch.last_launch == INT32_MAX) {
            scratch.last_launch = 0;
            scratch.statuses = {};
        }
        call.reserve(scratch.statuses, 128 + tiles * 32, NewMemory::zeros);
        job.scratch = scratch.statuses.buffer.raw();
        job.number = ++scratch.last_launch;
        call.launch("", tiles, job);
        return;
    }
    const Spans spans = call.spans(job.count);
    call.reserve(scratch.tables, spans.count * sum_size);
    job.scratch = scratch.tables.buffer.raw();
    job.span_size = spans.size;
    // Nothing comes after the last span, so its sum isn't needed.
    call.launch("_spans", spans.count - 1, job);
    call.launch("", spans.count, job);
}

CLEF_INLINE Receipt scan(const Submission& to, const Range& input, const Range& output, bool is_exclusive,
                         const NamedValue* initial, const Combiner& combiner) {
    const char* const action = is_exclusive ? "clef::Algorithms::exclusive_scan" : "clef::Algorithms::inclusive_scan";
    const Checks check{action, to.state};
    const Range target = check.leading(output, "output", input.count);
    check.apart_or_same(check.input(input, "input"), check.output(target, "output"));
    const ElementType& sum = *output.type;
    const Recipe recipe{is_exclusive ? "exclusive_scan" : "inclusive_scan",
                        {Family::scan, sum.size, sum.size, is_exact(sum) && sum.size <= largest_look_back_sum},
                        &kernel_files::sum_of_values,
                        {.first = input.type, .second = input.type, .output = &sum, .result = &sum},
                        {map_elements(sum, *input.type, nullptr, nullptr), combine(action, combiner, sum),
                         initial ? constant("initial", *initial) : Function{}},
                        {{"COMMUTES", combiner.built_in.has_value()},
                         {"HAS_INITIAL", initial != nullptr},
                         {"IS_EXCLUSIVE", is_exclusive},
                         {"IS_FLOATING", sum.is_floating()},
                         {"READS_FOURS", is_scalar(*input.type)}}};
    Call call{action, to, recipe};
    launch_scan(call, {.first = input, .output = target, .count = input.count}, sum.size);
    return call.finish();
}

/// Throws unless outputs of `room` elements can hold all that the job gives. If they are shorter than its input, that
/// takes a count.
CLEF_INLINE void check_room(const char* action, const Submission& to, const Recipe& recipe, const Job& job,
                            std::size_t room) {
    if (room >= job.count) {
        return;
    }
    if (to.is_async) {
        fail(action, ErrorCode::invalid_value, "the output has ", room,
             " elements; through async() it needs the input's ", job.count, ", since all of those may be kept");
    }
    std::size_t needed = 0;
    reduce_to_size(action, to, recipe, job, &needed);
    if (needed > room) {
        fail(action, ErrorCode::invalid_value, "the output has ", room, " elements, and needs ", needed);
    }
}

/// The part of an output that an algorithm over `count` elements may write.
inline Range at_most(Range output, std::size_t count) noexcept {
    output.count = (std::min)(output.count, count);
    return output;
}

CLEF_INLINE Receipt reduce_by_key(const Submission& to, const KeyedRanges& input, const KeyedRanges& output,
                                  const Combiner& combiner, const Formula* equality, std::size_t* count) {
    const char* const action = "clef::Algorithms::reduce_by_key";
    const Checks check{action, to.state};
    Job job{.first = input.keys,
            .second = check.leading(input.values, "range of values", input.keys.count),
            .output = at_most(output.keys, input.keys.count),
            .second_output = at_most(output.values, input.keys.count),
            .count = input.keys.count};
    const Place written[] = {check.output(job.output, "output of keys"),
                             check.output(job.second_output, "output of values")};
    check.apart(written[0], written[1]);
    for (const Place& read : {check.input(job.first, "keys"), check.input(job.second, "values")}) {
        check.apart(read, written[0]);
        check.apart(read, written[1]);
    }
    const ElementType& sum = *output.values.type;
    const std::size_t sum_size = size_behind_count(sum);
    const Recipe recipe{"reduce_by_key",
                        {Family::scan, sum_size, sum_size, is_exact(sum) && sum_size <= largest_look_back_sum},
                        &kernel_files::sum_of_runs,
                        {job.first.type, job.second.type, job.output.type, &sum, &element_type<std::size_t>},
                        {{"map", &sum, "x", {job.second.type, "x"}},
                         combine(action, combiner, sum),
                         are_equal(action, equality, *job.first.type)},
                        {{"IS_EXCLUSIVE", false}, {"COMMUTES", false}}};
    check_room(action, to, recipe, job, (std::min)(job.output.count, job.second_output.count));
    Call call{action, to, recipe};
    *count = 0;
    if (job.count == 0) {
        return call.finish();
    }
    job.result = call.reserve_result(element_type<std::size_t>);
    launch_scan(call, job, sum_size);
    return call.finish_with_result(count);
}

/// Runs copy_if or unique, whichever has this function for sum_of_kept.cl.
CLEF_INLINE Receipt select(const char* action, const Submission& to, const Range& input, const Range& output,
                           const Function& test, std::size_t* count) {
    const Checks check{action, to.state};
    Job job{.first = input, .output = at_most(output, input.count), .count = input.count};
    const bool is_in_place = check.apart_or_same(check.input(input, "input"), check.output(job.output, "output"));
    const bool drops_repeats = test.second.type != nullptr;
    const Recipe recipe{drops_repeats ? "unique" : "copy_if",
                        {Family::select, input.type->size, sizeof(cl_ulong), true},
                        &kernel_files::sum_of_kept,
                        {.first = input.type, .output = input.type, .result = &element_type<std::size_t>},
                        {test},
                        {{"COMMUTES", true}, {"DROPS_REPEATS", drops_repeats}}};
    check_room(action, to, recipe, job, job.output.count);
    Call call{action, to, recipe};
    *count = 0;
    if (job.count == 0) {
        return call.finish();
    }
    job.result = call.reserve_result(element_type<std::size_t>);
    if (is_in_place) {
        // A group would write over elements that an earlier one has yet to read.
        call.reserve(call.scratch().elements, input.count * input.type->size);
        job.first = call.scratch().elements.as_range(input.type, input.count);
        call.launch_over_spans("_copy", {.first = input, .output = job.first, .count = input.count});
    }
    launch_scan(call, job, sizeof(cl_ulong));
    return call.finish_with_result(count);
}

CLEF_INLINE Receipt copy_if(const Submission& to, const Range& input, const Range& output, const Formula& predicate,
                            std::size_t* count) {
    return select("clef::Algorithms::copy_if", to, input, output, keeps(predicate, *input.type), count);
}

CLEF_INLINE Receipt unique(const Submission& to, const Range& input, const Range& output, const Formula* equality,
                           std::size_t* count) {
    const char* const action = "clef::Algorithms::unique";
    return select(action, to, input, output, are_equal(action, equality, *input.type), count);
}

} // namespace clef::detail::algorithms
