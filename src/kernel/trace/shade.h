/* The last stage: hits and tallies become colours on the film, or the values of a raw channel. */
#ifndef KERNEL_TRACE_SHADE_H
#define KERNEL_TRACE_SHADE_H

#include "kernel/trace/primary.h"

/* The studio's lights, as shares of white. */
#define STUDIO_SKY 0.68f
#define STUDIO_KEY 0.72f
#define STUDIO_FILL 0.05f
#define STUDIO_HIGHLIGHT 0.50f
/* What white reflects. Any more, and hydrogen would burn out and merge with the page. */
#define STUDIO_WHITE 0.66f

/* Linear in the tallies, so that any number of samples has the same mean. The fill light, at the camera, casts no
 * visible shadow and keeps the shapes in hollows readable. The sky dims toward a sphere's rim, which outlines it. */
K_FN struct vec3 studio_color(const struct trace_params *p, struct vec3 albedo, struct vec3 normal, struct vec3 to_eye,
                              float open, float lit)
{
    const float facing = k_max(vec3_dot(normal, to_eye), 0.0f);
    const float key = lit * k_max(vec3_dot(normal, p->to_light), 0.0f);
    const float diffuse = STUDIO_SKY * open * k_mad(0.5f, facing, 0.5f) + STUDIO_KEY * key + STUDIO_FILL * facing;

    /* Two Blinn lobes, of exponents 16 and 128: a sheen, and the light's image. */
    float sheen = k_max(vec3_dot(normal, vec3_normalize(vec3_add(p->to_light, to_eye))), 0.0f);
    for (int i = 0; i < 4; i++)
        sheen = k_max(sheen * sheen, 1e-4f);
    const float image = (sheen * sheen) * (sheen * sheen);
    const float highlight = STUDIO_HIGHLIGHT * key * k_mad(0.08f, sheen, image);
    return vec3_along(vec3_all(highlight), diffuse * k_mad(STUDIO_WHITE - 1.0f, vec3_least(albedo), 1.0f), albedo);
}

K_FN float open_share(const struct trace_params *p, k_uint open)
{
    return (float)(int)(open % TALLY_LIT) / (float)(int)p->ao_rays;
}

/* `linear` has the light that each sRGB byte stands for. */
K_FN struct vec3 albedo_of(k_uint bytes, K_GLOBAL const float *linear)
{
    return vec3_make(linear[bytes & 255], linear[bytes >> 8 & 255], linear[bytes >> 16 & 255]);
}

K_FN struct vec3 hit_color(const struct trace_params *p, struct place place, struct vec3 albedo, struct vec3 normal,
                           k_uint open)
{
    if (p->shading != SHADE_STUDIO)
        return p->shading == SHADE_AO ? vec3_scale(albedo, open_share(p, open)) : albedo;
    const float lit = (float)(int)(open / TALLY_LIT) / (float)(int)(p->rays - p->ao_rays);
    return studio_color(p, albedo, normal, vec3_scale(camera_centre_ray(p, place).direction, -1.0f),
                        open_share(p, open), lit);
}

K_FN k_uint film_pixel(const struct trace_params *p, struct place place)
{
    return (p->first_row - p->tile_row + place.row) * p->width + place.column;
}

/* Counts the batch's samples of a pixel, before their colours are added. */
K_FN void begin_pixel(const struct trace_params *p, struct place place, K_GLOBAL struct k_float4 *sums,
                      K_GLOBAL k_uint *counts)
{
    counts[film_pixel(p, place)] += p->samples;
    if (p->first_sample == 0)
        sums[film_pixel(p, place)] = vec3_with(vec3_all(0.0f), 0.0f);
}

K_FN void add_to_sum(K_GLOBAL struct k_float4 *sum, struct vec3 color)
{
    *sum = vec3_with(vec3_add(vec3_of(*sum), color), sum->w + 1.0f);
}

/* The parameters of trace_shade. */
#define SHADE_BUFFERS                                                                               \
    K_GLOBAL const k_uint *K_RESTRICT ids, K_GLOBAL const k_uint *K_RESTRICT colors,                \
        K_GLOBAL const float *K_RESTRICT linear, K_GLOBAL const struct hit *K_RESTRICT hits,        \
        K_GLOBAL const struct tally *K_RESTRICT tallies, K_GLOBAL struct k_float4 *K_RESTRICT sums, \
        K_GLOBAL k_uint *K_RESTRICT counts

/* Where nothing is hit the id is -1, the depth infinite, and the rest 0. */
K_FN void trace_channel(const struct trace_params *p, k_uint item, K_GLOBAL const struct k_float4 *K_RESTRICT spheres,
                        K_GLOBAL const k_uint *K_RESTRICT ids, K_GLOBAL const struct hit *K_RESTRICT hits,
                        K_GLOBAL const struct tally *K_RESTRICT tallies, K_GLOBAL k_uint *K_RESTRICT values)
{
    const struct place place = place_of_slot(p, item);
    if (!place_in_batch(p, place))
        return;
    const k_uint pixel = place.row * p->width + place.column;
    const struct tally tally = tallies[item];
    const bool missed = tally.sphere == NO_SPHERE;
    if (p->channel == CHANNEL_ID) {
        values[pixel] = missed ? NO_SPHERE : ids[tally.sphere];
    } else if (p->channel == CHANNEL_AO) {
        values[pixel] = k_float_bits(open_share(p, tally.open));
    } else if (p->channel == CHANNEL_NORMAL) {
        const struct vec3 normal = missed ? vec3_all(0.0f) : vec3_of(hits[item].normal);
        values[3 * pixel] = k_float_bits(normal.x);
        values[3 * pixel + 1] = k_float_bits(normal.y);
        values[3 * pixel + 2] = k_float_bits(normal.z);
    } else if (missed) {
        values[pixel] = k_float_bits(INFINITY);
    } else {
        const struct ray ray = camera_centre_ray(p, place);
        const struct approach a = ray_approach(&ray, spheres[tally.sphere]);
        values[pixel] = k_float_bits((a.t + ray_step_to_surface(&ray, a) - ray.near) * p->unit);
    }
}

#endif
