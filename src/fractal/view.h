/* The part of the plane that a picture shows, and the orbits that start there. */
#pragma once

#include "fractal/fractal.h"

/* The smooth count and the distance estimate are continuous from about here on. */
#define SMOOTH_RADIUS 256.0

struct point {
    double re, im;
};

struct view {
    uint32_t width, height;
    struct point centre;
    struct point step; /* One pixel to the right. */
    bool julia;
    struct point c; /* Of a Julia set. */
    double radius;  /* No orbit returns from beyond it. */
};

/* Checks the options that it reads and fills in their defaults. */
orbray_status view_from_options(const struct fractal_options *options, struct view *view);

double view_pixel_size(const struct view *view);
