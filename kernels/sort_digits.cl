// What the kernels of the radix sort share. A pass moves the keys from `first` to `output`, and with HAS_VALUES the
// values from `second` to `second_output`, in the stable order of one digit. The lowest digit comes first.
//
// A Key is the bits of a key as an unsigned integer. An Index is an integer that can count the keys.

#define Key First
#define Value Second

#if INDEX_BITS == 64
#define Index ulong
#else
#define Index uint
#endif

#define RADIX 256
#define PASSES (KEY_BITS / 8)

// Keys are sorted by these bits, and are themselves never changed. flip() turns round the sign bit of a signed integer,
// and every bit for a descending order.
HELPER Key ordered_bits(const struct Job* job, Key key) {
#if IS_FLOATING
    // From minus infinity at 0 upwards. The two zeros meet, and every NaN comes last.
    const Key infinity = KEY_BITS == 32 ? (Key)0x7F800000u : (Key)0x7FF0000000000000ul;
    const Key magnitude = key << 1 >> 1;
    key = magnitude > infinity ? ~(Key)0 : key == magnitude ? infinity + magnitude : infinity - magnitude;
#endif
    return key ^ flip(job);
}

HELPER uint digit_of(const struct Job* job, Key key, uint pass) {
    return (uint)(ordered_bits(job, key) >> (pass * 8)) % RADIX;
}

// Runs the statement behind it for each digit that falls to this work-item.
#define FOR_EACH_DIGIT(digit) for (uint digit = own_item(); digit < RADIX; digit += GROUP_SIZE)
