/* Colours as people write them. Results are linear light. */
#pragma once

#include <stdbool.h>

#define COLOR_SPELLINGS                                                                                            \
    "a name such as white, navy or gold; #rrggbb; R,G,B in sRGB from 0 to 255 (fractions if none is above 1); or " \
    "linear(R,G,B)"

/* An alpha, as in #rrggbbaa or R,G,B,A, is accepted only if it is opaque. */
bool color_parse(const char *text, float color[3]);

/* Whole numbers from 0 to 255 are sRGB. Returns false for any others. */
bool color_from_bytes(const double bytes[3], float color[3]);
