// What reduce_by_key adds up: how many runs of equal keys have started, and the sum of the last. See sum_of_values.cl.
//
// `first` has the keys and `second` the values. Each run gives one element of `output` and of `second_output`.

struct Runs {
    ulong count;
    SecondOutput last;
};

#define Sum struct Runs

HELPER bool starts_run(const struct Job* job, ulong i) {
    return i == 0 || !are_equal(job, job->first[i - 1], job->first[i]);
}

HELPER Sum summand(const struct Job* job, ulong i) {
    const Sum runs = {starts_run(job, i), map(job, job->second[i])};
    return runs;
}

HELPER Sum add(const struct Job* job, Sum a, Sum b) {
    if (b.count == 0) {
        b.last = combine(job, a.last, b.last);
    }
    b.count += a.count;
    return b;
}

HELPER Result result_of(Sum sum) { return (Result)sum.count; }

HELPER void store(const struct Job* job, ulong i, Sum sum) {
    if (starts_run(job, i)) {
        job->output[sum.count - 1] = job->first[i];
    }
    const bool is_last = i + 1 == job->count;
    if (is_last || starts_run(job, i + 1)) {
        job->second_output[sum.count - 1] = sum.last;
    }
    if (is_last) {
        *job->result = result_of(sum);
    }
}
