// Stores for each element the sum of all up to it. With IS_EXCLUSIVE that leaves the element itself out, and there is
// an initial value.

// Adds an element to the running sum, and gives what is stored for it.
HELPER Sum advance(const struct Job* job, struct Subtotal* running, Sum next) {
    const Sum before = running->sum;
    append(job, running, next);
    return IS_EXCLUSIVE ? before : running->sum;
}

KERNEL ALGORITHM(JOB_PARAMETERS) {
    const struct Job job = JOB;
    local Sum sums[GROUP_SIZE];
    local uint ticket;
    struct Progress progress = begin_span(&job, sums, &ticket);
#if GROUP_SIZE == 1
    struct Subtotal running = progress.carry;
    store(&job, progress.start, advance(&job, &running, summand(&job, progress.start)));
    for (ulong i = progress.start + 1; i < progress.end; ++i) {
        store(&job, i, advance(&job, &running, summand(&job, i)));
    }
#else
    local Sum tile[TILE_SIZE];
    local Sum carry;
    const uint item = own_item();
    while (progress.start < progress.end) {
        const uint size = tile_size(progress.start, progress.end);
        load_tile(&job, tile, progress.start, size);
        const Sum total = scan_rows(&job, tile, sums, size);
        begin_tile(&job, &progress, total, &carry);

        // Rows past the end of a short tile are left alone, and the padding in its last row is never stored.
        if (item * ITEMS < size) {
            struct Subtotal running = progress.carry;
            if (item > 0) {
                append(&job, &running, sums[item - 1]);
            }
            UNROLL for (uint k = 0; k < ITEMS; ++k) {
                tile[item * ITEMS + k] = advance(&job, &running, tile[item * ITEMS + k]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL for (uint k = 0; k < ITEMS; ++k) {
            if (k * GROUP_SIZE + item < size) {
                store(&job, progress.start + item + k * GROUP_SIZE, tile[k * GROUP_SIZE + item]);
            }
        }
        end_tile(&job, &progress, total);
    }
#endif
}
