// What min_element and max_element add up: the best element so far, and its index. See sum_of_values.cl.

struct Candidate {
    ulong index;
    First value;
};

#define Sum struct Candidate

HELPER Sum summand(const struct Job* job, ulong i) {
    const Sum candidate = {i, job->first[i]};
    return candidate;
}

// Among equals the lower index wins, whichever side it is on, so the operator commutes.
HELPER Sum add(const struct Job* job, Sum a, Sum b) {
#if FINDS_LARGEST
    const bool is_better = precedes(job, a.value, b.value);
    const bool is_worse = precedes(job, b.value, a.value);
#else
    const bool is_better = precedes(job, b.value, a.value);
    const bool is_worse = precedes(job, a.value, b.value);
#endif
    const bool takes_b = is_better | (!is_worse & (b.index < a.index));
    a.index = takes_b ? b.index : a.index;
    a.value = takes_b ? b.value : a.value;
    return a;
}

HELPER Result result_of(Sum sum) { return (Result)sum.index; }
