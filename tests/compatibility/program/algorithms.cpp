// The algorithms.
#include "use.hpp"

#include <clef/algorithms.hpp>
#include <clef/program_cache.hpp>

namespace frozen {

void algorithms(const Objects& o, const clef::ProgramCache& cache, const clef::Buffer<cl_uint>& ids) {
    const clef::AlgorithmOptions options{
        .path = clef::AlgorithmPath::portable, .max_group_size = 64, .max_local_bytes = 16384, .compute_units = 4};
    gives<clef::AlgorithmPath>(clef::AlgorithmPath::automatic, clef::AlgorithmPath::cpu);
    const clef::Algorithms gpu{o.queue};
    gives<clef::Algorithms>(clef::Algorithms{}, clef::Algorithms{o.queue, options}, clef::Algorithms{o.queue, cache},
                            clef::Algorithms{o.queue, cache, options});
    static_assert(are_copyable<clef::Algorithms, clef::Expression> && are_movable<clef::PendingValue<float>>);
    gives<clef::Operator>(clef::op::plus, clef::op::multiplies, clef::op::min, clef::op::max, clef::op::bit_and,
                          clef::op::bit_or, clef::op::bit_xor);
    using clef::Operator;
    gives<Operator>(Operator::plus, Operator::multiplies, Operator::min, Operator::max, Operator::bit_and,
                    Operator::bit_or, Operator::bit_xor);
    gives<clef::Order>(clef::ascending, clef::descending, clef::Order::ascending, clef::Order::descending);
    const clef::Expression above = clef::expr("x > limit").with("limit", 0.5F);
    gives<clef::Expression>(clef::Expression{"x > 0"}, above.with("limit", 1.0F));
    gives<std::string>(above.text());

    const Buffer& x = o.buffer;
    const Buffer y{o.context, x.size()};
    const clef::Buffer<cl_uint> counts{o.context, ids.size()};
    gpu.transform(x, o.svm, "x * x");
    gpu.transform(x, y.slice(0), x, "a * b");
    gpu.iota(ids);
    gpu.iota(x, 1.0F, 0.5F);
    gpu.gather(ids, x, y);
    gpu.scatter(x, ids, y);
    gpu.random_uniform(x, 42);
    gpu.random_normal(x, 42);
    gpu.random_normal(x, 42, 0.0F, 2.0F);
    gives<float>(gpu.reduce(x), gpu.reduce(x, clef::op::max), gpu.reduce(x, 0.0F, "fmax(fabs(a), fabs(b))"),
                 gpu.transform_reduce(x, "x * x"), gpu.transform_reduce(x, "x * x", 0.0F, clef::op::max),
                 gpu.transform_reduce(x, x, "a * b"));
    gives<float>(gpu.reduce(x, 1.0F), gpu.transform_reduce(x, "x * x", clef::op::max),
                 gpu.transform_reduce(x, "x * x", 1.0F), gpu.transform_reduce(x, x, "a * b", 0.0F, clef::op::max));
    gpu.reduce_into(x, y.slice(3, 1), clef::op::max);
    gpu.reduce_into(x, y.slice(3, 1), 1.0F);
    gpu.reduce_into(x, y.slice(3, 1));
    gpu.reduce_into(x, y.slice(3, 1), 1.0F, "a * b");
    gives<std::size_t>(gpu.count_if(x, above), gpu.min_element(x), gpu.max_element(x, "fabs(a) < fabs(b)"));
    gives<std::size_t>(gpu.min_element(x, "fabs(a) < fabs(b)"), gpu.max_element(x));
    gpu.histogram(ids, counts);
    gpu.histogram(x, ids, "x > 0");
    gpu.histogram(x, ids, 0.0, 1.0);
    gpu.inclusive_scan(x, x);
    gpu.inclusive_scan(x, x, clef::op::max);
    gpu.inclusive_scan(x, x, "a + b", 1.0F);
    gpu.exclusive_scan(x, x);
    gpu.exclusive_scan(x, x, 1.0F);
    gpu.exclusive_scan(x, x, clef::op::max);
    gpu.exclusive_scan(x, x, 0, "a + b");
    gives<std::size_t>(gpu.reduce_by_key(ids, x, counts, y), gpu.copy_if(x, x, above), gpu.unique(x),
                       gpu.unique(x, x, "a == b"));
    gives<std::size_t>(gpu.reduce_by_key(ids, x, counts, y, clef::op::max, "a == b"), gpu.unique(x, y),
                       gpu.unique(x, "a == b"));
    gpu.lower_bound(x, x, ids);
    gpu.lower_bound(x, x, ids, clef::descending);
    gpu.lower_bound(x, x, ids, "a > b");
    gpu.upper_bound(x, x, ids);
    gpu.upper_bound(x, x, ids, clef::descending);
    gpu.upper_bound(x, x, ids, "a > b");
    gpu.sort(x, clef::descending);
    gpu.sort_by_key(ids, x);
    gpu.sort_by_key(ids, x, clef::descending);
    gives<std::size_t>(gpu.scratch_bytes());
    gpu.release_scratch();

    const clef::AsyncAlgorithms later = gpu.async(o.event);
    gives<clef::Event>(later.sort(x));
    const clef::PendingValue<float> sum = later.reduce(x);
    gives<float>(sum.get());
    gives<clef::Event>(sum.event());
}

} // namespace frozen
