/* Camera rays, and what they leave at the spheres that they hit. */
#ifndef KERNEL_TRACE_PRIMARY_H
#define KERNEL_TRACE_PRIMARY_H

#include "kernel/sampling.h"
#include "kernel/trace/params.h"
#include "kernel/trace/ray.h"

/* Counted from the batch's first row. Patches at the edges have places that are not in the batch. */
struct place {
    k_uint column, row;
};

K_FN struct place place_of_slot(const struct trace_params *p, k_uint slot_in_sample)
{
    const k_uint patch = slot_in_sample / PATCH_SLOTS;
    const struct place place = {patch % p->patches_across * PATCH_SIDE + slot_in_sample % PATCH_SIDE,
                                patch / p->patches_across * PATCH_SIDE + slot_in_sample / PATCH_SIDE % PATCH_SIDE};
    return place;
}

K_FN bool place_in_batch(const struct trace_params *p, struct place place)
{
    return place.column < p->width && place.row < p->rows;
}

K_FN struct ray camera_ray(const struct trace_params *p, struct place place, struct sample2 within)
{
    const struct camera_frame *camera = &p->camera;
    const float u = ((float)(int)place.column - 0.5f * (float)(int)p->width) + within.u;
    const float v = (0.5f * (float)(int)p->height - (float)(int)(p->first_row + place.row)) - within.v;
    const struct vec3 heading = vec3_along(vec3_along(camera->forward, u, camera->spread_right), v, camera->spread_up);
    const float length = k_sqrt(vec3_dot(heading, heading));
    const struct ray ray = {vec3_along(vec3_along(camera->origin, u, camera->origin_right), v, camera->origin_up),
                            vec3_scale(heading, 1.0f / length), -camera->eye_distance * length, INFINITY};
    return ray;
}

K_FN struct ray camera_centre_ray(const struct trace_params *p, struct place place)
{
    const struct sample2 centre = {0.5f, 0.5f};
    return camera_ray(p, place, centre);
}

/* Finds the normal from the approach rather than from a point along the ray, whose error grows with its distance, and
 * puts the point back on the surface: lifted by its own rounding error, so that it cannot shade itself. */
K_FN struct hit hit_on_sphere(const struct ray *ray, struct k_float4 sphere, k_uint key, k_uint sample)
{
    const struct approach a = ray_approach(ray, sphere);
    const float step = ray_step_to_surface(ray, a);
    const struct vec3 outward =
        vec3_sub(vec3_scale(ray->direction, step + vec3_dot(a.across, ray->direction)), a.across);
    const struct vec3 scaled = vec3_scale(outward, k_fast_inverse(sphere.w));
    const float side = step > 0.0f ? -1.0f : 1.0f;
    /* The small term leaves something to normalise where a sphere is smaller than the error of its position. */
    const struct vec3 normal =
        vec3_scale(vec3_normalize(vec3_along(scaled, step > 0.0f ? 1e-9f : -1e-9f, ray->direction)), side);
    const float lift = 0x1p-22f * k_mad(4.0f, sphere.w, vec3_magnitude(vec3_of(sphere)));
    const struct hit hit = {
        vec3_with(vec3_along(vec3_of(sphere), k_mad(side, sphere.w, lift), normal), k_bits_float(key)),
        vec3_with(normal, k_bits_float(shuffle_samples(key, sample) & 0xfffffu))};
    return hit;
}

K_FN k_uint place_key(const struct trace_params *p, struct place place)
{
    return pixel_key(p->seed, place.column, p->first_row + place.row);
}

K_FN struct ray sample_ray(const struct trace_params *p, struct place place, k_uint sample)
{
    return camera_ray(p, place, sample_pixel(place_key(p, place), sample, p->total_samples));
}

#endif
