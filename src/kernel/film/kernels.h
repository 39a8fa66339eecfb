/* What the film does to its sums. Each array has room for K_LANES pixels past its last. */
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
    k_uint width, rows, items_per_row, tolerance;
};
K_ASSERT_SIZE(select_params, 16);

struct carry_params {
    k_uint add; /* 0 overwrites. */
};
K_ASSERT_SIZE(carry_params, 4);

/* The sRGB curve to within 6e-7, a 25th of a 16-bit step. The power is a Chebyshev fit in the fourth root, which
 * vectorises where pow() does not. */
K_FN float srgb_encode(float linear, float toe_end, float toe_slope)
{
    const float t = k_fast_sqrt(k_fast_sqrt(linear));
    float power = k_mad(-0.0679922621f, t, 0.358946374f);
    power = k_mad(power, t, -0.833786523f);
    power = k_mad(power, t, 1.14651502f);
    power = k_mad(power, t, -1.12084929f);
    power = k_mad(power, t, 1.4502421f);
    power = k_mad(power, t, 0.125506082f);
    power = k_mad(power, t, -0.0585816804f);
    return linear <= toe_end ? toe_slope * linear : power;
}

/* Sixteen bits go high byte first, as PNG and PPM store them. */
K_FN void store_levels(K_GLOBAL k_uchar *pixels, int levels[4][K_LANES], k_uint channels, k_uint channel_bytes)
{
    for (k_uint lane = 0; lane < K_LANES; lane++) {
        K_UNROLL
        for (k_uint i = 0; i < channels; i++) {
            if (channel_bytes == 2)
                *pixels++ = (k_uchar)(levels[i][lane] >> 8);
            *pixels++ = (k_uchar)levels[i][lane];
        }
    }
}

/* Averages, lays the result over the background and encodes it. A pixel with no sample shows the background. An item
 * is K_LANES pixels. */
K_FN void film_expose(const struct expose_params *p, k_uint item, K_GLOBAL const struct k_float4 *K_RESTRICT sums,
                      K_GLOBAL const k_uint *K_RESTRICT counts, K_GLOBAL k_uchar *K_RESTRICT pixels)
{
    sums += p->first_pixel + item * K_LANES;
    counts += p->first_pixel + item * K_LANES;
    const float top = p->channel_bytes == 2 ? 65535.0f : 255.0f;
    /* Encoded samples pass through a curve that is all toe: a branch would keep the loop from vectorising. */
    const float toe_end = p->encoded ? 1.0f : 0.0031308f, toe_slope = p->encoded ? 1.0f : 12.92f;
    int levels[4][K_LANES];
    K_NO_UNROLL
    for (int lane = 0; lane < K_LANES; lane++) {
        const float count = k_max((float)(int)counts[lane], 1.0f);
        /* Without a sample, the sum has never been written. */
        const bool sampled = counts[lane] != 0;
        const float sum[4] = {sums[lane].x, sums[lane].y, sums[lane].z, sums[lane].w};
        const float alpha = sampled ? sum[3] : 0.0f;
        const float uncovered = k_max(count - alpha, 0.0f);
        const float weight = k_mad(uncovered, p->background.w, alpha);
        const float scale = 1.0f / k_max(weight, 1e-30f);
        const float color[3] = {k_mad(uncovered, p->background.x, sampled ? sum[0] : 0.0f),
                                k_mad(uncovered, p->background.y, sampled ? sum[1] : 0.0f),
                                k_mad(uncovered, p->background.z, sampled ? sum[2] : 0.0f)};
        K_UNROLL
        for (int i = 0; i < 3; i++) {
            const float mean = k_clamp(color[i] * scale, 0.0f, 1.0f);
            levels[i][lane] = (int)k_mad(srgb_encode(mean, toe_end, toe_slope), top, 0.5f);
        }
        levels[3][lane] = (int)k_mad(k_clamp(weight / count, 0.0f, 1.0f), top, 0.5f);
    }
    pixels += item * K_LANES * p->channels * p->channel_bytes;
    /* Constants let the compiler lay out the usual cases. */
    if (p->channel_bytes == 2)
        store_levels(pixels, levels, p->channels, 2);
    else if (p->channels == 4)
        store_levels(pixels, levels, 4, 1);
    else
        store_levels(pixels, levels, 3, 1);
}

K_FN int largest_byte_difference(k_uint a, k_uint b, int largest)
{
    K_UNROLL
    for (int shift = 0; shift < 32; shift += 8) {
        const int difference = (int)(a >> shift & 255) - (int)(b >> shift & 255);
        const int size = difference < 0 ? -difference : difference;
        largest = size > largest ? size : largest;
    }
    return largest;
}

/* Marks the 8-bit RGBA pixels that differ from one of their four neighbours by more than the tolerance in a channel. An
 * item is up to K_LANES pixels of one row. */
K_FN void film_select(const struct select_params *p, k_uint item, K_GLOBAL const k_uint *K_RESTRICT pixels,
                      K_GLOBAL k_uchar *K_RESTRICT selected)
{
    const k_uint row = item / p->items_per_row, column = item % p->items_per_row * K_LANES;
    const k_uint first = row * p->width + column;
    const int remaining = (int)(p->width - column);
    K_GLOBAL const k_uint *own = pixels + first;
    K_GLOBAL const k_uint *above = row > 0 ? own - p->width : own, *below = row + 1 < p->rows ? own + p->width : own;
    k_uint left[K_LANES + 1];
    left[0] = column > 0 ? own[-1] : own[0];
    for (int lane = 0; lane < K_LANES; lane++)
        left[lane + 1] = own[lane];
    int largest[K_LANES];
    K_NO_UNROLL
    for (int lane = 0; lane < K_LANES; lane++) {
        const int to_right = largest_byte_difference(own[lane], own[lane + 1], 0);
        int most = largest_byte_difference(own[lane], left[lane], lane + 1 < remaining ? to_right : 0);
        most = largest_byte_difference(own[lane], above[lane], most);
        largest[lane] = largest_byte_difference(own[lane], below[lane], most);
    }
    for (int lane = 0; lane < K_LANES && lane < remaining; lane++)
        selected[first + (k_uint)lane] = largest[lane] > (int)p->tolerance;
}

/* Moves a pixel's sum from one array to another, and leaves zeros. */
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
