// The radix sort for a CPU. `number` is the pass. The scratch memory has each span's count of each digit.

KERNEL PASS(_count)(JOB_PARAMETERS) {
    const struct Job job = JOB;
    Index counts[RADIX] = {0};
    FOR_EACH_INDEX(i, &job) {
        ++counts[digit_of(&job, job.first[i], (uint)job.number)];
    }
    FOR_EACH_DIGIT(digit) {
        ((global Index*)job.scratch)[get_group_id(0) * RADIX + digit] = counts[digit];
    }
}

KERNEL ALGORITHM(JOB_PARAMETERS) {
    const struct Job job = JOB;
    global const Index* const counts = (global const Index*)job.scratch;
    Index places[RADIX];
    Index place = 0;
    FOR_EACH_DIGIT(digit) {
        for (size_t span = 0; span < get_num_groups(0); ++span) {
            if (span == get_group_id(0)) {
                places[digit] = place;
            }
            place += counts[span * RADIX + digit];
        }
    }
    FOR_EACH_INDEX(i, &job) {
        const Key key = job.first[i];
        const Index target = places[digit_of(&job, key, (uint)job.number)]++;
        job.output[target] = key;
#if HAS_VALUES
        job.second_output[target] = job.second[i];
#endif
    }
}
