/* Writes a picture from the top down, a band of rows at a time, in memory that follows the band. */
#pragma once

#include "io/output.h"

#include <stdint.h>

/* Pixels are sRGB, with no padding, straight alpha, and the high byte of sixteen bits first. */
struct image {
    struct output *output; /* Open. */
    uint32_t width, height;
    bool alpha, sixteen_bits;
    size_t pixel_size;
    unsigned threads; /* 0 takes every core. The bytes written do not depend on it. */
    void *encoder;    /* The format's own; NULL at first. */
};

struct image_format {
    const char *name;
    const char *suffixes[2];
    bool alpha, sixteen_bits;
    orbray_status (*begin)(struct image *image);
    /* The file is whole once it has every row. */
    orbray_status (*write_rows)(struct image *image, const uint8_t *pixels, uint32_t rows);
    /* Frees the encoder, however far it got. NULL if the format has none. */
    void (*release)(struct image *image);
};

extern const struct image_format png_format, jpeg_format, ppm_format;

/* By suffix, in any letter case. An unknown one is an argument error. */
orbray_status image_format_for(const char *path, const struct image_format **out);
