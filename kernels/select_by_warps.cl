// Does what select.cl does, on a device with warps. Each warp takes a stretch of the tile, and packs the elements that
// it keeps as it reads them, with a vote of its lanes.

#define WARPS (GROUP_SIZE / WARP_SIZE)

// Packs the kept ones of the `size` elements from `start` on, and gives their number.
HELPER uint pack_stretch(const struct Job* job, local First* packed, ulong start, uint size) {
    const uint lane = own_item() % WARP_SIZE;
    First values[ITEMS];
    UNROLL for (uint k = 0; k < ITEMS; ++k) {
        values[k] = job->first[start + min(lane + k * WARP_SIZE, size - 1)];
    }
    uint kept = 0;
    UNROLL for (uint k = 0; k < ITEMS; ++k) {
        const ulong i = start + lane + k * WARP_SIZE;
        const bool is_own = lane + k * WARP_SIZE < size && is_kept(job, i, element_before(job, i), values[k]);
        const uint lanes = lanes_where(is_own);
        if (is_own) {
            packed[kept + popcount(lanes & ((1u << lane) - 1))] = values[k];
        }
        kept += popcount(lanes);
    }
    return kept;
}

KERNEL ALGORITHM(JOB_PARAMETERS) {
    const struct Job job = JOB;
    local First tile[TILE_SIZE];
    local uint counts[WARPS];
    local Sum carry;
    local uint ticket;
    struct Progress progress = begin_span(&job, &carry, &ticket);

    const uint warp = own_item() / WARP_SIZE;
    const uint lane = own_item() % WARP_SIZE;
    const ulong start = progress.start + warp * WARP_SIZE * ITEMS;
    local First* const packed = tile + warp * WARP_SIZE * ITEMS;
    uint kept = 0;
    // With a constant size, the compiler drops the tests against it.
    if (start + WARP_SIZE * ITEMS <= progress.end) {
        kept = pack_stretch(&job, packed, start, WARP_SIZE * ITEMS);
    } else if (start < progress.end) {
        kept = pack_stretch(&job, packed, start, (uint)(progress.end - start));
    }
    if (lane == 0) {
        counts[warp] = kept;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint earlier = 0;
    uint total = 0;
    UNROLL for (uint other = 0; other < WARPS; ++other) {
        earlier += other < warp ? counts[other] : 0;
        total += counts[other];
    }
    begin_tile(&job, &progress, total, &carry);
    const ulong before = progress.carry.exists ? progress.carry.sum : 0;
    global First* const target = job.output + before + earlier;
    _Pragma("unroll 4") for (uint i = lane; i < kept; i += WARP_SIZE) {
        target[i] = packed[i];
    }
    if (own_item() == 0 && progress.end == job.count) {
        *job.result = result_of(before + total);
    }
}
