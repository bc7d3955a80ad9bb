// Reduce, scan, sort and their kin, on any device.
#pragma once

#include <clef/algorithm_options.hpp>
#include <clef/clef.hpp>
#include <clef/detail/algorithms/calls.hpp>
#include <clef/expression.hpp>
#include <clef/pending_value.hpp>

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace clef {
namespace detail {

/// What an algorithm that works out a value returns: that value, for which it waits, and through async() a
/// PendingValue.
template <class Completion, class T>
using ValueResult = std::conditional_t<std::is_void_v<Completion>, T, PendingValue<T>>;

/// The type of a range's elements.
template <class Part>
using ValueOf = typename Part::value_type;

/// The algorithms of an Algorithms and of its async(). `Completion` is what most of them return: void on an Algorithms,
/// and an Event through async().
///
/// Only those that return a value wait. Each throws Error, before it writes anything, if an output is too short or
/// overlaps an input in a way that it can't allow, a buffer is another context's, or the device lacks doubles; and
/// BuildError if an expression doesn't compile.
template <class Self, class Completion>
class AlgorithmCalls {
public:
    // Element by element

    /// `output[i]` becomes the expression of `x = input[i]`. The output may be the input.
    template <DeviceRange Input, DeviceRange Output>
    Completion transform(const Input& input, const Output& output, const Formula& expression) const {
        return complete(
            algorithms::transform(to(), algorithms::range(input), nullptr, algorithms::range(output), expression));
    }

    /// `output[i]` becomes the expression of `a = first[i]` and `b = second[i]`. The output may be either input.
    template <DeviceRange First, DeviceRange Second, DeviceRange Output>
    Completion transform(const First& first, const Second& second, const Output& output,
                         const Formula& expression) const {
        const algorithms::Range other = algorithms::range(second);
        return complete(
            algorithms::transform(to(), algorithms::range(first), &other, algorithms::range(output), expression));
    }

    /// `output[i]` becomes `first + i * step`.
    template <DeviceRange Output>
        requires std::is_arithmetic_v<ValueOf<Output>>
    Completion iota(const Output& output, ValueOf<Output> first = 0, ValueOf<Output> step = 1) const {
        return complete(algorithms::iota(to(), algorithms::range(output), algorithms::named_value("first", first),
                                         algorithms::named_value("step", step)));
    }

    /// `target[i] = source[indices[i]]`, for elements of any type. Where an index is out of range, the target's element
    /// stays as it is.
    template <DeviceRange Indices, DeviceRange Source, DeviceRange Target>
    Completion gather(const Indices& indices, const Source& source, const Target& target) const {
        algorithms::check_same_elements<Source, Target>();
        return complete(algorithms::gather(to(), algorithms::index_range(indices), algorithms::opaque_range(source),
                                           algorithms::opaque_range(target)));
    }

    /// `target[indices[i]] = source[i]`, for elements of any type. An index that is out of range is passed over, and of
    /// those that repeat the last wins.
    template <DeviceRange Source, DeviceRange Indices, DeviceRange Target>
    Completion scatter(const Source& source, const Indices& indices, const Target& target) const {
        algorithms::check_same_elements<Source, Target>();
        return complete(algorithms::scatter(to(), algorithms::opaque_range(source), algorithms::index_range(indices),
                                            algorithms::opaque_range(target)));
    }

    /// Fills numbers or vectors with uniform random numbers: floating-point ones from 0 to below 1, and integers over
    /// their whole range. Element i depends only on the seed and on i, on every device.
    template <DeviceRange Output>
        requires algorithms::Numeric<ValueOf<Output>>
    Completion random_uniform(const Output& output, cl_ulong seed) const {
        using Lane = typename algorithms::LaneOf<ValueOf<Output>>::Type;
        return complete(algorithms::random(to(), algorithms::range(output), algorithms::element_type<Lane>, seed, {}));
    }

    /// Fills floating-point numbers or vectors with normal random numbers. Devices may differ in their last bits.
    template <DeviceRange Output, class Lane = typename algorithms::LaneOf<ValueOf<Output>>::Type>
        requires std::is_floating_point_v<Lane>
    Completion random_normal(const Output& output, cl_ulong seed, std::type_identity_t<Lane> mean = 0,
                             std::type_identity_t<Lane> deviation = 1) const {
        return complete(algorithms::random(
            to(), algorithms::range(output), algorithms::element_type<Lane>, seed,
            {algorithms::named_value("mean", mean), algorithms::named_value("deviation", deviation)}));
    }

    // Reductions

    /// The sum of the elements, or their product, least, greatest and so on. With none it is the operator's identity.
    template <DeviceRange Input>
    [[nodiscard]] ValueResult<Completion, ValueOf<Input>> reduce(const Input& input,
                                                                 Operator operation = op::plus) const {
        return reduce_as({algorithms::range(input)}, algorithms::identity_of<ValueOf<Input>>(operation), operation);
    }

    /// The initial value and the elements, combined in their order. Numbers are added up in the wider of the two types.
    template <DeviceRange Input, InitialValue Initial,
              class Sum = typename algorithms::SumOf<ValueOf<Input>, Initial>::Type>
    [[nodiscard]] ValueResult<Completion, Sum> reduce(const Input& input, const Initial& initial,
                                                      const Combiner& operation = op::plus) const {
        return reduce_as({algorithms::range(input)}, static_cast<Sum>(initial), operation);
    }

    template <DeviceRange Input>
    void reduce(const Input&, const Formula&) const = delete; // Put an initial value before the expression.

    /// Reduces as reduce() does, in the output's type, and leaves the value in its first element. It doesn't wait.
    template <DeviceRange Input, DeviceRange Output>
    Completion reduce_into(const Input& input, const Output& output, Operator operation = op::plus) const {
        return reduce_into(input, output, algorithms::identity_of<ValueOf<Output>>(operation), operation);
    }
    template <DeviceRange Input, DeviceRange Output>
    Completion reduce_into(const Input& input, const Output& output, const ValueOf<Output>& initial,
                           const Combiner& operation = op::plus) const {
        const algorithms::Range target = algorithms::range(output);
        return complete(algorithms::reduce(to(), {algorithms::range(input)}, algorithms::named_value("value", initial),
                                           operation, {&target}));
    }

    /// Reduces the expression of each element `x`, in the elements' type.
    template <DeviceRange Input>
    [[nodiscard]] ValueResult<Completion, ValueOf<Input>>
    transform_reduce(const Input& input, const Formula& expression, Operator operation = op::plus) const {
        return transform_reduce(input, expression, algorithms::identity_of<ValueOf<Input>>(operation), operation);
    }

    /// Reduces the expression of each element `x`, in the initial value's type.
    template <DeviceRange Input, InitialValue Sum>
    [[nodiscard]] ValueResult<Completion, Sum> transform_reduce(const Input& input, const Formula& expression,
                                                                const Sum& initial,
                                                                const Combiner& operation = op::plus) const {
        return reduce_as({algorithms::range(input), nullptr, &expression}, initial, operation);
    }

    /// Reduces the expression of each pair `a` and `b`, in the initial value's type: "a * b" is a dot product.
    template <DeviceRange First, DeviceRange Second, InitialValue Sum = ValueOf<First>>
    [[nodiscard]] ValueResult<Completion, Sum> transform_reduce(const First& first, const Second& second,
                                                                const Formula& expression, const Sum& initial = {},
                                                                const Combiner& operation = op::plus) const {
        const algorithms::Range other = algorithms::range(second);
        return reduce_as({algorithms::range(first), &other, &expression}, initial, operation);
    }

    /// How many elements `x` the expression is true of.
    template <DeviceRange Input>
    [[nodiscard]] ValueResult<Completion, std::size_t> count_if(const Input& input, const Formula& predicate) const {
        return answer<std::size_t>(
            [&](std::size_t* count) { return algorithms::count_if(to(), algorithms::range(input), predicate, count); });
    }

    /// The index of the first least element, or 0 if there are none. A NaN is passed over, unless all are. Vectors and
    /// structs need an expression that says whether `a` is less than `b`.
    template <DeviceRange Input>
    [[nodiscard]] ValueResult<Completion, std::size_t> min_element(const Input& input,
                                                                   const std::optional<Formula>& less = {}) const {
        return extreme(algorithms::range(input), false, less);
    }

    /// The index of the first greatest element, as for min_element().
    template <DeviceRange Input>
    [[nodiscard]] ValueResult<Completion, std::size_t> max_element(const Input& input,
                                                                   const std::optional<Formula>& less = {}) const {
        return extreme(algorithms::range(input), true, less);
    }

    /// `bins[k]` becomes the number of elements that are k. One that is out of range is not counted.
    template <DeviceRange Input, DeviceRange Bins>
    Completion histogram(const Input& indices, const Bins& bins) const {
        return complete(algorithms::histogram(to(), algorithms::index_range(indices), bin_range(bins), nullptr));
    }

    /// `bins[k]` becomes the number of elements `x` for which the expression, an integer, is k.
    template <DeviceRange Input, DeviceRange Bins>
    Completion histogram(const Input& input, const Bins& bins, const Formula& bin) const {
        return complete(algorithms::histogram(to(), algorithms::range(input), bin_range(bins), &bin));
    }

    /// Counts numbers in bins of equal width, from `low` to below `high`. Others, and a NaN, are not counted.
    template <DeviceRange Input, DeviceRange Bins>
        requires std::is_floating_point_v<ValueOf<Input>> ||
                 (std::is_integral_v<ValueOf<Input>> && sizeof(ValueOf<Input>) <= 4)
    Completion histogram(const Input& input, const Bins& bins, double low, double high) const {
        return complete(algorithms::even_histogram(to(), algorithms::range(input), bin_range(bins), low, high));
    }

    // Scans

    /// `output[i]` becomes the elements up to and with `input[i]`, combined in their order and in the output's type.
    /// The output may be the input.
    template <DeviceRange Input, DeviceRange Output>
    Completion inclusive_scan(const Input& input, const Output& output, const Combiner& operation = op::plus) const {
        return complete(
            algorithms::scan(to(), algorithms::range(input), algorithms::range(output), false, nullptr, operation));
    }

    /// The same, with an initial value before the first element.
    template <DeviceRange Input, DeviceRange Output>
    Completion inclusive_scan(const Input& input, const Output& output, const Combiner& operation,
                              const ValueOf<Output>& initial) const {
        return scan_from(algorithms::range(input), algorithms::range(output), false, initial, operation);
    }

    /// `output[i]` becomes the initial value and the elements before `input[i]`, combined in their order and in the
    /// output's type. By default that value is the operator's identity. The output may be the input.
    template <DeviceRange Input, DeviceRange Output>
    Completion exclusive_scan(const Input& input, const Output& output, Operator operation = op::plus) const {
        return exclusive_scan(input, output, algorithms::identity_of<ValueOf<Output>>(operation), operation);
    }
    template <DeviceRange Input, DeviceRange Output>
    Completion exclusive_scan(const Input& input, const Output& output, const ValueOf<Output>& initial,
                              const Combiner& operation = op::plus) const {
        return scan_from(algorithms::range(input), algorithms::range(output), true, initial, operation);
    }

    /// Gives each run of equal keys one element of the outputs: its first key, and its values combined. Returns the
    /// number of runs. Keys that are structs need an expression that says whether `a` equals `b`. See copy_if() for the
    /// outputs' size.
    template <DeviceRange Keys, DeviceRange Values, DeviceRange OutputKeys, DeviceRange OutputValues>
    ValueResult<Completion, std::size_t> reduce_by_key(const Keys& keys, const Values& values,
                                                       const OutputKeys& output_keys, const OutputValues& output_values,
                                                       const Combiner& operation = op::plus,
                                                       const std::optional<Formula>& equal = {}) const {
        algorithms::check_same_elements<Keys, OutputKeys>();
        return answer<std::size_t>([&](std::size_t* count) {
            return algorithms::reduce_by_key(to(), {algorithms::range(keys), algorithms::range(values)},
                                             {algorithms::range(output_keys), algorithms::range(output_values)},
                                             operation, equal ? &*equal : nullptr, count);
        });
    }

    // Selection

    /// Copies the elements `x` that the expression is true of, in their order, and returns their number. The output may
    /// be the input. If it is shorter than that they are counted first, which async() can't do, and so refuses.
    template <DeviceRange Input, DeviceRange Output>
    ValueResult<Completion, std::size_t> copy_if(const Input& input, const Output& output,
                                                 const Formula& predicate) const {
        algorithms::check_same_elements<Input, Output>();
        return answer<std::size_t>([&](std::size_t* count) {
            return algorithms::copy_if(to(), algorithms::range(input), algorithms::range(output), predicate, count);
        });
    }

    /// Copies the first of each run of equal elements, and returns their number. Structs need an expression that says
    /// whether `a` equals `b`. See copy_if() for the output.
    template <DeviceRange Input, DeviceRange Output>
    ValueResult<Completion, std::size_t> unique(const Input& input, const Output& output,
                                                const std::optional<Formula>& equal = {}) const {
        algorithms::check_same_elements<Input, Output>();
        return answer<std::size_t>([&](std::size_t* count) {
            return algorithms::unique(to(), algorithms::range(input), algorithms::range(output),
                                      equal ? &*equal : nullptr, count);
        });
    }

    /// The same in place. The elements behind the returned number stay as they were.
    template <DeviceRange Elements>
    ValueResult<Completion, std::size_t> unique(const Elements& elements,
                                                const std::optional<Formula>& equal = {}) const {
        return unique(elements, elements, equal);
    }

    /// `positions[i]` becomes the first index at which `values[i]` could go into a sorted range. That is in the order
    /// that sort() gives, or in that of an expression which says whether `a` comes before `b`.
    template <DeviceRange Sorted, DeviceRange Values, DeviceRange Positions>
    Completion lower_bound(const Sorted& sorted, const Values& values, const Positions& positions,
                           Order order = ascending) const {
        return search(sorted, values, positions, {false, order, nullptr});
    }
    template <DeviceRange Sorted, DeviceRange Values, DeviceRange Positions>
    Completion lower_bound(const Sorted& sorted, const Values& values, const Positions& positions,
                           const Formula& less) const {
        return search(sorted, values, positions, {false, ascending, &less});
    }

    /// `positions[i]` becomes the last such index.
    template <DeviceRange Sorted, DeviceRange Values, DeviceRange Positions>
    Completion upper_bound(const Sorted& sorted, const Values& values, const Positions& positions,
                           Order order = ascending) const {
        return search(sorted, values, positions, {true, order, nullptr});
    }
    template <DeviceRange Sorted, DeviceRange Values, DeviceRange Positions>
    Completion upper_bound(const Sorted& sorted, const Values& values, const Positions& positions,
                           const Formula& less) const {
        return search(sorted, values, positions, {true, ascending, &less});
    }

    // Sorting

    /// Sorts integers or floating-point numbers. Equal keys keep their order; the two zeros are equal, and a NaN is
    /// greater than any number.
    template <DeviceRange Keys>
    Completion sort(const Keys& keys, Order order = ascending) const {
        return complete(algorithms::sort(to(), key_range(keys), nullptr, order));
    }

    template <DeviceRange Keys>
    void sort(const Keys&, const Formula&) const = delete; // It takes no comparison: transform to keys and sort_by_key.

    /// Sorts the keys as sort() does, and moves each one's value, of any type, with it.
    template <DeviceRange Keys, DeviceRange Values>
    Completion sort_by_key(const Keys& keys, const Values& values, Order order = ascending) const {
        const algorithms::Range moved = algorithms::opaque_range(values);
        return complete(algorithms::sort(to(), key_range(keys), &moved, order));
    }

private:
    [[nodiscard]] algorithms::Submission to() const { return Access::sink(static_cast<const Self&>(*this)); }

    static Completion complete(algorithms::Receipt receipt) noexcept {
        return to_completion<Completion>(std::move(receipt));
    }

    /// Runs an algorithm that writes a T to the host.
    template <class T, class Run>
    static ValueResult<Completion, T> answer(const Run& run) {
        if constexpr (std::is_void_v<Completion>) {
            T value{};
            run(&value);
            return value;
        } else {
            auto value = std::make_unique<T>();
            auto transfer = to_completion<Transfer>(run(value.get()));
            return {Adopt{}, std::move(value), std::move(transfer)};
        }
    }

    template <class Sum>
    ValueResult<Completion, Sum> reduce_as(const algorithms::Summands& summands, const Sum& initial,
                                           const Combiner& operation) const {
        return answer<Sum>([&](Sum* sum) {
            return algorithms::reduce(to(), summands, algorithms::named_value("value", initial), operation,
                                      {nullptr, sum});
        });
    }

    ValueResult<Completion, std::size_t> extreme(const algorithms::Range& input, bool finds_largest,
                                                 const std::optional<Formula>& less) const {
        return answer<std::size_t>([&](std::size_t* index) {
            return algorithms::find_extreme(to(), input, finds_largest, less ? &*less : nullptr, index);
        });
    }

    template <class Sum>
    Completion scan_from(const algorithms::Range& input, const algorithms::Range& output, bool is_exclusive,
                         const Sum& initial, const Combiner& operation) const {
        const algorithms::NamedValue value = algorithms::named_value("value", initial);
        return complete(algorithms::scan(to(), input, output, is_exclusive, &value, operation));
    }

    template <class Sorted, class Values, class Positions>
    Completion search(const Sorted& sorted, const Values& values, const Positions& positions,
                      const algorithms::Search& how) const {
        algorithms::check_same_elements<Sorted, Values>();
        return complete(algorithms::search(to(), algorithms::range(sorted), algorithms::range(values),
                                           algorithms::index_range(positions), how));
    }

    template <class Bins>
    static algorithms::Range bin_range(const Bins& bins) {
        static_assert(sizeof(ValueOf<Bins>) >= 4, "bins must be integers of 32 or 64 bits");
        return algorithms::index_range(bins);
    }

    template <class Keys>
    static algorithms::Range key_range(const Keys& keys) {
        static_assert(algorithms::Scalar<ValueOf<Keys>>,
                      "keys must be integers or floating-point numbers; for structs, use sort_by_key");
        return algorithms::range(keys);
    }
};

} // namespace detail

/// The algorithms, each of which waits for a list of events and returns an Event, or a PendingValue if it works out a
/// value. Algorithms::async makes one. It keeps its events, and the programs and scratch memory, alive.
class [[nodiscard]] AsyncAlgorithms : public detail::AlgorithmCalls<AsyncAlgorithms, Event> {
public:
    AsyncAlgorithms(detail::Adopt /*tag*/, std::shared_ptr<detail::algorithms::State> state,
                    std::vector<Event> waits) noexcept
        : state_(std::move(state)), waits_(std::move(waits)) {}

private:
    friend detail::Access;

    [[nodiscard]] detail::algorithms::Submission sink() const;

    std::shared_ptr<detail::algorithms::State> state_;
    std::vector<Event> waits_;
};

/// Runs algorithms in one queue's order, and owns their programs and scratch memory. Threads may share it, and so do
/// its copies.
///
/// A program is built at the first call with some types and expressions, and scratch memory grows to the largest call.
class Algorithms : public detail::AlgorithmCalls<Algorithms, void> {
public:
    /// An empty object, to be assigned to later.
    Algorithms() noexcept = default;

    /// The algorithms for a queue. It builds nothing yet. Throws Error before OpenCL 1.2.
    explicit Algorithms(const Queue& queue, const AlgorithmOptions& options = {});

    /// The same, with programs that are kept in a cache for later runs. The cache must outlive this.
    Algorithms(const Queue& queue, const ProgramCache& cache, const AlgorithmOptions& options = {});

    // The cache would be gone before the first build.
    Algorithms(const Queue&, const ProgramCache&&, const AlgorithmOptions& = {}) = delete;

    /// The next algorithm waits for these, and gives an event: `Event sorted = gpu.async(done).sort(keys)`. Each is an
    /// Event or a Transfer, a range of them, or an optional one.
    template <class... Events>
    AsyncAlgorithms async(const Events&... events) const {
        std::vector<Event> waits;
        (add_waits(waits, events), ...);
        return {detail::Adopt{}, state_, std::move(waits)};
    }

    /// The device memory that it holds as scratch.
    [[nodiscard]] std::size_t scratch_bytes() const;

    /// Frees the scratch memory, once the queued algorithms have ended. It doesn't wait.
    void release_scratch() const;

private:
    friend detail::Access;

    [[nodiscard]] detail::algorithms::Submission sink() const;

    template <class Given>
    static void add_waits(std::vector<Event>& waits, const Given& given) {
        if constexpr (std::is_base_of_v<Event, Given>) {
            waits.push_back(given);
        } else if constexpr (requires { given.event(); }) {
            waits.push_back(given.event());
        } else if constexpr (requires { given.has_value(); }) {
            if (given) {
                add_waits(waits, *given);
            }
        } else {
            for (const auto& one : given) {
                add_waits(waits, one);
            }
        }
    }

    std::shared_ptr<detail::algorithms::State> state_;
};

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/algorithms/algorithms.hpp>
#include <clef/impl/algorithms/elementwise.hpp>
#include <clef/impl/algorithms/reduce.hpp>
#include <clef/impl/algorithms/scan.hpp>
#include <clef/impl/algorithms/sort.hpp>
#endif
