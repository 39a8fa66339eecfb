/* Cycles of colour, as the table that the colouring kernel reads. */
#pragma once

#include "fractal/fractal.h"
#include "kernel/escape/layout.h"

struct palette {
    struct k_float4 colors[PALETTE_SIZE + 1]; /* Linear light, or the classic bytes over 255; w is 0. */
};

bool palette_is_classic(const struct fractal_options *options);

orbray_status palette_from_options(const struct fractal_options *options, struct palette *palette);
