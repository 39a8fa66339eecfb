/* How a GPU's lane follows one ray through the structure, with the loads of a few spheres in flight together. */
#ifndef KERNEL_TRACE_SINGLE_H
#define KERNEL_TRACE_SINGLE_H

#include "kernel/trace/world.h"

#define BATCH_SIZE 4

/* Memory requests are what limits a GPU in sparse data, so none is made past the list's end. */
K_FN void batch_load(K_GLOBAL const struct k_float4 *spheres, K_GLOBAL const k_uint *places, k_uint count,
                     struct k_float4 *batch)
{
    K_UNROLL
    for (k_uint i = 0; i < BATCH_SIZE; i++)
        batch[i] = i == 0 || i < count ? spheres[places[i]] : vec3_with(vec3_all(0.0f), 0.0f);
}

/* A bit for each sphere that the ray touches. Lanes then look closer at one each, rather than all at every one. */
K_FN k_uint batch_touched(const struct ray *ray, const struct k_float4 *batch, k_uint count)
{
    k_uint touched = 0;
    K_UNROLL
    for (k_uint i = 0; i < BATCH_SIZE; i++)
        touched |= (k_uint)((i < count) & ray_touches(ray, batch[i])) << i;
    return touched;
}

K_FN void batch_consider(const struct world *world, struct ray *ray, k_uint *nearest, struct list list)
{
    K_GLOBAL const k_uint *places = world->grid.references + list.next;
    struct k_float4 batch[BATCH_SIZE];
    batch_load(world->spheres, places, list.end - list.next, batch);
    if (TRACE_MIXED) {
        for (k_uint touched = batch_touched(ray, batch, list.end - list.next); touched; touched &= touched - 1)
            world_consider(world, ray, nearest, places[k_lowest_bit(touched)]);
    } else {
        K_UNROLL
        for (int i = 0; i < BATCH_SIZE; i++)
            ray_consider(ray, nearest, places[i], batch[i], world->ids);
    }
}

K_FN bool batch_blocks(const struct world *world, const struct ray *ray, struct list list, bool endless)
{
    K_GLOBAL const k_uint *places = world->grid.references + list.next;
    struct k_float4 batch[BATCH_SIZE];
    batch_load(world->spheres, places, list.end - list.next, batch);
    if (world_has_shapes(world)) {
        for (k_uint touched = batch_touched(ray, batch, list.end - list.next); touched; touched &= touched - 1)
            if (world_place_blocks(world, ray, places[k_lowest_bit(touched)]))
                return true;
        return false;
    }
    bool blocked = false;
    K_UNROLL
    for (int i = 0; i < BATCH_SIZE; i++)
        blocked |= ray_blocked_by(ray, batch[i], endless);
    return blocked;
}

/* The place of the first thing that the ray meets, or NO_SPHERE. With `any`, of something that it meets. */
K_FN k_uint world_search(const struct world *world, struct ray ray, bool any)
{
    k_uint found = NO_SPHERE;
    float start;
    if (grid_entry(world->grid.shape, &ray, &start)) {
        struct walk walk = walk_from(world->grid.shape, &ray, start);
        while (walk.t < walk.end && walk.t <= ray.far - start && !(any && found != NO_SPHERE))
            for (struct list list = walk_step(&world->grid, &walk); list.next < list.end; list.next += BATCH_SIZE)
                batch_consider(world, &ray, &found, list);
    }
    if (world->tree->sphere_count && !(any && found != NO_SPHERE))
        tree_search(world, &ray, false, &found);
    return found;
}

/* For a ray that starts on one of the world's surfaces. */
K_FN bool world_blocks(const struct world *world, struct ray ray)
{
    if (TRACE_MIXED && ground_blocks(world->ground, &ray))
        return true;
    float start = 0.0f;
    if (world_is_all_grid(world) || grid_entry(world->grid.shape, &ray, &start)) {
        struct walk walk = walk_from(world->grid.shape, &ray, start);
        while (walk.t < walk.end)
            for (struct list list = walk_step(&world->grid, &walk); list.next < list.end; list.next += BATCH_SIZE)
                if (batch_blocks(world, &ray, list, ray.far == INFINITY))
                    return true;
    }
    k_uint unused = NO_SPHERE;
    return world->tree->sphere_count && tree_search(world, &ray, true, &unused);
}

#endif
