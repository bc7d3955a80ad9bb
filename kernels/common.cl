// What every algorithm's program starts with.
//
// Clef writes a preamble before it, which holds the user's structs and expressions and defines:
//
//   ALGORITHM             the algorithm's name, which the kernels are named after, so that a profiler shows it
//   GROUP_SIZE, ITEMS     the work-items in a group, and the elements that each takes from one tile
//   UNROLLS               whether loops over those elements are to be unrolled
//   First, Second         the inputs' element types; Output, SecondOutput and Result are those of the outputs
//   EXTRA_*               the values that were given by with(), as parameters, members and initializers
//   f(job, ...)           a macro for each of the algorithm's expressions
//
// On a CPU a group has one work-item, which walks its span alone.

#define TILE_SIZE (GROUP_SIZE * ITEMS)

#ifndef HELPER
#define HELPER static inline __attribute__((always_inline))
#endif
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)
#define PASS(suffix) PASTE(ALGORITHM, suffix)

#if UNROLLS
#define UNROLL _Pragma("unroll")
#else
#define UNROLL
#endif

// A kernel's arguments. A pointer that the algorithm has no use for is null.
struct Job {
    global const First* first;
    global const Second* second;
    global Output* output;
    global SecondOutput* second_output;
    global Result* result;
    global void* scratch;
    // The number of elements in all, and in the span of each group but the last.
    ulong count;
    ulong span_size;
    // One more number, whose meaning the algorithm gives.
    ulong number;
    EXTRA_MEMBERS
};

// A range is a pointer and an offset, since a kernel can take only the whole of a buffer. The numbers come in one
// argument, as each costs the host time.
struct Numbers {
    ulong offsets[5];
    ulong count;
    ulong span_size;
    ulong number;
};

#define JOB_PARAMETERS                                                                                                 \
    global const First* first, global const Second* second, global Output* output, global SecondOutput* second_output, \
    global Result* result, global ulong* scratch, struct Numbers numbers EXTRA_PARAMETERS

#define JOB                                                                                                            \
    {first + numbers.offsets[0], second + numbers.offsets[1], output + numbers.offsets[2],                             \
     second_output + numbers.offsets[3], result + numbers.offsets[4], scratch, numbers.count, numbers.span_size,       \
     numbers.number EXTRA_INITIALIZERS}

// The remainder changes no value. It tells a GPU's compiler the range, which saves the sort enough registers for one
// more group on each compute unit. A CPU's compiler gains nothing from it, and one has vectorized it wrongly.
#if UNROLLS
HELPER uint own_item(void) { return (uint)get_local_id(0) % GROUP_SIZE; }
#else
HELPER uint own_item(void) { return (uint)get_local_id(0); }
#endif

// The elements that this group works on.
HELPER ulong span_start(const struct Job* job) { return get_group_id(0) * job->span_size; }
HELPER ulong span_end(const struct Job* job) { return min(span_start(job) + job->span_size, job->count); }

// Runs the statement behind it for each index of the span that falls to this work-item.
#define FOR_EACH_INDEX(i, job)                                                                                         \
    for (ulong i = span_start(job) + own_item(), end_of_span = span_end(job); i < end_of_span; i += GROUP_SIZE)
