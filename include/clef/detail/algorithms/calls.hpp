// The algorithms, over operands without C++ types. Each checks its operands and builds its program before it queues
// anything, gives the event of its last command if the submission is async, and throws if it fails.
#pragma once

#include <clef/detail/algorithms/operands.hpp>
#include <clef/queue.hpp>

namespace clef {
class ProgramCache;
} // namespace clef

namespace clef::detail::algorithms {

/// The queue, the programs and the scratch memory of an Algorithms.
struct State;

/// Whom an algorithm is for, and what it waits for.
struct Submission {
    State& state;
    List<cl_event> waits{};
    bool is_async = false;
};

using Receipt = Handle<cl_event>;

/// Where a reduction's value goes: to an element on the device, or else to the host. Unless the submission is async,
/// it has reached the host when the algorithm returns.
struct Destination {
    const Range* on_device = nullptr;
    void* on_host = nullptr;
};

/// With one input, `second` is null.
Receipt transform(const Submission& to, const Range& first, const Range* second, const Range& output,
                  const Formula& formula);
Receipt iota(const Submission& to, const Range& output, const NamedValue& first, const NamedValue& step);
Receipt gather(const Submission& to, const Range& indices, const Range& source, const Range& target);
Receipt scatter(const Submission& to, const Range& source, const Range& indices, const Range& target);

/// `lane` is the type of the output's scalars. For uniform numbers `normal` is empty, and else it holds `mean` and
/// `deviation`.
Receipt random(const Submission& to, const Range& output, const ElementType& lane, cl_ulong seed,
               List<NamedValue> normal);

/// Where each value belongs in a sorted range. Without a comparison, the range is in the order that sort() gives.
struct Search {
    bool finds_upper_bound;
    Order order;
    const Formula* comparison;
};

Receipt search(const Submission& to, const Range& sorted, const Range& values, const Range& positions,
               const Search& how);

/// With no formula, the elements themselves are the bins' indices.
Receipt histogram(const Submission& to, const Range& values, const Range& bins, const Formula* formula);
Receipt even_histogram(const Submission& to, const Range& values, const Range& bins, double low, double high);

/// What a reduction adds up. With no formula it is the elements themselves. `initial` has the sum's type.
struct Summands {
    const Range& first;
    const Range* second = nullptr;
    const Formula* formula = nullptr;
};

Receipt reduce(const Submission& to, const Summands& summands, const NamedValue& initial, const Combiner& combiner,
               const Destination& destination);
Receipt count_if(const Submission& to, const Range& values, const Formula& predicate, std::size_t* count);
Receipt find_extreme(const Submission& to, const Range& values, bool finds_largest, const Formula* comparison,
                     std::size_t* index);

/// An exclusive scan must have an initial value.
Receipt scan(const Submission& to, const Range& input, const Range& output, bool is_exclusive,
             const NamedValue* initial, const Combiner& combiner);

struct KeyedRanges {
    const Range& keys;
    const Range& values;
};

Receipt reduce_by_key(const Submission& to, const KeyedRanges& input, const KeyedRanges& output,
                      const Combiner& combiner, const Formula* equality, std::size_t* count);
Receipt copy_if(const Submission& to, const Range& input, const Range& output, const Formula& predicate,
                std::size_t* count);
Receipt unique(const Submission& to, const Range& input, const Range& output, const Formula* equality,
               std::size_t* count);

/// `values` may be null.
Receipt sort(const Submission& to, const Range& keys, const Range* values, Order order);

} // namespace clef::detail::algorithms
