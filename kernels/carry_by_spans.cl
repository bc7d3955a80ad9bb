// Tells a scan what comes before each tile, on any device: reduce.cl has summed the spans in an earlier launch.
// No group waits for another. carry_by_look_back.cl has the same three functions.

// The elements that a group works on, and the sum of all before its next tile.
struct Progress {
    ulong start;
    ulong end;
    struct Subtotal carry;
};

HELPER struct Progress begin_span(const struct Job* job, local Sum* sums, local uint* spare) {
    const struct Progress progress = {span_start(job), span_end(job), sum_of_spans(job, sums, (uint)get_group_id(0))};
    return progress;
}

// Makes `carry` right for a tile whose sum is `total`. Here it already is.
HELPER void begin_tile(const struct Job* job, struct Progress* progress, Sum total, local Sum* spare) {}

HELPER void end_tile(const struct Job* job, struct Progress* progress, Sum total) {
    append(job, &progress->carry, total);
    progress->start += TILE_SIZE;
    // The next tile takes this one's local memory.
    barrier(CLK_LOCAL_MEM_FENCE);
}
