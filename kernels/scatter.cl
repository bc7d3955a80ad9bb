// output[first[i]] = second[i], where `number` is the size of `output`, and `count` is below 2^32.
//
// If an index repeats, its last element wins, as in a loop. For that the scratch memory has a word for each output,
// which is zero before and after the two kernels.

KERNEL PASS(_claim)(JOB_PARAMETERS) {
    const struct Job job = JOB;
    volatile global uint* const claims = (volatile global uint*)job.scratch;
    FOR_EACH_INDEX(i, &job) {
        // A negative index becomes a very large one.
        const ulong target = (ulong)job.first[i];
        if (target < job.number) {
            atomic_max(&claims[target], (uint)i + 1);
        }
    }
}

KERNEL ALGORITHM(JOB_PARAMETERS) {
    const struct Job job = JOB;
    volatile global uint* const claims = (volatile global uint*)job.scratch;
    FOR_EACH_INDEX(i, &job) {
        const ulong target = (ulong)job.first[i];
        const uint claim = (uint)i + 1;
        if (target < job.number && atomic_cmpxchg(&claims[target], claim, 0u) == claim) {
            job.output[target] = job.second[i];
        }
    }
}
