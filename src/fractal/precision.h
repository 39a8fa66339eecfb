/* Which number type a view needs. */
#pragma once

#include "fractal/fractal.h"

#define PRECISION_WARNING_SIZE 256

/* `detail` is the least difference that the orbits of neighbouring pixels must keep, as a share of numbers near 1.
 * Replaces PRECISION_AUTO by the fastest type that has room to spare, or else the finest. Fills `warning`, or leaves it
 * alone if the type resolves the view. */
orbray_status precision_choose(const struct device_traits *traits, double detail, enum precision *precision,
                               char warning[PRECISION_WARNING_SIZE]);
