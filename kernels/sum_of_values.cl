// What reduce, transform_reduce, count_if and the scans add up: each element, as map() gives it.
//
// Every sum_of_*.cl defines these for the kernels that follow it:
//
//   Sum                     the type that is added up
//   summand(job, i)         element i as a Sum
//   add(job, a, b)          the operator, which is associative, and has no need of an identity
//   result_of(sum)          what a reduction gives for its total
//   store(job, i, sum)      what a scan does with its sum for element i

#define Sum Result

HELPER Sum summand(const struct Job* job, ulong i) { return map(job, job->first[i], job->second[i]); }

HELPER Sum add(const struct Job* job, Sum a, Sum b) { return combine(job, a, b); }

#if READS_FOURS
// The sum of four scalars of one input from element i on, which is a multiple of 4. One wide load is quicker than four,
// but needs an aligned address.
HELPER Sum sum_of_four(const struct Job* job, ulong i, bool is_aligned) {
    const PASTE(First, 4) x = is_aligned ? *(global const PASTE(First, 4)*)(job->first + i) : vload4(0, job->first + i);
    return add(job, add(job, map(job, x.s0, x.s0), map(job, x.s1, x.s1)),
               add(job, map(job, x.s2, x.s2), map(job, x.s3, x.s3)));
}
#endif

HELPER Result result_of(Sum sum) { return sum; }

#if !IS_REDUCTION
HELPER void store(const struct Job* job, ulong i, Sum sum) { job->output[i] = sum; }
#endif
