/* Builds the grid by counting sorts: spheres into their home cells, then references into every cell they touch. */
#ifndef KERNEL_BUILD_GRID_H
#define KERNEL_BUILD_GRID_H

#include "kernel/structure.h"

/* A cell that is home to more spheres gives them all to the tree. */
#define GRID_CROWD 512

/* A wide sphere's cells are shared among GRID_SHARES^2 items. */
#define GRID_SHARES 8

struct grid_params {
    struct grid_shape shape;
    struct box region;  /* Spheres centred outside, */
    float giant_radius; /* or larger than this, go to the tree. */
    float wide_radius;  /* Larger spheres touch too many cells for one item. */
    float cells_per_sphere;
    k_uint max_side;
};
K_ASSERT_SIZE(grid_params, 96);

K_FN bool grid_admits(const struct grid_params *p, struct k_float4 sphere)
{
    return sphere.w <= p->giant_radius && box_contains(p->region, vec3_of(sphere));
}

K_FN void grid_count_blocks(const struct grid_params *p, k_uint item,
                            K_GLOBAL const struct k_float4 *K_RESTRICT spheres, K_GLOBAL k_uint *K_RESTRICT counts)
{
    const struct k_float4 sphere = spheres[item];
    struct vec3 corner;
    if (grid_admits(p, sphere))
        k_atomic_add(&counts[grid_find_block(&p->shape, grid_coordinates(&p->shape, vec3_of(sphere)), &corner)], 1u);
}

/* Replaces each block's count of spheres by its count of cells. */
K_FN void grid_choose_sides(const struct grid_params *p, k_uint item, K_GLOBAL k_uint *K_RESTRICT counts,
                            K_GLOBAL struct grid_block *K_RESTRICT blocks)
{
    const float cells = (float)counts[item] * p->cells_per_sphere;
    k_uint side = 1;
    while (side < p->max_side && (float)(side * (side + 1) * (2 * side + 1)) < 2.0f * cells)
        side++;
    blocks[item].side = side;
    counts[item] = side * side * side;
}

K_FN void grid_place_blocks(const struct grid_params *p, k_uint item, K_GLOBAL const k_uint *K_RESTRICT first_cells,
                            K_GLOBAL struct grid_block *K_RESTRICT blocks)
{
    (void)p;
    blocks[item].first_cell = first_cells[item];
}

K_FN k_uint grid_home_cell(const struct grid_params *p, struct k_float4 sphere,
                           K_GLOBAL const struct grid_block *blocks)
{
    const struct vec3 point = grid_coordinates(&p->shape, vec3_of(sphere));
    struct vec3 corner;
    const struct grid_block block = blocks[grid_find_block(&p->shape, point, &corner)];
    return grid_find_cell(block, vec3_sub(point, corner), &corner);
}

K_FN void grid_rank_spheres(const struct grid_params *p, k_uint item,
                            K_GLOBAL const struct k_float4 *K_RESTRICT spheres,
                            K_GLOBAL const struct grid_block *K_RESTRICT blocks, K_GLOBAL k_uint *K_RESTRICT counts,
                            K_GLOBAL k_uint *K_RESTRICT ranks)
{
    const struct k_float4 sphere = spheres[item];
    if (grid_admits(p, sphere))
        ranks[item] = k_atomic_add(&counts[grid_home_cell(p, sphere, blocks)], 1u);
}

K_FN void grid_empty_crowds(const struct grid_params *p, k_uint item, K_GLOBAL k_uint *K_RESTRICT counts)
{
    (void)p;
    if (counts[item] > GRID_CROWD)
        counts[item] = 0;
}

/* Replaces each rank by 1 if the sphere is left for the tree, else by 0. `wide` is a count, then that many places. */
K_FN void grid_sort_spheres(const struct grid_params *p, k_uint item,
                            K_GLOBAL const struct k_float4 *K_RESTRICT spheres,
                            K_GLOBAL const struct grid_block *K_RESTRICT blocks,
                            K_GLOBAL const k_uint *K_RESTRICT starts, K_GLOBAL k_uint *K_RESTRICT ranks,
                            K_GLOBAL struct k_float4 *K_RESTRICT sorted, K_GLOBAL k_uint *K_RESTRICT ids,
                            K_GLOBAL k_uint *K_RESTRICT wide)
{
    const struct k_float4 sphere = spheres[item];
    k_uint left_out = 1;
    if (grid_admits(p, sphere)) {
        const k_uint cell = grid_home_cell(p, sphere, blocks);
        const k_uint place = starts[cell] + ranks[item];
        if (place < starts[cell + 1]) {
            sorted[place] = sphere;
            ids[place] = item;
            if (sphere.w > p->wide_radius)
                wide[1 + k_atomic_add(wide, 1u)] = place;
            left_out = 0;
        }
    }
    ranks[item] = left_out;
}

/* A sphere in grid coordinates, with the margin added, and the part of its rows of cells that one item visits. */
struct grid_footprint {
    struct vec3 centre, radii;
    k_uint place, share_y, share_z, stride;
};

/* The last cell, of `side` along one axis of a block, that starts at or before `coordinate`. */
K_FN k_uint grid_clamped_cell(float coordinate, float side)
{
    float whole;
    return k_whole_product(k_clamp(coordinate, 0.0f, 0x1.fffffep-1f), side, &whole);
}

