/* Lists each sphere in every cell that it touches: one pass counts, and after a prefix sum a second writes. */
#ifndef KERNEL_BUILD_REFERENCES_H
#define KERNEL_BUILD_REFERENCES_H

#include "kernel/structure.h"

/* A wide sphere's cells are shared among GRID_SHARES^2 items. */
#define GRID_SHARES 8

/* A sphere and its box in grid coordinates, with the margin added. */
struct grid_footprint {
    struct vec3 centre, radii, low, high;
    k_uint place;
};

/* The cells' cursors, and the references that they point into if those are being written. */
struct grid_lists {
    K_GLOBAL k_uint *cursors, *references;
    bool write;
};

K_FN void grid_enter(const struct grid_lists *lists, k_uint cell, k_uint place)
{
    const k_uint slot = k_atomic_add(&lists->cursors[cell], 1u);
    if (lists->write)
        lists->references[slot] = place;
}

/* Whether a sphere reaches the cell that holds corner `i` of its box, by the gaps to the walls that face its centre. */
K_FN bool grid_corner_touches(const struct grid_footprint *f, k_uint i, struct grid_block block,
                              struct vec3 block_corner, struct vec3 cell_corner)
{
    const struct vec3 facing =
        vec3_add(cell_corner, vec3_make(i & 1 ? 0.0f : 1.0f, i & 2 ? 0.0f : 1.0f, i & 4 ? 0.0f : 1.0f));
    const struct vec3 walls =
        vec3_along(vec3_sub(block_corner, f->centre), k_fast_inverse((float)(int)block.side), facing);
    const struct vec3 outward =
        vec3_mul(vec3_inverse(f->radii), vec3_make(i & 1 ? 1.0f : -1.0f, i & 2 ? 1.0f : -1.0f, i & 4 ? 1.0f : -1.0f));
    const struct vec3 gap = vec3_max(vec3_mul(walls, outward), vec3_all(0.0f));
    return vec3_dot(gap, gap) <= 1.0f;
}

/* A sphere narrower than any cell touches only the cells that hold the corners of its box, and finding those takes no
 * branch. */
K_FN void grid_visit_corners(const struct grid_shape *shape, const struct grid_footprint *f,
                             K_GLOBAL const struct grid_block *blocks, const struct grid_lists *lists)
{
    k_uint cells[8];
    k_uint touched = 0;
    K_UNROLL
    for (k_uint i = 0; i < 8; i++) {
        const struct vec3 point =
            vec3_make(i & 1 ? f->high.x : f->low.x, i & 2 ? f->high.y : f->low.y, i & 4 ? f->high.z : f->low.z);
        struct vec3 block_corner, cell_corner;
        const struct grid_block block = blocks[grid_find_block(shape, point, &block_corner)];
        cells[i] = grid_find_cell(block, vec3_sub(point, block_corner), &cell_corner);
        const bool fresh = (!(i & 1) || cells[i] != cells[i & 6]) & (!(i & 2) || cells[i] != cells[i & 5]) &
                           (!(i & 4) || cells[i] != cells[i & 3]);
        /* On a CPU, leaving out the cells that only the box touches costs more than it saves. */
        touched |= (k_uint)(fresh & (K_CPU || grid_corner_touches(f, i, block, block_corner, cell_corner))) << i;
    }
#if K_CPU
    for (; touched; touched &= touched - 1)
        grid_enter(lists, cells[k_lowest_bit(touched)], f->place);
#else
    /* The atomics are all under way before the first of their results is needed. */
    K_UNROLL
    for (k_uint i = 0; i < 8; i++)
        if (touched >> i & 1)
            cells[i] = k_atomic_add(&lists->cursors[cells[i]], 1u);
    K_UNROLL
    for (k_uint i = 0; i < 8; i++)
        if (lists->write && touched >> i & 1)
            lists->references[cells[i]] = f->place;
#endif
}

/* The last cell, of `side` along one axis of a block, that starts at or before `coordinate`. */
K_FN k_uint grid_clamped_cell(float coordinate, k_uint side)
{
    float whole;
    return k_whole_product(k_clamp(coordinate, 0.0f, 0x1.fffffep-1f), (float)(int)side, &whole);
}

