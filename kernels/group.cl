// How a work-group adds up its work-items' sums. The order of the operands is kept, and is the same in every run.

// Leaves in sums[t] the sum of the values of the work-items up to t. Only the first `count` work-items have one.
HELPER void scan_group(const struct Job* job, local Sum* sums, Sum own, uint count) {
    const uint item = own_item();
    sums[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (uint distance = 1; distance < GROUP_SIZE; distance *= 2) {
        if (item >= distance && item < count) {
            own = add(job, sums[item - distance], own);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[item] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// The sum of some elements, of which there may be none.
struct Subtotal {
    Sum sum;
    uint exists;
};

HELPER void append(const struct Job* job, struct Subtotal* subtotal, Sum next) {
    if (subtotal->exists) {
        subtotal->sum = add(job, subtotal->sum, next);
    } else {
        subtotal->sum = next;
    }
    subtotal->exists = true;
}

// What comes before the first element: the initial value, if there is one.
HELPER struct Subtotal initial_subtotal(const struct Job* job) {
    struct Subtotal subtotal = {0};
#if HAS_INITIAL
    append(job, &subtotal, initial(job));
#endif
    return subtotal;
}

// The initial value, and the first `count` of the sums that the spans have left in the scratch memory.
HELPER struct Subtotal sum_of_spans(const struct Job* job, local Sum* sums, uint count) {
    global const Sum* const spans = (global const Sum*)job->scratch;
    const uint share = max((count + GROUP_SIZE - 1) / GROUP_SIZE, 1u);
    const uint sharers = (count + share - 1) / share;
    struct Subtotal own = {0};
    for (uint i = own_item() * share; i < min((own_item() + 1) * share, count); ++i) {
        append(job, &own, spans[i]);
    }
    scan_group(job, sums, own.sum, sharers);
    struct Subtotal total = initial_subtotal(job);
    if (count > 0) {
        append(job, &total, sums[sharers - 1]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return total;
}

// The number of elements in the tile at `start`, which is TILE_SIZE for all but the last.
HELPER uint tile_size(ulong start, ulong end) { return (uint)min(end - start, (ulong)TILE_SIZE); }

// Reads a tile into local memory, with neighbouring work-items at neighbouring elements. Each then works on ITEMS
// elements in a row; that number is odd, so that they meet in no bank. A short tile is padded with its last element.
HELPER void load_tile(const struct Job* job, local Sum* tile, ulong start, uint size) {
    Sum values[ITEMS];
    if (size == TILE_SIZE) {
        UNROLL for (uint k = 0; k < ITEMS; ++k) {
            values[k] = summand(job, start + own_item() + k * GROUP_SIZE);
        }
    } else {
        UNROLL for (uint k = 0; k < ITEMS; ++k) {
            values[k] = summand(job, start + min(k * GROUP_SIZE + own_item(), size - 1));
        }
    }
    UNROLL for (uint k = 0; k < ITEMS; ++k) {
        tile[k * GROUP_SIZE + own_item()] = values[k];
    }
    // The output may be the input, so all must have read it before any writes.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Scans the sums of each work-item's elements into `sums`, and gives the sum of the tile.
HELPER Sum scan_rows(const struct Job* job, local const Sum* tile, local Sum* sums, uint size) {
    const uint row = own_item() * ITEMS;
    Sum own = tile[row];
    UNROLL for (uint k = 1; k < ITEMS; ++k) {
        if (row + k < size) {
            own = add(job, own, tile[row + k]);
        }
    }
    const uint rows = (size + ITEMS - 1) / ITEMS;
    scan_group(job, sums, own, rows);
    return sums[rows - 1];
}
