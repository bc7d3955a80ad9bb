// Copies the elements that is_kept() to the start of `output`, in their order, and writes their number to `result`.
// A tile's kept elements are packed in local memory first, so that they are written side by side.

#if GROUP_SIZE == 1

// Packs the kept elements of a tile, and gives their number. No branch depends on an element, as a CPU would guess
// wrong.
HELPER uint pack_tile(const struct Job* job, local First* tile, local Sum* sums, ulong start, uint size) {
    uint kept = 0;
    for (ulong i = start; i < start + size; ++i) {
        tile[kept] = job->first[i];
        kept += (uint)summand(job, i);
    }
    return kept;
}

#else

// Packs the kept elements of a tile, and gives their number. See load_tile() for how it is read. ITEMS is at most 32.
HELPER uint pack_tile(const struct Job* job, local First* tile, local Sum* sums, ulong start, uint size) {
    const uint item = own_item();
    First values[ITEMS];
    UNROLL for (uint k = 0; k < ITEMS; ++k) {
        values[k] = job->first[start + min(k * GROUP_SIZE + item, size - 1)];
    }
    UNROLL for (uint k = 0; k < ITEMS; ++k) {
        tile[k * GROUP_SIZE + item] = values[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint row = item * ITEMS;
    First previous = item == 0 ? element_before(job, start) : tile[row - 1];
    uint kept = 0;
    UNROLL for (uint k = 0; k < ITEMS; ++k) {
        values[k] = tile[row + k];
        kept |= (uint)(is_kept(job, start + row + k, previous, values[k]) & (row + k < size)) << k;
        previous = values[k];
    }
    scan_group(job, sums, popcount(kept), GROUP_SIZE);

    uint place = (uint)(sums[item] - popcount(kept));
    UNROLL for (uint k = 0; k < ITEMS; ++k) {
        if ((kept >> k) & 1) {
            tile[place++] = values[k];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return (uint)sums[GROUP_SIZE - 1];
}

#endif

KERNEL ALGORITHM(JOB_PARAMETERS) {
    const struct Job job = JOB;
    local First tile[TILE_SIZE];
    local Sum sums[GROUP_SIZE];
    local Sum carry;
    local uint ticket;
    struct Progress progress = begin_span(&job, sums, &ticket);
    while (progress.start < progress.end) {
        const uint size = tile_size(progress.start, progress.end);
        const uint kept = pack_tile(&job, tile, sums, progress.start, size);
        begin_tile(&job, &progress, kept, &carry);
        const ulong before = progress.carry.exists ? progress.carry.sum : 0;
        for (uint i = own_item(); i < kept; i += GROUP_SIZE) {
            job.output[before + i] = tile[i];
        }
        if (own_item() == 0 && progress.start + size == job.count) {
            *job.result = result_of(before + kept);
        }
        end_tile(&job, &progress, kept);
    }
}
