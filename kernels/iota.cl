// output[i] = map(i).

KERNEL ALGORITHM(JOB_PARAMETERS) {
    const struct Job job = JOB;
    FOR_EACH_INDEX(i, &job) {
        job.output[i] = map(&job, i);
    }
}
