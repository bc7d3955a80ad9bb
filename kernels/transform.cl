// output[i] = map(first[i], second[i]). Without HAS_SECOND there is one input, and map() drops its last argument.

KERNEL ALGORITHM(JOB_PARAMETERS) {
    const struct Job job = JOB;
#if GROUP_SIZE == 1
    FOR_EACH_INDEX(i, &job) {
        job.output[i] = map(&job, job.first[i], job.second[i]);
    }
#else
    const ulong end = span_end(&job);
    for (ulong start = span_start(&job) + own_item(); start < end; start += TILE_SIZE) {
        // The output may be an input, so the compiler would keep each load behind the store before it.
        First a[ITEMS];
        Second b[ITEMS];
        UNROLL for (uint k = 0; k < ITEMS; ++k) {
            if (start + k * GROUP_SIZE < end) {
                a[k] = job.first[start + k * GROUP_SIZE];
#if HAS_SECOND
                b[k] = job.second[start + k * GROUP_SIZE];
#endif
            }
        }
        UNROLL for (uint k = 0; k < ITEMS; ++k) {
            if (start + k * GROUP_SIZE < end) {
                job.output[start + k * GROUP_SIZE] = map(&job, a[k], b[k]);
            }
        }
    }
#endif
}
