// output[i] = second[first[i]], where `number` is the size of `second`.

KERNEL ALGORITHM(JOB_PARAMETERS) {
    const struct Job job = JOB;
    FOR_EACH_INDEX(i, &job) {
        // A negative index becomes a very large one.
        const ulong source = (ulong)job.first[i];
        if (source < job.number) {
            job.output[i] = job.second[source];
        }
    }
}
