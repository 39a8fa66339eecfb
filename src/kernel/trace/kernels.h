#ifndef KERNEL_TRACE_KERNELS_H
#define KERNEL_TRACE_KERNELS_H

#include "kernel/compat.h"

#if K_CPU
#include "kernel/trace/stages_cpu.h"
#else
#include "kernel/trace/stages_gpu.h"
#endif

/* For devices with warps; elsewhere it only fills its place in the list. */
K_FN void trace_secondary_in_warps(const struct trace_params *p, k_uint item, WORLD_BUFFERS,
                                   K_GLOBAL const struct hit *K_RESTRICT hits,
                                   K_GLOBAL struct tally *K_RESTRICT tallies)
{
#if K_WARP > 1
    const struct world world = WORLD_OF(p);
    if (p->ao_distance == INFINITY)
        secondary_in_warps(p, item, &world, true, hits, tallies);
    else
        secondary_in_warps(p, item, &world, false, hits, tallies);
#else
    trace_secondary(p, item, spheres, ids, blocks, cells, references, nodes, hits, tallies);
#endif
}

#endif
