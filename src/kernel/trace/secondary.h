/* The second stage: occlusion and shadow rays. */
#ifndef KERNEL_TRACE_SECONDARY_H
#define KERNEL_TRACE_SECONDARY_H

#include "kernel/sampling.h"
#include "kernel/trace/params.h"
#include "kernel/trace/search.h"

/* A cosine-weighted direction whose angle to the unit `axis` has a sine below `spread`. It is drawn about the nearer
 * pole, and turned by the least rotation that takes that pole to the axis. */
K_FN struct vec3 cone_direction(struct vec3 axis, float spread, struct sample2 point)
{
    const float sine_squared = point.u * spread * spread;
    float x, y;
    k_sincos_turns(point.v - 0.5f, &y, &x);
    const float sine = k_fast_sqrt(sine_squared);
    const float sign = k_copysign(1.0f, axis.z);
    x *= sine;
    y *= sine;
    const float lean = k_mad(x, axis.x, y * axis.y);
    const float cosine = k_fast_sqrt(1.0f - sine_squared);
    const float along = k_mad(-lean, k_fast_inverse(1.0f + k_abs(axis.z)), cosine);
    return vec3_make(k_mad(along, axis.x, x), k_mad(along, axis.y, y), k_mad(cosine, axis.z, -sign * lean));
}

K_FN struct vec3 secondary_direction(const struct trace_params *p, struct hit hit, k_uint number)
{
    const bool shadow = number >= p->ao_rays;
    const k_uint sample = k_float_bits(hit.normal.w);
    const struct sample2 point =
        sample_square(k_float_bits(hit.origin.w), shadow ? DIMENSION_LIGHT : DIMENSION_OCCLUSION,
                      shadow ? sample : sample * p->ao_rays + number);
    const struct vec3 axis = vec3_make(shadow ? p->to_light.x : hit.normal.x, shadow ? p->to_light.y : hit.normal.y,
                                       shadow ? p->to_light.z : hit.normal.z);
    return cone_direction(axis, shadow ? p->light_spread : 1.0f, point);
}

K_FN struct ray secondary_ray(const struct trace_params *p, struct hit hit, k_uint number, struct vec3 direction)
{
    const struct ray ray = {vec3_of(hit.origin), direction, 0.0f, number < p->ao_rays ? p->ao_distance : INFINITY};
    return ray;
}

K_FN k_uint secondary_credit(const struct trace_params *p, k_uint number)
{
    return number < p->ao_rays ? 1u : TALLY_LIT;
}

/* Directions are drawn a short vector at a time. */
#define SECONDARY_GROUP (K_CPU ? 4 : 1)

/* An item for each slot, on any device and for any structure. */
K_FN void trace_secondary(const struct trace_params *p, k_uint item, WORLD_BUFFERS,
                          K_GLOBAL const struct hit *K_RESTRICT hits, K_GLOBAL struct tally *K_RESTRICT tallies)
{
    if (tallies[item].sphere == NO_SPHERE)
        return;
    const struct world world = WORLD_OF(p);
    const struct hit hit = hits[item];
    k_uint open = 0;
    for (k_uint first = 0; first < p->rays; first += SECONDARY_GROUP) {
        float x[SECONDARY_GROUP], y[SECONDARY_GROUP], z[SECONDARY_GROUP];
        K_VECTORISE
        for (k_uint i = 0; i < SECONDARY_GROUP; i++) {
            const struct vec3 direction = secondary_direction(p, hit, first + i);
            x[i] = direction.x;
            y[i] = direction.y;
            z[i] = direction.z;
        }
        K_NO_UNROLL
        for (k_uint i = 0; i < k_min_uint(SECONDARY_GROUP, p->rays - first); i++)
            if (!world_blocks(&world, secondary_ray(p, hit, first + i, vec3_make(x[i], y[i], z[i]))))
                open += secondary_credit(p, first + i);
    }
    tallies[item].open = open;
}

#if K_WARP > 1

/* Starting rays costs the same for one lane as for all, so it waits until this many are idle. */
#ifndef REFILL_LANES
#define REFILL_LANES 12
#endif

/* A warp shares out the rays of p->slots_per_warp slots. Rays differ greatly in length, so a lane that finishes takes
 * another (Aila and Laine, "Understanding the Efficiency of Ray Traversal on GPUs", 2009). For a grid with no tree. */
K_FN void secondary_in_warps(const struct trace_params *p, k_uint item, const struct world *world, bool endless,
                             K_GLOBAL const struct hit *hits, K_GLOBAL struct tally *tallies)
{
    const k_uint lanes_below = (1u << item % K_WARP) - 1;
    const k_uint first_slot = item / K_WARP * p->slots_per_warp;
    const k_uint ray_count = k_min_uint(p->slots_per_warp, p->slots - first_slot) * p->rays;
    const float slots_per_ray = 1.0f / (float)p->rays;

    bool any_hit = false;
    for (k_uint slot = first_slot + item % K_WARP; slot < k_min_uint(first_slot + p->slots_per_warp, p->slots);
         slot += K_WARP)
        any_hit |= tallies[slot].sphere != NO_SPHERE;
    if (!k_ballot(any_hit))
        return;

    struct ray ray = {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 1.0f}, 0.0f, 0.0f};
    struct walk walk = walk_from(world->grid.shape, &ray, 0.0f);
    struct list list = {0, 0};
    k_uint slot = 0, credit = 0; /* An idle lane has no credit. */
    for (k_uint started = 0;;) {
        const k_uint idle = k_ballot(credit == 0);
        if (k_popcount(idle) >= REFILL_LANES) {
            if (started >= ray_count && k_popcount(idle) == K_WARP)
                return;
            const k_uint mine = started + k_popcount(idle & lanes_below);
            started = k_min_uint(started + k_popcount(idle), ray_count);
            if (credit == 0 && mine < ray_count) {
                float whole;
                const k_uint offset = k_whole_product((float)mine + 0.5f, slots_per_ray, &whole);
                const k_uint number = mine - offset * p->rays;
                slot = first_slot + offset;
                const struct hit hit = hits[slot];
                if (k_float_bits(hit.normal.w) != NO_HIT) {
                    ray = secondary_ray(p, hit, number, secondary_direction(p, hit, number));
                    walk = walk_from(world->grid.shape, &ray, 0.0f);
                    list.end = list.next;
                    credit = secondary_credit(p, number);
                }
            }
        }
        if (credit != 0 && list.next >= list.end)
            list = walk_step(&world->grid, &walk);
        if (credit != 0 && list.next < list.end) {
            if (batch_blocks(&ray, world->spheres, world->grid.references + list.next, list.end - list.next, endless))
                credit = 0;
            list.next += BATCH_SIZE;
        }
        if (credit != 0 && list.next >= list.end && !(walk.t < walk.end)) {
            k_atomic_add(&tallies[slot].open, credit);
            credit = 0;
        }
    }
}

#endif

/* Only for devices with warps. */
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
