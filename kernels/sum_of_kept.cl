// What copy_if and unique add up: 1 for each element that is kept. See sum_of_values.cl.

#define Sum ulong

// `previous` is the element before `value`, or for element 0 that one again.
HELPER bool is_kept(const struct Job* job, ulong i, First previous, First value) {
#if DROPS_REPEATS
    return i == 0 || !are_equal(job, previous, value);
#else
    return keeps(job, value);
#endif
}

HELPER First element_before(const struct Job* job, ulong i) { return job->first[i == 0 ? 0 : i - 1]; }

HELPER Sum summand(const struct Job* job, ulong i) { return is_kept(job, i, element_before(job, i), job->first[i]); }

HELPER Sum add(const struct Job* job, Sum a, Sum b) { return a + b; }

HELPER Result result_of(Sum sum) { return (Result)sum; }
