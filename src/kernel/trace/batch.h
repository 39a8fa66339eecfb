/* One ray against a batch of a cell's spheres: a vector of them on a CPU, a few with their loads overlapped on a GPU.
 */
#ifndef KERNEL_TRACE_BATCH_H
#define KERNEL_TRACE_BATCH_H

#include "kernel/trace/ray.h"

#if K_CPU
#include "kernel/compat/wide.h"

#define BATCH_SIZE K_WIDE

/* A bit for each sphere that the ray's line touches, past `near`; and the distances to the points nearest them. */
K_FN k_uint batch_touch(const struct ray *ray, const struct k_float4 *spheres, const k_uint *places, k_wide *t,
                        k_wide *radius)
{
    k_wide x, y, z;
    k_wide_gather(spheres, places, &x, &y, &z, radius);
    x -= ray->origin.x;
    y -= ray->origin.y;
    z -= ray->origin.z;
    const k_wide dx = k_wide_all(ray->direction.x), dy = k_wide_all(ray->direction.y),
                 dz = k_wide_all(ray->direction.z);
    *t = k_wide_max(k_wide_mad(z, dz, k_wide_mad(y, dy, x * dx)), k_wide_all(ray->near));
    x = k_wide_mad(-*t, dx, x);
    y = k_wide_mad(-*t, dy, y);
    z = k_wide_mad(-*t, dz, z);
    return k_wide_less(k_wide_mad(z, z, k_wide_mad(y, y, x * x)), *radius * *radius);
}

K_FN void batch_consider(struct ray *ray, k_uint *nearest, const struct k_float4 *spheres, const k_uint *places,
                         k_uint count, const k_uint *ids)
{
    (void)count;
    k_wide t, radius;
    k_uint touched = batch_touch(ray, spheres, places, &t, &radius);
    touched &= ~k_wide_less(k_wide_all(ray->far), k_wide_mad(radius, k_wide_all(-1.001f), t));
    for (; touched; touched &= touched - 1) {
        const k_uint place = places[k_lowest_bit(touched)];
        ray_consider(ray, nearest, place, spheres[place], ids);
    }
}

K_FN bool batch_blocks(const struct ray *ray, const struct k_float4 *spheres, const k_uint *places, k_uint count,
                       bool endless)
{
    (void)count;
    k_wide t, radius;
    for (k_uint touched = batch_touch(ray, spheres, places, &t, &radius); touched; touched &= touched - 1)
        if (endless || ray_blocked_by(ray, spheres[places[k_lowest_bit(touched)]], false))
            return true;
    return false;
}

#else

#ifndef BATCH_SIZE
#define BATCH_SIZE 4
#endif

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

#endif
#endif
