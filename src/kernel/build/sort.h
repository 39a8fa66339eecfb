/* One pass of a stable radix sort of (key, value) pairs. Each item counts, and later moves, a run of pairs. */
#ifndef KERNEL_BUILD_SORT_H
#define KERNEL_BUILD_SORT_H

#include "kernel/compat.h"

#define SORT_DIGIT_BITS 8
#define SORT_DIGITS (1u << SORT_DIGIT_BITS)

struct __attribute__((aligned(8))) sort_pair {
    k_uint key, value;
};
K_ASSERT_SIZE(sort_pair, 8);

/* The counters go by digit, then by run, so that their prefix sums are the places to move to. */
struct sort_params {
    k_uint count, run, runs, shift;
};
K_ASSERT_SIZE(sort_params, 16);

K_FN void sort_count(const struct sort_params *p, k_uint item, K_GLOBAL const struct sort_pair *K_RESTRICT pairs,
                     K_GLOBAL k_uint *K_RESTRICT counters)
{
    k_uint counts[SORT_DIGITS] = {0};
    const k_uint end = k_min_uint((item + 1) * p->run, p->count);
    for (k_uint i = item * p->run; i < end; i++)
        counts[(pairs[i].key >> p->shift) % SORT_DIGITS]++;
    for (k_uint digit = 0; digit < SORT_DIGITS; digit++)
        counters[digit * p->runs + item] = counts[digit];
}

K_FN void sort_move(const struct sort_params *p, k_uint item, K_GLOBAL const struct sort_pair *K_RESTRICT pairs,
                    K_GLOBAL const k_uint *K_RESTRICT counters, K_GLOBAL struct sort_pair *K_RESTRICT moved)
{
    k_uint places[SORT_DIGITS];
    for (k_uint digit = 0; digit < SORT_DIGITS; digit++)
        places[digit] = counters[digit * p->runs + item];
    const k_uint end = k_min_uint((item + 1) * p->run, p->count);
    for (k_uint i = item * p->run; i < end; i++)
        moved[places[(pairs[i].key >> p->shift) % SORT_DIGITS]++] = pairs[i];
}

#endif
