// The radix sort with one launch for each pass (Adinets and Merrill, "Onesweep", 2022). One kernel counts the digits of
// every pass at once. After that each tile learns where its keys go from the tiles before it, with one work-item for
// each digit. See carry_by_look_back.cl for the devices that this is safe on. `number` is the pass, and `count` is
// below 2^30.
//
// The scratch memory has these, of which the first two start out as zeros:
//
//   counters[pass]          how many tiles have been handed out
//   totals[pass][digit]     how many keys have that digit
//   statuses[tile][digit]   a tag of two bits, and the tile's count of that digit or the end of its keys in the output

#define COUNTERS 32

HELPER global uint* totals_of(const struct Job* job, uint pass) {
    return (global uint*)job->scratch + COUNTERS + pass * RADIX;
}

HELPER volatile global uint* status_of(const struct Job* job, uint tile, uint digit) {
    return totals_of(job, PASSES) + (size_t)tile * RADIX + digit;
}

// The tags go round from pass to pass. What one leaves behind means "not yet" to the next, so only the first needs them
// cleared.
#define TAG_SHIFT 30
#define TAG_MASK (3u << TAG_SHIFT)
HELPER uint stale_tag(uint pass) { return (2 * pass) << TAG_SHIFT; }
HELPER uint count_tag(uint pass) { return (2 * pass + 1) << TAG_SHIFT; }
HELPER uint end_tag(uint pass) { return (2 * pass + 2) << TAG_SHIFT; }

// Work-items count in several copies of the table, so that fewer of them meet in a bank.
#define COPIES 4

KERNEL PASS(_count)(JOB_PARAMETERS) {
    const struct Job job = JOB;
    local uint counts[PASSES][RADIX][COPIES];
    FOR_EACH_DIGIT(digit) {
        UNROLL for (uint i = 0; i < PASSES * COPIES; ++i) {
            counts[i / COPIES][digit][i % COPIES] = 0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const ulong end = span_end(&job);
    for (ulong start = span_start(&job); start < end; start += TILE_SIZE) {
        const uint size = (uint)min(end - start, (ulong)TILE_SIZE);
        global const Key* const own = job.first + start + own_item();
        Key keys[ITEMS];
        UNROLL for (uint k = 0; k < ITEMS; ++k) {
            keys[k] = k * GROUP_SIZE + own_item() < size ? own[k * GROUP_SIZE] : 0;
        }
        FOR_EACH_DIGIT(digit) {
            *status_of(&job, (uint)(start / TILE_SIZE), digit) = stale_tag(0);
        }
        UNROLL for (uint k = 0; k < ITEMS; ++k) {
            if (k * GROUP_SIZE + own_item() < size) {
                UNROLL for (uint pass = 0; pass < PASSES; ++pass) {
                    atomic_inc(&counts[pass][digit_of(&job, keys[k], pass)][own_item() % COPIES]);
                }
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_DIGIT(digit) {
        UNROLL for (uint pass = 0; pass < PASSES; ++pass) {
            uint count = 0;
            UNROLL for (uint copy = 0; copy < COPIES; ++copy) {
                count += counts[pass][digit][copy];
            }
            if (count != 0) {
                atomic_add(&totals_of(&job, pass)[digit], count);
            }
        }
    }
}

// How many statuses are read at once, since each read takes a trip to the shared cache.
#define WINDOW 4

// Where a tile's first key of a digit goes. Tile 0 publishes only its ends, so the search stops there at the latest.
HELPER uint look_back(const struct Job* job, uint tile, uint digit, uint pass) {
    uint place = 0;
    for (uint nearest = tile - 1;; nearest -= WINDOW) {
        uint statuses[WINDOW];
        UNROLL for (uint i = 0; i < WINDOW; ++i) {
            statuses[i] = *status_of(job, sub_sat(nearest, i), digit);
        }
        UNROLL for (uint i = 0; i < WINDOW; ++i) {
            while ((statuses[i] & TAG_MASK) == stale_tag(pass)) {
                statuses[i] = *status_of(job, nearest - i, digit);
            }
            place += statuses[i] & ~TAG_MASK;
            if ((statuses[i] & TAG_MASK) == end_tag(pass)) {
                return place;
            }
        }
    }
}

KERNEL ALGORITHM(JOB_PARAMETERS) {
    const struct Job job = JOB;
    local union Stage stage;
    local struct Digits digits;
    local uint ticket;
    const uint pass = (uint)job.number;
    const uint digit = own_item();
    if (own_item() == 0) {
        ticket = atomic_inc((global uint*)job.scratch + pass);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint tile = ticket;

    // The first tile's keys of a digit go behind all the keys that have a lower one.
    uint place = 0;
    if (tile == 0) {
        if (digit < RADIX) {
            digits.counts[PADDED(digit)] = totals_of(&job, pass)[digit];
        }
        scan_digits(&digits);
        place = digit < RADIX ? start_of(&digits, digit) : 0;
    }

    struct Items items;
    begin_items(&job, &items, tile, ITEMS, pass);
    rank_keys(&job, &items, &stage, &digits);
    const uint own_count = digit < RADIX ? digits.counts[PADDED(digit)] : 0;
    if (digit < RADIX) {
        *status_of(&job, tile, digit) = tile == 0 ? end_tag(pass) | (place + own_count) : count_tag(pass) | own_count;
    }
    stage_keys(&job, &items, &stage, &digits);
    if (digit < RADIX) {
        if (tile > 0) {
            place = look_back(&job, tile, digit, pass);
            *status_of(&job, tile, digit) = end_tag(pass) | ((place + own_count) & ~TAG_MASK);
        }
        digits.shifts[digit] += place;
    }
    write_tile(&job, &items, &stage, &digits);
}
