// The radix sort for any GPU. Each pass counts the digits, works out where each span's keys go, and moves them. No
// group waits for another. `number` is the pass, and `span_size` a whole number of tiles.
//
// The scratch memory has three tables:
//
//   below[span][digit]      the span's keys that have a lower digit; one more column holds all of its keys
//   places[span][digit]     where the span's first key of that digit goes
//   earlier[tile][digit]    the keys of that digit in the tiles of the same span before this one

HELPER uint span_count(const struct Job* job) { return (uint)((job->count + job->span_size - 1) / job->span_size); }

HELPER global Index* below_in(const struct Job* job, uint span) {
    return (global Index*)job->scratch + (size_t)span * (RADIX + 1);
}

HELPER global Index* places_of(const struct Job* job, uint span) {
    return below_in(job, span_count(job)) + (size_t)span * RADIX;
}

HELPER global uint* earlier_than(const struct Job* job, uint tile) {
    return (global uint*)places_of(job, span_count(job)) + (size_t)tile * RADIX;
}

KERNEL PASS(_count)(JOB_PARAMETERS) {
    const struct Job job = JOB;
    local struct Digits digits;
    FOR_EACH_DIGIT(digit) {
        digits.counts[PADDED(digit)] = 0;
    }
    const ulong end = span_end(&job);
    for (ulong start = span_start(&job); start < end; start += TILE_SIZE) {
        const uint size = (uint)min(end - start, (ulong)TILE_SIZE);
        global const Key* const own = job.first + start + own_item();
        Key keys[ITEMS];
        UNROLL for (uint k = 0; k < ITEMS; ++k) {
            keys[k] = k * GROUP_SIZE + own_item() < size ? own[k * GROUP_SIZE] : 0;
        }
        FOR_EACH_DIGIT(digit) {
            earlier_than(&job, (uint)(start / TILE_SIZE))[digit] = digits.counts[PADDED(digit)];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL for (uint k = 0; k < ITEMS; ++k) {
            const uint digit = digit_of(&job, keys[k], (uint)job.number);
            if (k * GROUP_SIZE + own_item() < size) {
                atomic_inc(&digits.counts[PADDED(digit)]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    scan_digits(&digits);
    global Index* const below = below_in(&job, (uint)get_group_id(0));
    FOR_EACH_DIGIT(digit) {
        below[digit] = start_of(&digits, digit);
    }
    if (own_item() == 0) {
        below[RADIX] = (Index)(end - span_start(&job));
    }
}

// Fills in `places`, with one group for each digit. A key goes behind every span's lower digits, and the earlier spans'
// keys of its own. It is launched only for more than FEW_SPANS spans.
KERNEL PASS(_places)(JOB_PARAMETERS) {
    const struct Job job = JOB;
    local Index lower[GROUP_SIZE];
    local Index equal[GROUP_SIZE];
    const uint digit = (uint)get_group_id(0);
    const uint share = (span_count(&job) + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint first_span = own_item() * share;
    const uint end_span = min(first_span + share, span_count(&job));
    Index own_lower = 0;
    Index own_equal = 0;
    for (uint span = first_span; span < end_span; ++span) {
        own_lower += below_in(&job, span)[digit];
        own_equal += below_in(&job, span)[digit + 1] - below_in(&job, span)[digit];
    }
    lower[own_item()] = own_lower;
    equal[own_item()] = own_equal;
    barrier(CLK_LOCAL_MEM_FENCE);
    Index place = 0;
    for (uint item = 0; item < GROUP_SIZE; ++item) {
        place += lower[item] + (item < own_item() ? equal[item] : 0);
    }
    for (uint span = first_span; span < end_span; ++span) {
        places_of(&job, span)[digit] = place;
        place += below_in(&job, span)[digit + 1] - below_in(&job, span)[digit];
    }
}

HELPER Index place_of(const struct Job* job, uint span, uint digit) {
    if (span_count(job) > FEW_SPANS) {
        return places_of(job, span)[digit];
    }
    Index place = 0;
    for (uint other = 0; other < span_count(job); ++other) {
        place += below_in(job, other)[digit + (other < span)];
    }
    return place;
}

// Moves one tile with each group.
KERNEL ALGORITHM(JOB_PARAMETERS) {
    const struct Job job = JOB;
    local union Stage stage;
    local struct Digits digits;
    const uint tile = (uint)get_group_id(0);
    struct Items items;
    begin_items(&job, &items, tile, ITEMS, (uint)job.number);
    rank_keys(&job, &items, &stage, &digits);
    stage_keys(&job, &items, &stage, &digits);
    FOR_EACH_DIGIT(digit) {
        const uint span = tile / (uint)(job.span_size / TILE_SIZE);
        digits.shifts[digit] += place_of(&job, span, digit) + earlier_than(&job, tile)[digit];
    }
    write_tile(&job, &items, &stage, &digits);
}
