// output[i] = where first[i] belongs in the sorted range `second`, whose size is `number`.

KERNEL ALGORITHM(JOB_PARAMETERS) {
    const struct Job job = JOB;
    FOR_EACH_INDEX(i, &job) {
        const First value = job.first[i];
        ulong low = 0;
        ulong high = job.number;
        while (low < high) {
            const ulong middle = low + (high - low) / 2;
#if FINDS_UPPER_BOUND
            const bool is_before = !precedes(&job, value, job.second[middle]);
#else
            const bool is_before = precedes(&job, job.second[middle], value);
#endif
            low = is_before ? middle + 1 : low;
            high = is_before ? high : middle;
        }
        job.output[i] = (Output)low;
    }
}
