// How a work-group sorts one tile by one digit, and writes it out.
//
// The group is cut into rows of 16 work-items, and each row takes a stretch of the tile, 16 keys in a round. A row has
// a word for each digit: its upper half counts that digit's keys in the earlier rounds, and in its lower half each
// work-item sets its own bit. One read of that word then gives a key its rank among the row's keys of the same digit.

#define ROW_SIZE 16
#define ROWS (GROUP_SIZE / ROW_SIZE)
// The padding puts the same digit of two neighbouring rows in different banks.
#define TABLE_SIZE (RADIX + 1)

#if HAS_WARPS
#define SYNC_ROW() __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory")
#else
#define SYNC_ROW() barrier(CLK_LOCAL_MEM_FENCE)
#endif

// The digits are scanned in 16 segments of 16, with one word of padding each.
#define SEGMENT_SIZE 16
#define PADDED(digit) ((digit) + (digit) / SEGMENT_SIZE)

// The tile passes through local memory in its new order, so that the keys of one digit are written side by side.
union Stage {
    uint tables[ROWS * TABLE_SIZE];
    Key keys[TILE_SIZE];
#if STAGES_VALUES
    Value values[TILE_SIZE];
#endif
};

struct Digits {
    // How many of the tile's keys have each digit. scan_digits() turns these into what start_of() needs.
    uint counts[PADDED(RADIX)];
    uint segments[RADIX / SEGMENT_SIZE];
    // Added to a key's place in the sorted tile, this gives its place in the output.
    Index shifts[RADIX];
    // Reading the pass back from here makes a compiler work each digit out again. It would otherwise keep them all in
    // registers, and fewer groups would fit the device.
    volatile uint pass;
};

// A work-item's part of a tile.
struct Items {
    Key keys[ITEMS];
    uint ranks[ITEMS];
    ulong start;
    uint size;
    // At most ITEMS. A tile that is the whole range may need fewer.
    uint rounds;
    uint pass;
};

#define FOR_EACH_ROUND(k, items) UNROLL for (uint k = 0; k < ITEMS && k < (items)->rounds; ++k)

HELPER uint place_in_tile(const struct Items* items, uint k) {
    return own_item() / ROW_SIZE * ROW_SIZE * items->rounds + own_item() % ROW_SIZE + k * ROW_SIZE;
}

HELPER local uint* table_of_row(local union Stage* stage) { return stage->tables + own_item() / ROW_SIZE * TABLE_SIZE; }

