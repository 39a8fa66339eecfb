/* Exclusive prefix sums, a run of values for each item. Sums stop at SCAN_OVERFLOW instead of wrapping. */
#ifndef KERNEL_BUILD_SCAN_H
#define KERNEL_BUILD_SCAN_H

#include "kernel/compat.h"

#define SCAN_OVERFLOW 0xffffffffu

/* On a GPU a whole run of this length is unrolled, so that its loads are wide and all in flight together. */
#define SCAN_GPU_RUN 32

struct scan_params {
    k_uint count, run;
};
K_ASSERT_SIZE(scan_params, 8);

struct __attribute__((aligned(16))) scan_run {
    k_uint values[SCAN_GPU_RUN];
};

K_FN void scan_sum(const struct scan_params *p, k_uint item, K_GLOBAL const k_uint *K_RESTRICT values,
                   K_GLOBAL k_uint *K_RESTRICT run_sums)
{
    const k_uint first = item * p->run;
    const k_uint end = k_min_uint(first + p->run, p->count);
    k_ulong sum = 0;
    if (end - first == SCAN_GPU_RUN) {
        const struct scan_run run = *(K_GLOBAL const struct scan_run *)(values + first);
        K_UNROLL
        for (int i = 0; i < SCAN_GPU_RUN; i++)
            sum += run.values[i];
    } else {
        for (k_uint i = first; i < end; i++)
            sum += values[i];
    }
    run_sums[item] = sum < SCAN_OVERFLOW ? (k_uint)sum : SCAN_OVERFLOW;
}

/* Returns `*sum` as it was, and adds `value` to it. */
K_FN k_uint scan_step(k_uint *sum, k_uint value)
{
    const k_uint before = *sum;
    *sum += k_min_uint(value, ~before);
    return before;
}

/* `run_starts` is not read for the first run, so a single run needs none. */
K_FN void scan_spread(const struct scan_params *p, k_uint item, K_GLOBAL k_uint *K_RESTRICT values,
                      K_GLOBAL const k_uint *K_RESTRICT run_starts)
{
    const k_uint first = item * p->run;
    const k_uint end = k_min_uint(first + p->run, p->count);
    k_uint sum = item ? run_starts[item] : 0;
    if (end - first == SCAN_GPU_RUN) {
        struct scan_run run = *(K_GLOBAL struct scan_run *)(values + first);
        K_UNROLL
        for (int i = 0; i < SCAN_GPU_RUN; i++)
            run.values[i] = scan_step(&sum, run.values[i]);
        *(K_GLOBAL struct scan_run *)(values + first) = run;
    } else {
        for (k_uint i = first; i < end; i++)
            values[i] = scan_step(&sum, values[i]);
    }
}

#endif
