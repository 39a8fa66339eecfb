/* Listing spheres in cells, for CPUs. An item is a run of sorted spheres, taken in loops that the compiler vectorises.
 */
#ifndef KERNEL_BUILD_REFERENCES_CPU_H
#define KERNEL_BUILD_REFERENCES_CPU_H

#include "kernel/build/references.h"

struct grid_run {
    float low[3][GRID_RUN], high[3][GRID_RUN];
    k_uint narrow[GRID_RUN];
    k_uint cells[8 * GRID_RUN]; /* Of the boxes' corners, at corner * GRID_RUN + sphere. */
};

K_FN struct vec3 grid_run_corner(const struct grid_run *run, size_t i, k_uint corner)
{
    return grid_corner(vec3_make(run->low[0][i], run->low[1][i], run->low[2][i]),
                       vec3_make(run->high[0][i], run->high[1][i], run->high[2][i]), corner);
}

K_FN void grid_run_find_cells(const struct grid_shape *shape, struct grid_run *K_RESTRICT run, size_t count,
                              k_uint corner, const struct grid_block *blocks)
{
    k_uint *cells = &run->cells[corner * GRID_RUN];
    k_uint sides[GRID_RUN];
    struct vec3 origin;
    for (size_t i = 0; i < count; i++)
        cells[i] = grid_find_block(shape, grid_run_corner(run, i, corner), &origin);
    for (size_t i = 0; i < count; i++) {
        const struct grid_block block = blocks[cells[i]];
        cells[i] = block.first_cell;
        sides[i] = block.side;
    }
    for (size_t i = 0; i < count; i++) {
        const struct vec3 point = grid_run_corner(run, i, corner);
        grid_find_block(shape, point, &origin);
        cells[i] = grid_find_cell((struct grid_block){cells[i], sides[i]}, vec3_sub(point, origin), &origin);
    }
}

/* `entries` are indices of `cells`. An atomic waits for the stores before it, so all the slots are claimed before any
 * is written. */
K_FN void grid_enter_all(const struct grid_lists *lists, const k_uint *cells, const k_uint *entries, size_t count,
                         k_uint first_place)
{
    k_uint slots[8 * GRID_RUN];
    for (size_t i = 0; i < count; i++) {
        slots[i] = k_atomic_add(&lists->cursors[cells[entries[i]]], 1u);
        if (lists->write)
            __builtin_prefetch(&lists->references[slots[i]], 1);
    }
    for (size_t i = 0; lists->write && i < count; i++)
        lists->references[slots[i]] = first_place + entries[i] % GRID_RUN;
}

K_FN void grid_visit_cells(const struct reference_params *p, k_uint item, const struct k_float4 *spheres,
                           const struct wide_list *wide, const struct grid_block *blocks,
                           const struct grid_lists *lists)
{
    (void)wide;
    const k_uint first = item * GRID_RUN;
    const size_t count = k_min_uint(GRID_RUN, p->sphere_count - first);
    struct grid_run run;
    for (size_t i = 0; i < count; i++) {
        const struct k_float4 *sphere = &spheres[first + i];
        const struct grid_footprint f =
            grid_footprint_of(&p->shape, (struct k_float4){sphere->x, sphere->y, sphere->z, sphere->w});
        run.low[0][i] = f.low.x;
        run.low[1][i] = f.low.y;
        run.low[2][i] = f.low.z;
        run.high[0][i] = f.high.x;
        run.high[1][i] = f.high.y;
        run.high[2][i] = f.high.z;
        run.narrow[i] = grid_is_narrow(p, &f);
    }
    k_uint entries[8 * GRID_RUN + 1];
    size_t entry_count = 0;
    K_UNROLL
    for (k_uint corner = 0; corner < 8; corner++) {
        grid_run_find_cells(&p->shape, &run, count, corner, blocks);
        k_uint wanted[GRID_RUN];
        for (size_t i = 0; i < count; i++)
            wanted[i] = run.narrow[i] & grid_corner_is_first(&run.cells[i], GRID_RUN, corner);
#pragma GCC unroll 4
        for (k_uint i = 0; i < count; i++) {
            entries[entry_count] = corner * GRID_RUN + i;
            entry_count += wanted[i];
        }
    }
    grid_enter_all(lists, run.cells, entries, entry_count, first);
    for (k_uint i = 0; i < count; i++) {
        if (run.narrow[i])
            continue;
        const struct grid_footprint f = grid_footprint_of(&p->shape, spheres[first + i]);
        grid_visit_box(&p->shape, &f, first + i, blocks, 0, 1, lists);
    }
}

#endif
