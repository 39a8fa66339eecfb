#include "fractal/precision.h"

#include "base/error.h"

#include <stdio.h>

/* In steps between neighbouring numbers. Rounding along an orbit acts like a shift of its start by a few steps, so the
 * first keeps that to a few thousandths of a pixel, and below the second it shows. */
#define AMPLE_STEPS 1024
#define FEWEST_STEPS 4

static const struct {
    const char *name;
    double step;
} types[] = {
    [PRECISION_FLOAT] = {"float", 0x1p-23},
    [PRECISION_DOUBLE_SINGLE] = {"double-single", 0x1p-46},
    [PRECISION_DOUBLE] = {"double", 0x1p-52},
};

static enum precision fastest_ample(const struct device_traits *traits, double detail, enum precision finest)
{
    if (detail >= AMPLE_STEPS * types[PRECISION_FLOAT].step)
        return PRECISION_FLOAT;
    if (!traits->fast_doubles && detail >= AMPLE_STEPS * types[PRECISION_DOUBLE_SINGLE].step)
        return PRECISION_DOUBLE_SINGLE;
    return finest;
}

orbray_status precision_choose(const struct device_traits *traits, double detail, enum precision *precision,
                               char warning[PRECISION_WARNING_SIZE])
{
    const enum precision finest = traits->doubles ? PRECISION_DOUBLE : PRECISION_DOUBLE_SINGLE;
    if (*precision > finest)
        return error_set(ORBRAY_ERROR_ARGUMENT, "--precision double: %s has no doubles; use double-single", traits->id);
    if (*precision == PRECISION_AUTO) {
        if (detail < types[finest].step / FEWEST_STEPS)
            return error_set(ORBRAY_ERROR_ARGUMENT,
                             "--zoom is too deep: %s, the finest number type on %s, cannot tell these pixels apart",
                             types[finest].name, traits->id);
        *precision = fastest_ample(traits, detail, finest);
    }
    if (detail < FEWEST_STEPS * types[*precision].step)
        snprintf(warning, PRECISION_WARNING_SIZE,
                 "%s precision cannot resolve this view, so the picture will be blocky or noisy; %s",
                 types[*precision].name,
                 detail < FEWEST_STEPS * types[finest].step ? "lower --zoom or --size" : "use --precision auto");
    return ORBRAY_OK;
}
