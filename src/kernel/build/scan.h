/* Exclusive prefix sums, a run of values for each item. Sums stop at SCAN_OVERFLOW instead of wrapping. */
#ifndef KERNEL_BUILD_SCAN_H
#define KERNEL_BUILD_SCAN_H

#include "kernel/compat.h"

#define SCAN_OVERFLOW 0xffffffffu

struct scan_params {
    k_uint count, run;
};
K_ASSERT_SIZE(scan_params, 8);

K_FN k_uint scan_add(k_uint a, k_uint b)
{
    return a + k_min_uint(b, ~a);
}

K_FN void scan_sum(const struct scan_params *p, k_uint item, K_GLOBAL const k_uint *K_RESTRICT values,
                   K_GLOBAL k_uint *K_RESTRICT run_sums)
{
    const k_uint end = k_min_uint((item + 1) * p->run, p->count);
    k_ulong sum = 0;
    for (k_uint i = item * p->run; i < end; i++)
        sum += values[i];
    run_sums[item] = sum < SCAN_OVERFLOW ? (k_uint)sum : SCAN_OVERFLOW;
}

/* `run_starts` is not read for the first run, so a single run needs none. */
K_FN void scan_spread(const struct scan_params *p, k_uint item, K_GLOBAL k_uint *K_RESTRICT values,
                      K_GLOBAL const k_uint *K_RESTRICT run_starts)
{
    const k_uint end = k_min_uint((item + 1) * p->run, p->count);
    k_uint sum = item ? run_starts[item] : 0;
    for (k_uint i = item * p->run; i < end; i++) {
        const k_uint value = values[i];
        values[i] = sum;
        sum = scan_add(sum, value);
    }
}

#endif
