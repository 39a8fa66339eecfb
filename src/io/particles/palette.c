#include "io/particles/palette.h"

#include "base/util.h"

#include <math.h>

#define GOLDEN_ANGLE 2.399963229728653

uint32_t palette_from_hex(uint32_t hex)
{
    return __builtin_bswap32(hex) >> 8;
}

uint32_t palette_category(uint64_t index)
{
    /* The first ones differ in lightness and along blue to yellow, which colour-blind readers see too. */
    static const uint32_t chosen[] = {0x4a8fd9, 0xf5a03c, 0x1f8a70, 0xc8413b, 0xf2e36b, 0x6a4fa3,
                                      0xa5dcf2, 0xe996c0, 0x8c6239, 0xa3cf62, 0xc9ccd1, 0x2f4468};
    if (index < COUNT_OF(chosen))
        return palette_from_hex(chosen[index]);
    const double hue = (double)index * GOLDEN_ANGLE;
    const double lightness = 125 + 25 * (double)(index % 3);
    uint32_t color = 0;
    for (int channel = 0; channel < 3; channel++)
        color |= (uint32_t)(lightness + 75 * cos(hue + channel * 2 * M_PI / 3)) << 8 * channel;
    return color;
}

uint32_t palette_gradient(double fraction)
{
    /* Even samples of viridis, by van der Walt, Smith and Firing. */
    static const uint32_t stops[] = {0x440154, 0x48186a, 0x472d7b, 0x424086, 0x3b528b, 0x33638d,
                                     0x2c728e, 0x26828e, 0x21918c, 0x1fa088, 0x28ae80, 0x3fbc73,
                                     0x5ec962, 0x84d44b, 0xaddc30, 0xd8e219, 0xfde725};
    const size_t last = COUNT_OF(stops) - 1;
    const double place = fraction * (double)last;
    const size_t stop = MIN((size_t)place, last - 1);
    uint32_t hex = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const double from = stops[stop] >> shift & 0xff;
        const double to = stops[stop + 1] >> shift & 0xff;
        hex |= (uint32_t)lround(from + (to - from) * (place - (double)stop)) << shift;
    }
    return palette_from_hex(hex);
}
