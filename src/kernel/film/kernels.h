/* What the film does to its sums. An item is a pixel. */
#ifndef KERNEL_FILM_KERNELS_H
#define KERNEL_FILM_KERNELS_H

#include "kernel/compat.h"

struct expose_params {
    struct k_float4 background; /* As a sample: colour times alpha, and alpha. */
    k_uint first_pixel;
    k_uint channels, channel_bytes;
    k_uint encoded;
};
K_ASSERT_SIZE(expose_params, 32);

struct select_params {
    k_uint width, pixel_count, channels, tolerance;
};
K_ASSERT_SIZE(select_params, 16);

struct carry_params {
    k_uint add; /* 0 overwrites. */
};
K_ASSERT_SIZE(carry_params, 4);

/* The sRGB curve to within 6e-7, a 25th of a 16-bit step. The power is a Chebyshev fit in the fourth root, which
 * vectorises where pow() does not. */
K_FN float srgb_encode(float linear)
{
    const float t = k_fast_sqrt(k_fast_sqrt(linear));
    float power = k_mad(-0.0679922621f, t, 0.358946374f);
    power = k_mad(power, t, -0.833786523f);
    power = k_mad(power, t, 1.14651502f);
    power = k_mad(power, t, -1.12084929f);
    power = k_mad(power, t, 1.4502421f);
    power = k_mad(power, t, 0.125506082f);
    power = k_mad(power, t, -0.0585816804f);
    return linear <= 0.0031308f ? 12.92f * linear : power;
}

/* Sixteen bits go high byte first, as PNG and PPM store them. */
K_FN void store_channel(K_GLOBAL k_uchar *pixels, k_uint index, k_uint channel_bytes, float value)
{
    if (channel_bytes == 1) {
        pixels[index] = (k_uchar)(int)k_mad(value, 255.0f, 0.5f);
        return;
    }
    const int level = (int)k_mad(value, 65535.0f, 0.5f);
    pixels[2 * index] = (k_uchar)(level >> 8);
    pixels[2 * index + 1] = (k_uchar)level;
}

/* Averages, lays the result over the background and encodes it. A pixel with no sample shows the background. */
K_FN void film_expose(const struct expose_params *p, k_uint item, K_GLOBAL const struct k_float4 *K_RESTRICT sums,
                      K_GLOBAL const k_uint *K_RESTRICT counts, K_GLOBAL k_uchar *K_RESTRICT pixels)
{
    const struct k_float4 sum = sums[p->first_pixel + item];
    const float count = k_max((float)counts[p->first_pixel + item], 1.0f);
    const float uncovered = k_max(count - sum.w, 0.0f);
    const float weight = k_mad(uncovered, p->background.w, sum.w);
    const float scale = weight > 0 ? 1.0f / weight : 0.0f;
    const float color[3] = {k_mad(uncovered, p->background.x, sum.x), k_mad(uncovered, p->background.y, sum.y),
                            k_mad(uncovered, p->background.z, sum.z)};
    K_UNROLL
    for (k_uint i = 0; i < 3; i++) {
        const float mean = k_clamp(color[i] * scale, 0.0f, 1.0f);
        store_channel(pixels, item * p->channels + i, p->channel_bytes, p->encoded ? mean : srgb_encode(mean));
    }
    if (p->channels == 4)
        store_channel(pixels, item * 4 + 3, p->channel_bytes, k_clamp(weight / count, 0.0f, 1.0f));
}

/* Marks the pixels that differ from one of their four neighbours by more than the tolerance in an 8-bit channel. */
K_FN void film_select(const struct select_params *p, k_uint item, K_GLOBAL const k_uchar *K_RESTRICT pixels,
                      K_GLOBAL k_uchar *K_RESTRICT selected)
{
    const k_uint column = item % p->width;
    const k_uint neighbours[4] = {column > 0 ? item - 1 : item, column + 1 < p->width ? item + 1 : item,
                                  item >= p->width ? item - p->width : item,
                                  item + p->width < p->pixel_count ? item + p->width : item};
    k_uint largest = 0;
    for (k_uint channel = 0; channel < p->channels; channel++) {
        const k_uint own = pixels[item * p->channels + channel];
        K_UNROLL
        for (k_uint i = 0; i < 4; i++) {
            const k_uint other = pixels[neighbours[i] * p->channels + channel];
            largest = k_max_uint(largest, k_max_uint(own, other) - k_min_uint(own, other));
        }
    }
    selected[item] = largest > p->tolerance;
}

/* Moves sums from one array to another, and leaves zeros. */
K_FN void film_carry(const struct carry_params *p, k_uint item, K_GLOBAL struct k_float4 *K_RESTRICT from,
                     K_GLOBAL struct k_float4 *K_RESTRICT to)
{
    const struct k_float4 zero = {0, 0, 0, 0};
    const struct k_float4 a = from[item], b = p->add ? to[item] : zero;
    const struct k_float4 total = {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
    to[item] = total;
    from[item] = zero;
}

#endif
