/* How a GPU's lane follows one ray through the structure, a few spheres at a time with their loads in flight together.
 */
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

K_FN void batch_consider(struct ray *ray, k_uint *nearest, K_GLOBAL const struct k_float4 *spheres,
                         K_GLOBAL const k_uint *places, k_uint count, K_GLOBAL const k_uint *ids)
{
    struct k_float4 batch[BATCH_SIZE];
    batch_load(spheres, places, count, batch);
    K_UNROLL
    for (int i = 0; i < BATCH_SIZE; i++)
        ray_consider(ray, nearest, places[i], batch[i], ids);
}

K_FN bool batch_blocks(const struct ray *ray, K_GLOBAL const struct k_float4 *spheres, K_GLOBAL const k_uint *places,
                       k_uint count, bool endless)
{
    struct k_float4 batch[BATCH_SIZE];
    batch_load(spheres, places, count, batch);
    bool blocked = false;
    K_UNROLL
    for (int i = 0; i < BATCH_SIZE; i++)
        blocked |= ray_blocked_by(ray, batch[i], endless);
    return blocked;
}

/* The place of the first sphere that the ray meets, or NO_SPHERE. */
K_FN k_uint world_nearest(const struct world *world, struct ray ray)
{
    k_uint nearest = NO_SPHERE;
    float start;
    if (grid_entry(world->grid.shape, &ray, &start)) {
        struct walk walk = walk_from(world->grid.shape, &ray, start);
        while (walk.t < walk.end && walk.t <= ray.far - start) {
            const struct list list = walk_step(&world->grid, &walk);
            for (k_uint i = list.next; i < list.end; i += BATCH_SIZE)
                batch_consider(&ray, &nearest, world->spheres, world->grid.references + i, list.end - i, world->ids);
        }
    }
    if (world->tree->sphere_count)
        tree_search(world, &ray, false, &nearest);
    return nearest;
}

/* For a ray that starts on one of the world's spheres. */
K_FN bool world_blocks(const struct world *world, struct ray ray)
{
    const bool has_tree = world->tree->sphere_count != 0;
    float start = 0.0f;
    if (!has_tree || grid_entry(world->grid.shape, &ray, &start)) {
        struct walk walk = walk_from(world->grid.shape, &ray, start);
        while (walk.t < walk.end) {
            const struct list list = walk_step(&world->grid, &walk);
            for (k_uint i = list.next; i < list.end; i += BATCH_SIZE)
                if (batch_blocks(&ray, world->spheres, world->grid.references + i, list.end - i, ray.far == INFINITY))
                    return true;
        }
    }
    k_uint unused = NO_SPHERE;
    return has_tree && tree_search(world, &ray, true, &unused);
}

#endif
