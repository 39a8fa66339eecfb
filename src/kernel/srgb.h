/* The sRGB transfer function (IEC 61966-2-1), on [0, 1]. */
#ifndef KERNEL_SRGB_H
#define KERNEL_SRGB_H

#include "kernel/compat.h"

K_FN float srgb_decode(float encoded)
{
    return encoded <= 0.04045f ? encoded / 12.92f : k_pow((encoded + 0.055f) / 1.055f, 2.4f);
}

#endif
