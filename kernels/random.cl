// Random numbers from Philox4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel Random Numbers: As Easy as 1, 2, 3",
// 2011). The seed is the key, and block i of four words comes from the counter i.
//
// `count` is the number of blocks, and `number` that of the outputs. An output of 64 bits takes two words.

#define OUTPUTS_PER_BLOCK (OUTPUT_BITS == 64 ? 2 : 4)

HELPER uint4 philox(ulong block, ulong key) {
    uint4 words = (uint4)((uint)block, (uint)(block >> 32), 0u, 0u);
    uint low_key = (uint)key;
    uint high_key = (uint)(key >> 32);
    _Pragma("unroll") for (int step = 0; step < 10; ++step) {
        const ulong left = (ulong)0xD2511F53u * words.x;
        const ulong right = (ulong)0xCD9E8D57u * words.z;
        words = (uint4)((uint)(right >> 32) ^ words.y ^ low_key, (uint)right,
                        (uint)(left >> 32) ^ words.w ^ high_key, (uint)left);
        low_key += 0x9E3779B9u;
        high_key += 0xBB67AE85u;
    }
    return words;
}

// An integer has all of its bits random. A floating-point number is a multiple of 2^-24 or 2^-53 below 1, which takes
// no rounding, and so is the same on every device.
HELPER Output uniform(ulong bits) {
#if !IS_FLOATING
    return (Output)bits;
#elif OUTPUT_BITS == 64
    return (Output)(bits >> 11) * 0x1p-53;
#else
    return (Output)((uint)bits >> 8) * 0x1p-24f;
#endif
}

KERNEL ALGORITHM(JOB_PARAMETERS) {
    const struct Job job = JOB;
    FOR_EACH_INDEX(block, &job) {
        const uint4 words = philox(block, seed(&job));
#if OUTPUT_BITS == 64
        Output values[] = {uniform(upsample(words.y, words.x)), uniform(upsample(words.w, words.z))};
#else
        Output values[] = {uniform(words.x), uniform(words.y), uniform(words.z), uniform(words.w)};
#endif
#if IS_NORMAL
        // The Box-Muller transform turns each pair of uniform numbers into two normal ones.
        UNROLL for (uint k = 0; k < OUTPUTS_PER_BLOCK; k += 2) {
            const Output radius = sqrt(-2 * log(1 - values[k]));
            const Output half_turns = 2 * values[k + 1];
            values[k] = map(&job, radius * cospi(half_turns));
            values[k + 1] = map(&job, radius * sinpi(half_turns));
        }
#endif
        UNROLL for (uint k = 0; k < OUTPUTS_PER_BLOCK; ++k) {
            if (block * OUTPUTS_PER_BLOCK + k < job.number) {
                job.output[block * OUTPUTS_PER_BLOCK + k] = values[k];
            }
        }
    }
}
