/* How a CPU finds what the camera sees in a patch. */
#ifndef KERNEL_TRACE_PATCH_H
#define KERNEL_TRACE_PATCH_H

#include "kernel/trace/beam.h"
#include "kernel/trace/primary.h"

K_FN struct place place_in_patch(struct place corner, k_uint i)
{
    return (struct place){corner.column + i % PATCH_SIDE, corner.row + i / PATCH_SIDE};
}

/* Leaves a sample's rays, and what they meet, first in the stream. `wanted` is memory to fetch during the search. */
K_FN void patch_search(const struct trace_params *p, const struct world *world, struct place corner, k_uint sample,
                       struct stream *K_RESTRICT stream, const struct hit *wanted)
{
    if (camera_has_lens(p)) {
        for (k_uint i = 0; i < PATCH_SLOTS; i++)
            stream_put(stream, i, sample_ray(p, place_in_patch(corner, i), sample, true));
    } else {
        for (k_uint i = 0; i < PATCH_SLOTS; i++)
            stream_put(stream, i, sample_ray(p, place_in_patch(corner, i), sample, false));
    }
    struct beam beam;
    if (beam_begin(&beam, stream, &p->grid)) {
        for (size_t i = 0; wanted && i < PATCH_SLOTS; i += 64 / sizeof *wanted)
            __builtin_prefetch(&wanted[i], 1);
        beam_search_grid(&beam, stream, world);
    }
    stream_search_tree(stream, PATCH_SLOTS, world, STREAM_NEAREST);
    for (size_t i = 0; TRACE_MIXED && i < PATCH_SLOTS; i++)
        stream->found[i] = or_ground(stream->found[i], stream_ray(stream, i).far);
}

#endif
