typedef struct {
    int4 position;
    uint id;
} Particle;

// Counts the particles within `cell_size` of each. They are sorted by cell, and cell c has those from starts[c] up to
// starts[c + 1].
kernel void count_neighbours(global const Particle* particles, global const uint* starts, int side, int cell_size,
                             global uint* counts) {
    const Particle own = particles[get_global_id(0)];
    const int4 low = max(own.position / cell_size - 1, (int4)(0));
    const int4 high = min(own.position / cell_size + 1, (int4)(side - 1));
    uint count = 0;
    for (int z = low.z; z <= high.z; ++z) {
        for (int y = low.y; y <= high.y; ++y) {
            // The cells of one row lie side by side.
            const int row = (z * side + y) * side;
            for (uint i = starts[row + low.x]; i < starts[row + high.x + 1]; ++i) {
                const int4 gap = particles[i].position - own.position;
                const bool is_near = gap.x * gap.x + gap.y * gap.y + gap.z * gap.z <= cell_size * cell_size;
                count += is_near && particles[i].id != own.id;
            }
        }
    }
    counts[own.id] = count;
}