HELPER void scan_digits(local struct Digits* digits) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own_item() < RADIX / SEGMENT_SIZE) {
        local uint* const segment = digits->counts + PADDED(own_item() * SEGMENT_SIZE);
        uint sum = 0;
        UNROLL for (uint i = 0; i < SEGMENT_SIZE; ++i) {
            const uint count = segment[i];
            segment[i] = sum;
            sum += count;
        }
        digits->segments[own_item()] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// After scan_digits(), the number of keys that have a lower digit.
HELPER uint start_of(local const struct Digits* digits, uint digit) {
    uint start = digits->counts[PADDED(digit)];
    UNROLL for (uint segment = 0; segment < RADIX / SEGMENT_SIZE - 1; ++segment) {
        start += segment < digit / SEGMENT_SIZE ? digits->segments[segment] : 0;
    }
    return start;
}

// Reads the keys, ranks each within its row, and leaves the tile's count of each digit in `digits`. A short tile is
// padded with last_key(), whose every digit is the highest, so that the padding ends up behind the true keys.
HELPER void rank_keys(const struct Job* job, struct Items* items, local union Stage* stage,
                      local struct Digits* digits) {
    global const Key* const keys = job->first + items->start + place_in_tile(items, 0);
    FOR_EACH_ROUND(k, items) {
        items->keys[k] = place_in_tile(items, k) < items->size ? keys[k * ROW_SIZE] : last_key(job);
    }
    if (own_item() == 0) {
        digits->pass = items->pass;
    }
    UNROLL for (uint i = 0; i < (ROWS * TABLE_SIZE + GROUP_SIZE - 1) / GROUP_SIZE; ++i) {
        if (i * GROUP_SIZE + own_item() < ROWS * TABLE_SIZE) {
            stage->tables[i * GROUP_SIZE + own_item()] = 0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint own_bit = 1u << own_item() % ROW_SIZE;
    FOR_EACH_ROUND(k, items) {
        volatile local uint* const word = table_of_row(stage) + digit_of(job, items->keys[k], items->pass);
        atomic_add(word, own_bit);
        SYNC_ROW();
        const uint seen = *word;
        SYNC_ROW();
        const uint peers = seen & 0xFFFF;
        items->ranks[k] = (seen >> 16) + popcount(seen & (own_bit - 1));
        // The last of the peers turns their bits into a count.
        if (peers < 2 * own_bit) {
#if HAS_WARPS
            *word = (items->ranks[k] + 1) << 16;
#else
            // An addition can't clash with the next round's, which spares a third barrier.
            atomic_add(word, (popcount(peers) << 16) - peers);
#endif
        }
#if HAS_WARPS
        SYNC_ROW();
#endif
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_DIGIT(digit) {
        uint count = 0;
        UNROLL for (uint row = 0; row < ROWS; ++row) {
            count += stage->tables[row * TABLE_SIZE + digit] >> 16;
        }
        digits->counts[PADDED(digit)] = count;
    }
}

// Turns the ranks into places in the tile, and puts the keys there. Each shift is left as minus its digit's start.
HELPER void stage_keys(const struct Job* job, struct Items* items, local union Stage* stage,
                       local struct Digits* digits) {
    scan_digits(digits);
    items->pass = digits->pass;
    FOR_EACH_DIGIT(digit) {
        uint place = start_of(digits, digit);
        digits->shifts[digit] = -(Index)place;
        UNROLL for (uint row = 0; row < ROWS; ++row) {
            const uint count = stage->tables[row * TABLE_SIZE + digit] >> 16;
            stage->tables[row * TABLE_SIZE + digit] = place;
            place += count;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_ROUND(k, items) {
        items->ranks[k] += table_of_row(stage)[digit_of(job, items->keys[k], items->pass)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_ROUND(k, items) {
        stage->keys[items->ranks[k]] = items->keys[k];
    }
}

// Writes the tile out, once the place of each digit's first key has been added to its shift.
HELPER void write_tile(const struct Job* job, struct Items* items, local union Stage* stage,
                       local struct Digits* digits) {
    barrier(CLK_LOCAL_MEM_FENCE);
    Index targets[ITEMS];
    FOR_EACH_ROUND(k, items) {
        const uint place = k * GROUP_SIZE + own_item();
        const Key key = stage->keys[place];
        targets[k] = digits->shifts[digit_of(job, key, items->pass)] + place;
        if (place < items->size) {
            job->output[targets[k]] = key;
        }
    }
#if STAGES_VALUES
    // The values are read only now, when the keys no longer need their registers.
    global const Value* const own = job->second + items->start + place_in_tile(items, 0);
    Value values[ITEMS];
    FOR_EACH_ROUND(k, items) {
        values[k] = place_in_tile(items, k) < items->size ? own[k * ROW_SIZE] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_ROUND(k, items) {
        stage->values[items->ranks[k]] = values[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_ROUND(k, items) {
        if (k * GROUP_SIZE + own_item() < items->size) {
            job->second_output[targets[k]] = stage->values[k * GROUP_SIZE + own_item()];
        }
    }
#elif HAS_VALUES
    // Any other value goes straight to its place. A large one fills memory transactions on its own.
    FOR_EACH_ROUND(k, items) {
        if (place_in_tile(items, k) < items->size) {
            const Index target = digits->shifts[digit_of(job, items->keys[k], items->pass)] + items->ranks[k];
            job->second_output[target] = job->second[items->start + place_in_tile(items, k)];
        }
    }
#endif
}

HELPER void begin_items(const struct Job* job, struct Items* items, uint tile, uint rounds, uint pass) {
    items->start = (ulong)tile * TILE_SIZE;
    items->size = (uint)min(job->count - items->start, (ulong)TILE_SIZE);
    items->rounds = rounds;
    items->pass = pass;
}

// Makes every pass over a range of at most one tile, since launches are most of what that costs. The passes go back and
// forth between the two ranges.
KERNEL PASS(_small)(JOB_PARAMETERS) {
    struct Job job = JOB;
    local union Stage stage;
    local struct Digits digits;
    for (uint pass = 0; pass < PASSES; ++pass) {
        struct Items items;
        begin_items(&job, &items, 0, ((uint)job.count + GROUP_SIZE - 1) / GROUP_SIZE, pass);
        rank_keys(&job, &items, &stage, &digits);
        stage_keys(&job, &items, &stage, &digits);
        FOR_EACH_DIGIT(digit) {
            digits.shifts[digit] = 0;
        }
        write_tile(&job, &items, &stage, &digits);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        global Key* const keys = job.output;
        global Value* const values = job.second_output;
        job.output = (global Key*)job.first;
        job.second_output = (global Value*)job.second;
        job.first = keys;
        job.second = values;
    }
}
