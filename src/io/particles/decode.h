/* Reads a frame's rows on all cores, checks them, and stores them as spheres that still lack their looks. */
#pragma once

#include "io/particles/frame.h"
#include "io/particles/labels.h"
#include "io/particles/reader.h"

/* The ranges of x, y, z and, last, of the finite numbers that give the colour. */
#define RANGE_COLOR 3
#define RANGE_COUNT 4

struct ranges {
    double min[RANGE_COUNT], max[RANGE_COUNT];
};

/* Until the looks are applied, a colour holds the index of its label, or the bits of a float: its number less
 * `color_origin`. Unless the file gives radii, a radius holds the index of the species. */
struct decoded {
    struct sphere_set set;
    struct labels species, categories; /* Empty unless a column has the role. */
    struct ranges ranges;
    double color_origin;
};

/* `color` is the role that gives the colour, or ROLE_NONE. Without `keep`, the set stays empty. Call decoded_release()
 * whether or not this succeeds. */
orbray_status decode_frame(const struct reader *reader, const struct frame *frame, enum role color, bool keep,
                           struct decoded *out);
void decoded_release(struct decoded *decoded);
