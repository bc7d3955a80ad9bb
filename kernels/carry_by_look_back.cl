// Tells a scan what comes before each tile, in the same launch (Merrill and Garland, "Single-pass Parallel Prefix Scan
// with Decoupled Look-back", 2016). Each group takes one tile, publishes its sum, and adds up those of the tiles before
// it until it meets one that has published its whole prefix. carry_by_spans.cl has the same three functions.
//
// A group waits for others, so this is only for devices on which every group that has started also ends. Tiles are
// handed out as groups start, so those that are waited for have. It is written for warps of 32 and their PTX.
//
// The scratch memory has the counter of tiles, and from FIRST_STATUS on a status for each tile. Each word of a status
// is a tag and 32 bits of the sum, so no fence is needed. The tag holds `number`, which differs from launch to launch,
// so that the statuses need no clearing.

#define WARP_SIZE 32
#define FIRST_STATUS 16
#define STATUS_WORDS 4
#define SUM_WORDS ((sizeof(Sum) + 3) / 4)

enum { own_sum_tag, prefix_tag };

union SumWords {
    Sum sum;
    uint words[SUM_WORDS];
};

struct Progress {
    ulong start;
    ulong end;
    struct Subtotal carry;
};

HELPER uint lanes_where(bool condition) {
    uint lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                     : "=r"(lanes)
                     : "r"((uint)condition));
    return lanes;
}

HELPER Sum sum_of_higher_lane(Sum own, uint distance) {
    union SumWords value = {own};
    UNROLL for (uint w = 0; w < SUM_WORDS; ++w) {
        __asm__ volatile("shfl.sync.down.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(value.words[w]) : "r"(distance));
    }
    return value.sum;
}

HELPER volatile global ulong* status_of(const struct Job* job, uint tile) {
    return (volatile global ulong*)job->scratch + FIRST_STATUS + (ulong)tile * STATUS_WORDS;
}

HELPER void publish(const struct Job* job, uint tile, uint tag, Sum sum) {
    const union SumWords value = {sum};
    UNROLL for (uint w = 0; w < SUM_WORDS; ++w) {
        status_of(job, tile)[w] = upsample((uint)job->number * 2 + tag, value.words[w]);
    }
}

// Waits until a tile has published a sum, and says whether that is its whole prefix.
HELPER bool await_status(const struct Job* job, uint tile, Sum* sum) {
    union SumWords value;
    uint tags[SUM_WORDS];
    bool is_whole;
    do {
        is_whole = true;
        UNROLL for (uint w = 0; w < SUM_WORDS; ++w) {
            const ulong word = status_of(job, tile)[w];
            value.words[w] = (uint)word;
            tags[w] = (uint)(word >> 32);
            is_whole &= tags[w] / 2 == (uint)job->number && tags[w] == tags[0];
        }
    } while (lanes_where(!is_whole) != 0);
    *sum = value.sum;
    return tags[0] % 2 == prefix_tag;
}

// The sum of all before a tile, in lane 0 of the warp that calls it. Lane i looks at the tile that is i further back.
HELPER Sum look_back(const struct Job* job, uint tile) {
    const uint lane = own_item();
    Sum prefix;
    for (uint nearest = tile - 1;; nearest -= WARP_SIZE) {
        Sum sum;
        const uint prefixes = lanes_where(await_status(job, sub_sat(nearest, lane), &sum));
        const uint farthest = prefixes == 0 ? WARP_SIZE - 1 : 31 - clz(prefixes & -prefixes);
        UNROLL for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
            const Sum earlier = sum_of_higher_lane(sum, distance);
            if (lane + distance <= farthest) {
                sum = add(job, earlier, sum);
            }
        }
        prefix = nearest == tile - 1 ? sum : add(job, sum, prefix);
        if (prefixes != 0) {
            return prefix;
        }
    }
}

HELPER struct Progress begin_span(const struct Job* job, local Sum* sums, local uint* spare) {
    if (own_item() == 0) {
        volatile global uint* const counter = (volatile global uint*)job->scratch;
        *spare = atomic_inc(counter);
        if (*spare + 1 == get_num_groups(0)) {
            // No other group needs the counter now, and the next launch needs it at zero.
            *counter = 0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const ulong start = (ulong)*spare * TILE_SIZE;
    const struct Progress progress = {start, min(start + TILE_SIZE, job->count), initial_subtotal(job)};
    return progress;
}

HELPER void begin_tile(const struct Job* job, struct Progress* progress, Sum total, local Sum* spare) {
    const uint tile = (uint)(progress->start / TILE_SIZE);
    if (tile == 0) {
        struct Subtotal prefix = progress->carry;
        append(job, &prefix, total);
        if (own_item() == 0) {
            publish(job, tile, prefix_tag, prefix.sum);
        }
        return;
    }
    if (own_item() < WARP_SIZE) {
        if (own_item() == 0) {
            publish(job, tile, own_sum_tag, total);
        }
        const Sum before = look_back(job, tile);
        if (own_item() == 0) {
            publish(job, tile, prefix_tag, add(job, before, total));
            *spare = before;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    progress->carry.sum = *spare;
    progress->carry.exists = true;
}

HELPER void end_tile(const struct Job* job, struct Progress* progress, Sum total) { progress->start = progress->end; }