/* Enters a sphere in one block's cells within its box: in every `stride`-th row along y and z, as `share` says. */
K_FN void grid_visit_block(const struct grid_footprint *f, struct grid_block block, struct vec3 corner, k_uint share,
                           k_uint stride, const struct grid_lists *lists)
{
    const struct vec3 low = vec3_sub(f->low, corner);
    const struct vec3 high = vec3_sub(f->high, corner);
    const k_uint first_x = grid_clamped_cell(low.x, block.side), last_x = grid_clamped_cell(high.x, block.side);
    const k_uint first_y = grid_clamped_cell(low.y, block.side), last_y = grid_clamped_cell(high.y, block.side);
    const k_uint first_z = grid_clamped_cell(low.z, block.side), last_z = grid_clamped_cell(high.z, block.side);
    K_NO_UNROLL
    for (k_uint z = first_z + share / GRID_SHARES; z <= last_z; z += stride) {
        K_NO_UNROLL
        for (k_uint y = first_y + share % GRID_SHARES; y <= last_y; y += stride) {
            K_NO_UNROLL
            for (k_uint x = first_x; x <= last_x; x++)
                grid_enter(lists, grid_cell_index(block, x, y, z), f->place);
        }
    }
}

/* The first `wide_items` items share the wide spheres; the rest take a sphere each. Cell c's cursor is cells[c + 1], so
 * that after the writing its list runs from cells[c] to cells[c + 1]. */
struct reference_params {
    struct grid_shape shape;
    float wide_radius;
    k_uint max_side, wide_items, reference_count;
};
K_ASSERT_SIZE(reference_params, 72);

K_FN void grid_visit_cells(const struct reference_params *p, k_uint item, K_GLOBAL const struct k_float4 *spheres,
                           K_GLOBAL const k_uint *wide, K_GLOBAL const struct grid_block *blocks,
                           const struct grid_lists *lists)
{
    const bool shared = item < p->wide_items;
    struct grid_footprint f;
    f.place = shared ? wide[item / (GRID_SHARES * GRID_SHARES)] : item - p->wide_items;
    const struct k_float4 sphere = spheres[f.place];
    if (shared != (sphere.w > p->wide_radius))
        return;
    f.centre = grid_coordinates(&p->shape, vec3_of(sphere));
    f.radii = vec3_along(vec3_all(p->shape.margin), sphere.w, p->shape.scale);
    f.low = vec3_max(vec3_sub(f.centre, f.radii), vec3_all(0.0f));
    f.high = vec3_min(vec3_add(f.centre, f.radii), p->shape.limit);
    if (!shared && vec3_greatest(f.radii) * (float)(int)p->max_side < 0.45f) {
        grid_visit_corners(&p->shape, &f, blocks, lists);
        return;
    }
    for (int z = (int)f.low.z; z <= (int)f.high.z; z++)
        for (int y = (int)f.low.y; y <= (int)f.high.y; y++)
            for (int x = (int)f.low.x; x <= (int)f.high.x; x++)
                grid_visit_block(&f, blocks[grid_block_index(&p->shape, (k_uint)x, (k_uint)y, (k_uint)z)],
                                 vec3_make((float)x, (float)y, (float)z),
                                 shared ? item % (GRID_SHARES * GRID_SHARES) : 0, shared ? GRID_SHARES : 1, lists);
}

K_FN void grid_count_references(const struct reference_params *p, k_uint item,
                                K_GLOBAL const struct k_float4 *K_RESTRICT spheres,
                                K_GLOBAL const k_uint *K_RESTRICT wide,
                                K_GLOBAL const struct grid_block *K_RESTRICT blocks, K_GLOBAL k_uint *K_RESTRICT cells)
{
    const struct grid_lists lists = {cells + 1, 0, false};
    grid_visit_cells(p, item, spheres, wide, blocks, &lists);
}

K_FN void grid_write_references(const struct reference_params *p, k_uint item,
                                K_GLOBAL const struct k_float4 *K_RESTRICT spheres,
                                K_GLOBAL const k_uint *K_RESTRICT wide,
                                K_GLOBAL const struct grid_block *K_RESTRICT blocks, K_GLOBAL k_uint *K_RESTRICT cells,
                                K_GLOBAL k_uint *K_RESTRICT references)
{
    const struct grid_lists lists = {cells + 1, references, true};
    grid_visit_cells(p, item, spheres, wide, blocks, &lists);
    for (k_uint i = 0; item == 0 && i < GRID_LIST_PADDING; i++)
        references[p->reference_count + i] = 0;
}

#endif
