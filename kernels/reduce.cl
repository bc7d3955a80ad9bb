// Adds up a range in two passes: each group sums its span, and then one group sums those. A scan uses them too, to
// learn what comes before each span.

#if IS_REDUCTION
#define SPANS_KERNEL ALGORITHM
#else
#define SPANS_KERNEL PASS(_spans)
#endif

#if GROUP_SIZE == 1

HELPER Sum sum_of_own_span(const struct Job* job, local Sum* tile, local Sum* sums) {
    const ulong end = span_end(job);
    Sum sum = summand(job, span_start(job));
    ulong start = span_start(job) + 1;
#if COMMUTES && IS_FLOATING && ITEMS % 16 == 0
    // A compiler may not reorder floating-point sums, so here are 16 side by side for it to turn into vectors.
    for (; start + ITEMS <= end; start += ITEMS) {
        Sum lanes[16];
        _Pragma("unroll") for (uint lane = 0; lane < 16; ++lane) {
            lanes[lane] = summand(job, start + lane);
        }
        for (uint k = 16; k < ITEMS; k += 16) {
            _Pragma("unroll") for (uint lane = 0; lane < 16; ++lane) {
                lanes[lane] = add(job, lanes[lane], summand(job, start + k + lane));
            }
        }
        _Pragma("unroll") for (uint lane = 1; lane < 16; ++lane) {
            lanes[0] = add(job, lanes[0], lanes[lane]);
        }
        sum = add(job, sum, lanes[0]);
    }
#endif
    for (ulong i = start; i < end; ++i) {
        sum = add(job, sum, summand(job, i));
    }
    return sum;
}

#elif COMMUTES

#if READS_FOURS
#define FOURS 4
#define STEP (GROUP_SIZE * FOURS * 4)

HELPER Sum sum_of_fours(const struct Job* job, ulong start, bool is_aligned) {
    Sum sum = sum_of_four(job, start + own_item() * 4, is_aligned);
    UNROLL for (uint k = 1; k < FOURS; ++k) {
        sum = add(job, sum, sum_of_four(job, start + (own_item() + k * GROUP_SIZE) * 4, is_aligned));
    }
    return sum;
}

// This work-item's share of the STEP elements from `start` on.
HELPER Sum sum_of_step(const struct Job* job, ulong start) {
    if ((size_t)(job->first + start) % (4 * sizeof(First)) == 0) {
        return sum_of_fours(job, start, true);
    }
    return sum_of_fours(job, start, false);
}
#else
#define STEP TILE_SIZE

HELPER Sum sum_of_step(const struct Job* job, ulong start) {
    Sum sum = summand(job, start + own_item());
    UNROLL for (uint k = 1; k < ITEMS; ++k) {
        sum = add(job, sum, summand(job, start + own_item() + k * GROUP_SIZE));
    }
    return sum;
}
#endif

#define BATCH (ITEMS < 4 ? ITEMS : 4)

// The order is free, so neighbouring work-items add up neighbouring elements.
HELPER Sum sum_of_own_span(const struct Job* job, local Sum* tile, local Sum* sums) {
    const ulong end = span_end(job);
    struct Subtotal own = {0};
    ulong start = span_start(job);
    for (; start + STEP <= end; start += STEP) {
        append(job, &own, sum_of_step(job, start));
    }
    // The rest is read in batches too, since one load after another would be most of a short range's time.
    for (start += own_item(); start < end; start += BATCH * GROUP_SIZE) {
        Sum batch[BATCH];
        UNROLL for (uint k = 0; k < BATCH; ++k) {
            batch[k] = summand(job, min(start + k * GROUP_SIZE, end - 1));
        }
        UNROLL for (uint k = 0; k < BATCH; ++k) {
            if (start + k * GROUP_SIZE < end) {
                append(job, &own, batch[k]);
            }
        }
    }
    const uint sharers = (uint)min(end - span_start(job), (ulong)GROUP_SIZE);
    scan_group(job, sums, own.sum, sharers);
    return sums[sharers - 1];
}

#else

HELPER Sum sum_of_own_span(const struct Job* job, local Sum* tile, local Sum* sums) {
    const ulong end = span_end(job);
    struct Subtotal subtotal = {0};
    for (ulong start = span_start(job); start < end; start += TILE_SIZE) {
        load_tile(job, tile, start, tile_size(start, end));
        append(job, &subtotal, scan_rows(job, tile, sums, tile_size(start, end)));
    }
    return subtotal.sum;
}

#endif

#if IS_REDUCTION && HAS_WARPS
// Whether all the other groups have stored their sums, so that this one can add them up without a second launch. It
// counts them in the first word of `second_output`, which it leaves at zero. It needs a fence between groups, which
// OpenCL C 1.2 doesn't have.
HELPER bool is_last_group(const struct Job* job, local uint* is_last) {
    if (own_item() == 0) {
        volatile global uint* const counter = job->second_output;
        __asm__ volatile("membar.gl;" ::: "memory");
        *is_last = atomic_inc(counter) + 1 == get_num_groups(0);
        if (*is_last) {
            *counter = 0;
            __asm__ volatile("membar.gl;" ::: "memory");
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return *is_last;
}
#endif

// Leaves each span's sum in the scratch memory. If there is only one span, it writes the result itself.
KERNEL SPANS_KERNEL(JOB_PARAMETERS) {
    const struct Job job = JOB;
#if COMMUTES || GROUP_SIZE == 1
    local Sum* const tile = 0;
#else
    local Sum tile[TILE_SIZE];
#endif
    local Sum sums[GROUP_SIZE];
    const Sum sum = sum_of_own_span(&job, tile, sums);
    const bool is_alone = job.count <= job.span_size;
    if (own_item() == 0 && is_alone) {
        struct Subtotal total = initial_subtotal(&job);
        append(&job, &total, sum);
        *job.result = result_of(total.sum);
    } else if (own_item() == 0) {
        ((global Sum*)job.scratch)[get_group_id(0)] = sum;
    }
#if IS_REDUCTION && HAS_WARPS
    local uint is_last;
    if (!is_alone && is_last_group(&job, &is_last)) {
        const struct Subtotal total = sum_of_spans(&job, sums, (uint)get_num_groups(0));
        if (own_item() == 0) {
            *job.result = result_of(total.sum);
        }
    }
#endif
}

// Writes the result from the sums of `number` spans.
KERNEL PASS(_total)(JOB_PARAMETERS) {
    const struct Job job = JOB;
    local Sum sums[GROUP_SIZE];
    const struct Subtotal total = sum_of_spans(&job, sums, (uint)job.number);
    if (own_item() == 0) {
        *job.result = result_of(total.sum);
    }
}
