/* Writes a picture from the top down, a band of rows at a time, in memory that follows the band. */
#pragma once

#include "fractal/raw.h"
#include "io/output.h"

#include <stdint.h>

/* What an EXR says about the counts that it holds. */
struct image_raw {
    struct count_facts facts;
    const char *kfr; /* The location as Kalles Fraktaler writes it, or NULL. */
};

/* Pixels have no padding. Integers are sRGB, with straight alpha and the high byte of sixteen bits first. Floats are
 * the machine's own, and linear, with premultiplied alpha. */
struct image {
    struct output *output; /* Open. */
    uint32_t width, height;
    bool alpha, sixteen_bits;
    bool linear;                 /* The integers are not sRGB. A PNG says so. */
    const char *settings;        /* JSON in UTF-8, which a PNG or an EXR keeps; or NULL. */
    const struct image_raw *raw; /* Unless NULL, every pixel ends with a raw_pixel. */
    bool hasty;                  /* It is shown only for a moment, so a JPEG is rougher and smaller. */
    size_t pixel_size;
    unsigned threads; /* 0 takes every core. The bytes written do not depend on it. */
    void *encoder;    /* The format's own; NULL at first. */
};

struct image_format {
    const char *name;
    const char *suffixes[2];
    const char *missing_library; /* Unless NULL, the build has left the format out. */
    bool alpha, sixteen_bits;
    bool floats; /* It takes 32-bit floats, and no integers. */
    bool raw;    /* It takes image.raw. */
    orbray_status (*begin)(struct image *image);
    /* The file is whole once it has every row. */
    orbray_status (*write_rows)(struct image *image, const uint8_t *pixels, uint32_t rows);
    /* Frees the encoder, however far it got. NULL if the format has none. */
    void (*release)(struct image *image);
};

extern const struct image_format png_format, jpeg_format, ppm_format, exr_format;

/* By suffix, in any letter case. An unknown one is an argument error. */
orbray_status image_format_for(const char *path, const struct image_format **out);
/* Fails for a format that the build has left out. */
orbray_status image_format_check(const struct image_format *format);
