// Copies `first` to `output`. It moves an input out of the way of an algorithm that is asked to work in place.

KERNEL PASS(_copy)(JOB_PARAMETERS) {
    const struct Job job = JOB;
    FOR_EACH_INDEX(i, &job) {
        job.output[i] = job.first[i];
#if HAS_VALUES
        job.second_output[i] = job.second[i];
#endif
    }
}