/* The square of the gap between `centre` and a cell along one axis, in radii. */
K_FN float grid_gap(float centre, k_uint cell, float cells_per_radius)
{
    const float gap = k_max(k_abs(centre - 0.5f - (float)(int)cell) - 0.5f, 0.0f) * cells_per_radius;
    return gap * gap;
}

/* Advances the cursor of each cell that a sphere touches in one block, and with `references` writes it there. */
K_FN void grid_visit_block(const struct grid_footprint *f, struct grid_block block, struct vec3 corner,
                           K_GLOBAL k_uint *cursors, bool write, K_GLOBAL k_uint *references)
{
    const float side = (float)(int)block.side;
    const struct vec3 centre = vec3_sub(f->centre, corner);
    const struct vec3 low = vec3_sub(centre, f->radii);
    const struct vec3 high = vec3_add(centre, f->radii);
    const k_uint first_x = grid_clamped_cell(low.x, side), last_x = grid_clamped_cell(high.x, side);
    const k_uint first_y = grid_clamped_cell(low.y, side) + f->share_y, last_y = grid_clamped_cell(high.y, side);
    const k_uint first_z = grid_clamped_cell(low.z, side) + f->share_z, last_z = grid_clamped_cell(high.z, side);
    const struct vec3 at = vec3_scale(centre, side);
    const struct vec3 inverse = vec3_make(k_fast_inverse(f->radii.x * side), k_fast_inverse(f->radii.y * side),
                                          k_fast_inverse(f->radii.z * side));
    K_NO_UNROLL
    for (k_uint z = first_z; z <= last_z; z += f->stride) {
        K_NO_UNROLL
        for (k_uint y = first_y; y <= last_y; y += f->stride) {
            const float room = 1.0f - grid_gap(at.z, z, inverse.z) - grid_gap(at.y, y, inverse.y);
            K_NO_UNROLL
            for (k_uint x = first_x; x <= last_x; x++) {
                /* On a CPU, sparing the corners costs more in branches than it saves in tests. */
                if (!K_CPU && grid_gap(at.x, x, inverse.x) > room)
                    continue;
                const k_uint slot = k_atomic_add(&cursors[grid_cell_index(block, x, y, z)], 1u);
                if (write)
                    references[slot] = f->place;
            }
        }
    }
}

/* The first `wide_items` items share the wide spheres; the rest take a sphere each. Cell c's cursor is cells[c + 1], so
 * that after the writing its list runs from cells[c] to cells[c + 1]. */
struct reference_params {
    struct grid_shape shape;
    float wide_radius;
    k_uint wide_items;
};
K_ASSERT_SIZE(reference_params, 64);

K_FN void grid_visit_cells(const struct reference_params *p, k_uint item, K_GLOBAL const struct k_float4 *spheres,
                           K_GLOBAL const k_uint *wide, K_GLOBAL const struct grid_block *blocks,
                           K_GLOBAL k_uint *cells, bool write, K_GLOBAL k_uint *references)
{
    const bool shared = item < p->wide_items;
    struct grid_footprint f;
    f.place = shared ? wide[1 + item / (GRID_SHARES * GRID_SHARES)] : item - p->wide_items;
    f.share_y = shared ? item % GRID_SHARES : 0;
    f.share_z = shared ? item / GRID_SHARES % GRID_SHARES : 0;
    f.stride = shared ? GRID_SHARES : 1;
    const struct k_float4 sphere = spheres[f.place];
    if (shared != (sphere.w > p->wide_radius))
        return;
    f.centre = grid_coordinates(&p->shape, vec3_of(sphere));
    f.radii = vec3_along(vec3_all(p->shape.margin), sphere.w, p->shape.scale);

    const struct vec3 low = vec3_max(vec3_sub(f.centre, f.radii), vec3_all(0.0f));
    const struct vec3 high = vec3_min(vec3_add(f.centre, f.radii), p->shape.limit);
    for (int z = (int)low.z; z <= (int)high.z; z++)
        for (int y = (int)low.y; y <= (int)high.y; y++)
            for (int x = (int)low.x; x <= (int)high.x; x++)
                grid_visit_block(&f, blocks[grid_block_index(&p->shape, (k_uint)x, (k_uint)y, (k_uint)z)],
                                 vec3_make((float)x, (float)y, (float)z), cells + 1, write, references);
}

K_FN void grid_count_references(const struct reference_params *p, k_uint item,
                                K_GLOBAL const struct k_float4 *K_RESTRICT spheres,
                                K_GLOBAL const k_uint *K_RESTRICT wide,
                                K_GLOBAL const struct grid_block *K_RESTRICT blocks, K_GLOBAL k_uint *K_RESTRICT cells)
{
    grid_visit_cells(p, item, spheres, wide, blocks, cells, false, cells);
}

K_FN void grid_write_references(const struct reference_params *p, k_uint item,
                                K_GLOBAL const struct k_float4 *K_RESTRICT spheres,
                                K_GLOBAL const k_uint *K_RESTRICT wide,
                                K_GLOBAL const struct grid_block *K_RESTRICT blocks, K_GLOBAL k_uint *K_RESTRICT cells,
                                K_GLOBAL k_uint *K_RESTRICT references)
{
    grid_visit_cells(p, item, spheres, wide, blocks, cells, true, references);
}

#endif
