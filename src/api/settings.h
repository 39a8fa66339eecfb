/* The values behind the public handle. A setting that is "auto", or not given and without a fixed default, is zero. */
#pragma once

#include <orbray/orbray.h>
#include <stdbool.h>
#include <stdint.h>

#define SETTINGS_MAX_RAWS 16

struct background {
    uint8_t color[3];
    bool transparent;
};

struct raw_requests {
    size_t count;
    struct raw_request {
        char *channel; /* Owns the path too. */
        const char *path;
    } items[SETTINGS_MAX_RAWS];
};

struct orbray_settings {
    uint64_t given; /* A bit for each row of the table. */

    char *output, *device, *stats;
    uint32_t size[2];
    uint64_t samples, threads, seed;
    double time_limit;
    unsigned bit_depth; /* 0 for 8 bits, 1 for 16. */
    struct raw_requests raw;

    char *format, *color_by;
    uint64_t frame, ao_rays;
    double radius, eye[3], look_at[3], up[3], fov, ortho, ao_distance;
    unsigned shading;
    struct background background;

    char *center, *julia, *palette;
    double zoom, rotation, escape_radius, color_offset, color_density;
    uint64_t iterations, tolerance;
    unsigned precision, coloring;
    bool no_shortcuts, adaptive;
    uint32_t classic_factors[3];
};

bool settings_given(const orbray_settings *settings, const char *name);

/* Refuses settings that were given but are not for `use`, an ORBRAY_FOR_* bit. */
orbray_status settings_check_use(const orbray_settings *settings, unsigned use, const char *command);
